use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::fields::{Holder, canonical_without, plain_command, shown_command};
use super::gain::{Gain, Sides};
use super::new_server::host_of;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::agent;
use crate::hosts::claude_code::hooks::Hook;
use crate::hosts::claude_code::plugins;
use crate::hosts::claude_code::sections::{self, Section};
use crate::hosts::claude_code::unattended::command_line;
use crate::model::finding::Level;
use crate::model::unit::{Location, Unit};
use crate::syntax::{Node, Source, Span};
use crate::text::digest::sha256;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "power/new-hook",
    Level::Warning,
    include_str!("new_hook.md"),
    Check::Change(check),
);

/// The one event whose hooks can stop a tool.
const GUARD: &str = "PreToolUse";

/// The keys of a handler that leave alone what it does.
const INCIDENTAL: [&str; 9] = [
    "command",
    "args",
    "if",
    "timeout",
    "statusMessage",
    "async",
    "once",
    "rewakeMessage",
    "rewakeSummary",
];

/// A name from a matcher and an `if` condition. `None` is everything.
type Occasion<'a> = (Option<&'a str>, Option<&'a str>);

/// Hooks by event and action, each with what it fires for.
#[derive(Default)]
struct Known<'a>(FxHashMap<(&'a str, String), FxHashSet<Occasion<'a>>>);

impl<'a> Known<'a> {
    fn add(&mut self, hook: &Hook<'a>, action: String) {
        let condition = hook.handler.text("if");
        self.0
            .entry((hook.event, action))
            .or_default()
            .extend(targets(hook).into_iter().map(|target| (target, condition)));
    }

    fn of(sections: &[Section<'a>]) -> Self {
        let mut known = Self::default();
        sections
            .iter()
            .flat_map(Section::hooks)
            .for_each(|hook| known.add(&hook, action(&hook)));
        known
    }

    fn covers(&self, hook: &Hook<'a>, action: String) -> bool {
        self.missing(hook, action).is_empty()
    }

    /// The targets of `hook` for which no known hook does `action`.
    fn missing(&self, hook: &Hook<'a>, action: String) -> Vec<Option<&'a str>> {
        let Some(known) = self.0.get(&(hook.event, action)) else {
            return targets(hook);
        };
        let has = |target| {
            [None, hook.handler.text("if")]
                .iter()
                .any(|condition| known.contains(&(target, *condition)))
        };
        targets(hook)
            .into_iter()
            .filter(|target| !has(None) && !has(*target))
            .collect()
    }
}

/// A hook that runs in the background cannot stop the tool.
fn is_guard(hook: &Hook<'_>) -> bool {
    hook.event == GUARD && hook.handler.get("async").and_then(Node::as_text) != Some("true")
}

fn targets<'a>(hook: &Hook<'a>) -> Vec<Option<&'a str>> {
    hook.targets()
        .map_or_else(|| vec![None], |names| names.into_iter().map(Some).collect())
}

fn action(hook: &Hook<'_>) -> String {
    let line = command_line(hook.handler).map(|(_, line)| plain_command(&line));
    canonical_without(hook.handler, &INCIDENTAL) + &line.unwrap_or_default()
}

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    let new = unit.map(sections::of).unwrap_or_default();
    let mut added: Vec<_> = new
        .iter()
        .flat_map(|section| {
            section
                .hooks()
                .into_iter()
                .map(|hook| (section.source, hook))
        })
        .collect();
    if !added.is_empty() {
        let siblings = sides.old_siblings();
        let known = Known::of(&sides.old_sections(&siblings));
        added.retain(|(_, hook)| !known.covers(hook, action(hook)));
    }
    // One program that is hooked to several events is one thing to review.
    let mut groups: Vec<(String, &Arc<Source>, Span, Vec<Hook<'_>>)> = Vec::new();
    let mut places = FxHashMap::default();
    for (source, hook) in &added {
        let Some((span, does)) = deed(hook) else {
            continue;
        };
        let index = *places.entry(action(hook)).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.3.push(*hook),
            None => groups.push((does, source, span, vec![*hook])),
        }
    }
    for (does, source, span, hooks) in groups {
        let gain = Gain {
            location: Location::Text(Arc::clone(source), span),
            can: format!("{does} on {}", occasions(&hooks)),
            because: "the hook is new or changed, and runs without asking".to_owned(),
            subject: format!("{} {}", hooks[0].event, sha256([action(&hooks[0])])),
        };
        sides.tell(report, gain).data("event", hooks[0].event);
    }
    if let Some(gain) = lost_guards(&sides, &new, &added) {
        sides.tell(report, gain).data("event", GUARD);
    }
}

