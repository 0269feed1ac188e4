use super::{audience, missing_name};
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Fix, Lost, Reporter, Rule};
use crate::hosts::Host::{ClaudeCode, Codex, GeminiCli, Openclaw, Opencode, SkillsInstaller};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::syntax::{Field, Span, Value, yaml};

pub(super) const RULE: Rule = Rule::new(
    "skill/missing-description",
    Level::Error,
    include_str!("missing_description.md"),
    Check::Skill(check),
);

pub(super) const EFFECTS: &[Effect] = &[
    Effect::loss(
        Lost::Unit,
        &[Codex, GeminiCli, Openclaw, SkillsInstaller],
        "drop[s] the skill",
    ),
    Effect::loss(Lost::Part, &[Opencode], "hide[s] it from the model"),
    Effect::doubt(&[ClaudeCode], "use[s] the first paragraph instead"),
];

const HELP: &str = "Say in a sentence or two what the skill does and when to use it.";

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let fault = match skill.meant("description") {
        None if skill.frontmatter.fields.is_none() => return,
        None => Violation::new(
            skill.frontmatter.top(&skill.entry),
            "The frontmatter has no `description`.",
            HELP,
        ),
        Some(field) if missing_name::is_blank(field) => blank(skill, field),
        Some(field) if matches!(field.value.value, Value::List(_) | Value::Map(_)) => {
            not_text(skill, field)
        }
        Some(_) => return,
    };
    fault.report(
        report,
        &skill.entry,
        audience(skill, context),
        EFFECTS,
        Level::Note,
    );
}

fn blank(skill: &Skill, field: &Field) -> Violation {
    let line = skill.entry.line_at(field.key_span.end);
    let rest = skill
        .entry
        .slice(Span::new(field.key_span.end, line.end))
        .trim_start_matches(':')
        .trim();
    if !rest.starts_with('#') {
        return Violation::new(field.key_span, "`description` is empty.", HELP);
    }
    let span = Span::of(rest, &skill.entry.text);
    let fix = Fix::safe("Quote the description", span, yaml::quoted(rest))
        .only_if(!rest.starts_with("# "));
    Violation::new(
        span,
        "`description` is empty, because YAML reads `#` as the start of a comment.",
        "Quote the value.",
    )
    .fixed_by(fix)
}

fn not_text(skill: &Skill, field: &Field) -> Violation {
    let written = skill.entry.slice(field.value.span);
    let fix = (!written.contains('\n')).then(|| {
        Fix::suggested(
            "Quote the description",
            field.value.span,
            yaml::quoted(written),
        )
    });
    Violation::new(
        field.key_span,
        format!(
            "YAML reads `description` as {}, not as text.",
            field.value.kind()
        ),
        "Quote the value.",
    )
    .fixed_by(fix)
}
