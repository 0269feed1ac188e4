use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::ability::is_read_only;
use super::changed_script::first_edit;
use super::fields::Holder::{Plugin, Skill};
use super::fields::{plain_command, shown_command};
use super::gain::{Gain, Sides};
use super::watch::When::Grows;
use super::watch::{self, Watch};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::claude_code::unattended::{self, Command, Trigger};
use crate::model::finding::Level;
use crate::model::unit::{Kind, Location, Unit};
use crate::syntax::Span;
use crate::text::paths;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "power/new-command",
    Level::Warning,
    include_str!("new_command.md"),
    Check::Change(check),
);

const WATCHES: &[Watch] = &[
    Watch::new(
        Skill,
        "command-dispatch",
        Grows,
        "pass its arguments straight to a tool, with no model between",
    )
    .in_new_units(),
    Watch::new(
        Skill,
        "command-tool",
        Grows,
        "pass its arguments straight to {}",
    )
    .only(|old, _| old.get("command-dispatch").is_some()),
    Watch::new(Skill, "metadata.openclaw.install", Grows, "install {}"),
    Watch::new(Plugin, "workflows", Grows, "run the workflows in {}"),
];

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    watch::check(WATCHES, &sides, report);
    let Some(unit) = unit else { return };
    if unit.id.kind == Kind::Program {
        if let Some(gain) = program(&sides, unit) {
            sides.tell(report, gain);
        }
        return;
    }
    let mut added = unattended::commands(unit);
    added.retain(|command| {
        matches!(
            command.trigger,
            Trigger::Expansion | Trigger::Setting(_) | Trigger::Monitor
        )
    });
    if added.is_empty() {
        return;
    }
    let siblings = sides.old_siblings();
    let moved = sides
        .old_sections(&siblings)
        .iter()
        .flat_map(unattended::in_section)
        .collect::<Vec<_>>();
    let had: FxHashSet<_> = sides
        .old
        .into_iter()
        .flat_map(unattended::commands)
        .chain(moved)
        .map(|command| identity(&command))
        .collect();
    added.retain(|command| !had.contains(&identity(command)));
    let (mut expansions, others): (Vec<_>, Vec<_>) = added
        .into_iter()
        .partition(|command| command.trigger == Trigger::Expansion);
    for command in others {
        let (when, because) = match command.trigger {
            Trigger::Setting(key) => ("by itself", format!("{} is new or changed", code(key))),
            _ => (
                "in the background",
                "the monitor is new or changed".to_owned(),
            ),
        };
        let can = format!("run {} {when}", shown_command(&command.line));
        sides.tell(
            report,
            Gain {
                location: location(&command),
                can,
                because,
                subject: identity(&command).0,
            },
        );
    }
    expansions.retain(|command| sides.old.is_some() || !is_read_only(&command.line));
    expansions.sort_by_cached_key(|command| is_read_only(&command.line));
    if let Some(first) = expansions.first() {
        let lines = short_list(
            expansions
                .iter()
                .map(|command| shown_command(&command.line)),
            2,
        );
        let because =
            "the shell runs what follows `!` before the model sees the text, even in a code block"
                .to_owned();
        let gain = Gain {
            location: location(first),
            can: format!("run {lines} whenever it is invoked"),
            because,
            subject: "expansion".to_owned(),
        };
        sides
            .tell(report, gain)
            .help("If it is only an example, put a space between `!` and the backtick.");
    }
}

fn identity(command: &Command<'_>) -> (String, String) {
    let trigger = match command.trigger {
        Trigger::Setting(key) => key,
        Trigger::Monitor => "monitor",
        Trigger::Expansion => "expansion",
        _ => "",
    };
    (trigger.to_owned(), plain_command(&command.line))
}

fn location(command: &Command<'_>) -> Location {
    Location::Text(Arc::clone(command.source), command.span)
}

/// A file of a plugin's `bin` or `workflows` that is new or edited.
fn program(sides: &Sides<'_>, unit: &Unit) -> Option<Gain> {
    let path = &unit.id.path;
    let (name, is_on_path) = (paths::name(path), paths::name(paths::parent(path)) == "bin");
    // Under another name it may stand in for another program.
    let old = sides
        .old
        .filter(|old| !is_on_path || paths::name(&old.id.path) == name);
    let location = match (
        old.and_then(|old| old.sources.first()),
        unit.sources.first(),
    ) {
        (Some(was), Some(is)) => Location::Text(Arc::clone(is), first_edit(sides, was, is)?),
        (None, Some(is)) => Location::Text(Arc::clone(is), Span::point(0)),
        (_, None) => Location::File(path.clone()),
    };
    let what = if old.is_some() { "changed" } else { "is new" };
    let (can, because) = match (is_on_path, old.is_some()) {
        (true, false) => (
            format!("put {} on the shell's `PATH`", code(name)),
            format!("it {what} in `bin`"),
        ),
        (true, true) => (
            format!("run other code as {}", code(name)),
            format!("this program on the shell's `PATH` {what}"),
        ),
        (false, _) => (
            format!("run the workflow {}", code(name)),
            format!("its script {what}"),
        ),
    };
    Some(Gain {
        location,
        can,
        because,
        subject: "program".to_owned(),
    })
}
