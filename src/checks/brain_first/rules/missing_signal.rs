use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::checks::brain_first::formats::{OPT_OUT, callout};
use crate::checks::facts::BrainFirst;
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::text::paths;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "brain-first/missing-signal",
    Level::Warning,
    include_str!("missing_signal.md"),
    Check::Skill(check),
);

/// What would end a link's target, or change its meaning.
const UNSAFE_IN_LINK: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'#')
    .add(b'?')
    .add(b'%')
    .add(b'\\');

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(facts) = context
        .facts
        .brain_first
        .as_ref()
        .filter(|facts| facts.is_reported)
    else {
        return;
    };
    let analysis = &facts.analysis;
    let Some(span) = analysis.first_outside.filter(|_| !analysis.is_ok()) else {
        return;
    };
    let mut message = format!(
        "{} uses {} with no sign that it asks the team's knowledge base first.",
        code(&analysis.skill),
        short_list(analysis.matched.iter().map(|name| code(name)), 8),
    );
    if analysis.was_exempt_by_name() {
        message += " A skill of this name used to be exempt, and now needs the opt-out or the brain-first callout.";
    }
    if let Some(miss) = &analysis.near_miss {
        message = format!("{message} {}", miss.hint());
    }
    report
        .at(&skill.entry, span, message)
        .help(format!(
            "Add the brain-first callout (a line that tells the agent to ask the knowledge base first), query the \
             knowledge base above this line, or opt out with `{OPT_OUT}` in the frontmatter."
        ))
        .data("reason", analysis.reason.name())
        .data("external_patterns_matched", analysis.matched.clone())
        .fix(fix(skill, facts, context));
}

fn fix(skill: &Skill, facts: &BrainFirst, context: &Context<'_>) -> Option<Fix> {
    let signals = context.run.config.brain_first.signals();
    let line = signals.callout.map_or_else(
        || built_in(skill, facts, signals.brain.is_none()),
        str::to_owned,
    );
    let resolves = |link: &String| {
        let from = if link.starts_with('/') {
            ""
        } else {
            skill.dir()
        };
        context.files.exists(&paths::join(from, link))
    };
    if !callout::links(&line).iter().all(resolves) {
        return None;
    }
    let (place, text) = callout::insertion(&skill.entry, &skill.frontmatter, &line)?;
    Some(Fix::safe("Add the brain-first callout", place, text))
}

fn built_in(skill: &Skill, facts: &BrainFirst, is_gbrain: bool) -> String {
    let order = match is_gbrain {
        true => "search, query and get_page come before any external service",
        false => "the knowledge base comes before any external service",
    };
    let Some(page) = &facts.convention else {
        return format!("> **Convention:** brain-first: {order}.");
    };
    let label = if page.ends_with("conventions/brain-first.md") {
        "conventions/brain-first.md"
    } else {
        "brain-first"
    };
    let link = paths::relative(skill.dir(), page);
    format!(
        "> **Convention:** see [{label}]({}): {order}.",
        utf8_percent_encode(&link, UNSAFE_IN_LINK)
    )
}