/// What a handler does, and where it says so.
fn deed(hook: &Hook<'_>) -> Option<(Span, String)> {
    let handler = hook.handler;
    if let Some((span, line)) = command_line(handler) {
        return Some((span, format!("run {}", shown_command(&line))));
    }
    let field = ["url", "tool", "prompt"]
        .iter()
        .find_map(|key| handler.field(key))?;
    let text = field.value.as_text()?;
    let does = match &*field.key {
        "url" => format!("send the session's data to {}", code(host_of(text))),
        "tool" => format!("call the MCP tool {}", code(text)),
        _ if handler.text("type") == Some("agent") => "start an agent".to_owned(),
        _ => "have a model decide".to_owned(),
    };
    Some((field.key_span, does))
}

fn occasions(hooks: &[Hook<'_>]) -> String {
    let occasion = |hook: &Hook<'_>| match hook.matcher {
        Some(matcher) => format!("{} for {}", code(hook.event), code(matcher)),
        None => code(hook.event),
    };
    let mut occasions: Vec<_> = hooks.iter().map(occasion).collect();
    occasions.dedup();
    short_list(occasions, 3)
}

/// The guards that go with no new one in their place.
fn lost_guards(
    sides: &Sides<'_>,
    new: &[Section<'_>],
    added: &[(&Arc<Source>, Hook<'_>)],
) -> Option<Gain> {
    let old = sides.old?;
    let mut guards: Vec<_> = sections::of(old)
        .iter()
        .flat_map(Section::hooks)
        .filter(is_guard)
        .collect();
    if guards.is_empty() {
        return None;
    }
    let home = sides.unit().config().map(|manifest| &manifest.file.home);
    let plugin = home.filter(|home| home.is_plugin).map(|home| &*home.root);
    let is_retired = sides.new.is_none()
        && plugin.map_or(home.is_none(), |root| {
            !plugins::is_plugin(sides.context.files, root)
        });
    let is_unreadable = sides.new.is_some_and(|unit| match unit.prompt() {
        Some(prompt) => {
            prompt.frontmatter.opening.is_some() && agent::loaded(prompt.frontmatter).is_none()
        }
        None => unit
            .config()
            .is_some_and(|manifest| manifest.parts.iter().any(|part| part.tree.is_err())),
    });
    if is_retired || is_unreadable {
        return None;
    }
    let siblings = plugin
        .map(|root| plugins::manifests(sides.context.files, root))
        .unwrap_or_default();
    let standing: Vec<_> = new
        .iter()
        .cloned()
        .chain(siblings.iter().flat_map(sections::of_manifest))
        .collect();
    let (mut kept, mut replaced) = (Known::default(), Known::default());
    standing
        .iter()
        .flat_map(Section::hooks)
        .filter(is_guard)
        .for_each(|hook| kept.add(&hook, action(&hook)));
    added
        .iter()
        .filter(|(_, hook)| is_guard(hook))
        .for_each(|(_, hook)| replaced.add(hook, String::new()));
    guards.retain(|guard| {
        !kept.covers(guard, action(guard)) && !replaced.covers(guard, String::new())
    });
    let first = guards.first()?;
    let fields = [Holder::Settings, Holder::Skill, Holder::Agent]
        .into_iter()
        .find_map(|holder| sides.fields(holder));
    let location = fields.map_or_else(
        || Location::File(sides.unit().id.path.clone()),
        |(_, new)| new.near("hooks.PreToolUse"),
    );
    let checker = command_line(first.handler)
        .map_or_else(|| "a hook".to_owned(), |(_, line)| shown_command(&line));
    let unguarded = kept.missing(first, action(first));
    let tools = unguarded
        .iter()
        .map(|target| target.map_or_else(|| "tools".to_owned(), code));
    let can = format!("use {} without a check by {checker}", short_list(tools, 3));
    let because = match guards.len() {
        1 if Known::of(&standing).covers(first, action(first)) => {
            "an `async` hook cannot stop a tool"
        }
        1 => "a `PreToolUse` hook is removed or narrowed",
        _ => "`PreToolUse` hooks are removed or narrowed",
    }
    .to_owned();
    Some(Gain {
        location,
        can,
        because,
        subject: GUARD.to_owned(),
    })
}
