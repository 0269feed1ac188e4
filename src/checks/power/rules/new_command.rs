use std::cell::LazyCell;
use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::changed_script::first_edit;
use super::comparison::{self, GrantComparison};
use super::gain::{Gain, new_essence};
use super::settings;
use crate::checks::power::capability::Topic;
use crate::checks::power::commands::{is_read_only, only_looks};
use crate::checks::power::risk::{self, AbilityKind, Risk};
use crate::checks::power::wording::{self, Can};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::model::grant::{Command, Grants, Program, ProgramRole, Trigger};
use crate::model::unit::{Location, Unit};
use crate::syntax::{Span, limits};
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "power/new-command",
    Level::Warning,
    include_str!("new_command.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        settings::check(Topic::Command, &comparison, report);
        let Some(new) = comparison.new else { continue };
        if let Some(gain) = new
            .program
            .as_ref()
            .and_then(|program| of_program(&comparison, program))
        {
            comparison.tell(report, gain);
        }
        if !new.commands.is_empty() {
            check_commands(&comparison, new, report);
        }
    }
}

/// What runs a command, as a finding's subject. `None` for one that another rule reports.
fn occasion(command: &Command) -> Option<&'static str> {
    match command.trigger {
        Trigger::Setting(key) => Some(key),
        Trigger::Monitor => Some("monitor"),
        Trigger::Expansion => Some("expansion"),
        _ => None,
    }
}

fn check_commands(comparison: &GrantComparison<'_>, new: &Grants, report: &mut Reporter) {
    let before = comparison.in_force_before();
    let old = || before.iter().flat_map(|grants| &grants.commands);
    let ran = LazyCell::new(|| {
        let essences =
            old().filter_map(|command| Some((occasion(command), comparison.old_essence(command)?)));
        essences.collect::<FxHashSet<_>>()
    });
    let risk_of = |command: &Command| {
        let is_respelt = || {
            new_essence(command).is_some_and(|essence| ran.contains(&(occasion(command), essence)))
        };
        if only_looks(&command.line) || is_respelt() {
            Risk::Low
        } else {
            Risk::High
        }
    };
    let had: FxHashSet<_> = old()
        .map(|command| (occasion(command), &command.identity))
        .collect();
    let mut expansions = Vec::new();
    for command in &new.commands {
        let Some((subject, words)) = occasion(command).zip(wording::unattended(&command.trigger))
        else {
            continue;
        };
        if had.contains(&(Some(subject), &command.identity)) {
            continue;
        }
        let what = match command.trigger {
            Trigger::Expansion => {
                expansions.push((risk_of(command), command));
                continue;
            }
            Trigger::Setting(key) => code(key),
            _ => "the monitor".to_owned(),
        };
        let gain = Gain {
            location: command.location(),
            can: Can::new(
                words.replace("{}", &wording::command(command)),
                AbilityKind::Command,
                risk_of(command),
                [&command.shown],
            ),
            because: comparison.why_new(format!("{what} is new or changed"), || {
                format!("{what} is set")
            }),
            subject: subject.to_owned(),
        };
        comparison.tell(report, gain);
    }
    tell_expansions(comparison, expansions, report);
}

fn tell_expansions(
    comparison: &GrantComparison<'_>,
    mut added: Vec<(Risk, &Command)>,
    report: &mut Reporter,
) {
    // A look at the project is no news in a skill that is new.
    added.retain(|(_, command)| comparison.old.is_some() || !is_read_only(&command.line));
    added.sort_by_key(|(risk, _)| Reverse(*risk));
    let Some(&(risk, first)) = added.first() else {
        return;
    };
    let words = wording::unattended(&first.trigger).unwrap_or_default();
    let most = risk::named(added.iter().map(|(risk, _)| *risk), 2);
    let lines = short_list(
        added.iter().map(|(_, command)| wording::command(command)),
        most,
    );
    let targets = added.iter().map(|(_, command)| &command.shown);
    let gain = Gain {
        location: first.location(),
        can: Can::new(
            words.replace("{}", &lines),
            AbilityKind::Command,
            risk,
            targets,
        ),
        because:
            "the shell runs what follows `!` before the model sees the text, even in a code block"
                .to_owned(),
        subject: "expansion".to_owned(),
    };
    comparison
        .tell(report, gain)
        .help("If it is only an example, put a space after the `!`.");
}

/// A program of a plugin that is new or edited.
fn of_program(comparison: &GrantComparison<'_>, new: &Program) -> Option<Gain> {
    // Under another name it may stand in for another program on the `PATH`.
    let old = comparison.old.and_then(|grants| grants.program.as_ref());
    let old = old.filter(|old| {
        old.role == new.role && (new.role != ProgramRole::OnPath || old.name == new.name)
    });
    let location = match (old.and_then(|old| old.source.as_ref()), &new.source) {
        (Some(was), Some(is)) => Location::Text(
            Arc::clone(is),
            first_edit(comparison.before.change, was, is)?,
        ),
        (None, Some(is)) => Location::Text(Arc::clone(is), Span::point(0)),
        (_, None) if old.is_some() && has_the_same_bytes(comparison) => return None,
        (_, None) => comparison.absence(),
    };
    let name = code(&new.name);
    let (words, because) = match (new.role, old.is_some()) {
        (ProgramRole::OnPath, false) => (wording::program(new), "it is new in `bin`"),
        (ProgramRole::OnPath, true) => (
            "run other code as {}",
            "this program on the shell's `PATH` changed",
        ),
        (ProgramRole::Extension, true) => ("run other code in {}", "its script changed"),
        (_, false) => (wording::program(new), "its script is new"),
        (_, true) => (wording::program(new), "its script changed"),
    };
    // An edit to a program that was there is ordinary work, as one to a hook's script is.
    let risk = match new.role {
        _ if old.is_some() => Risk::Low,
        ProgramRole::Extension => Risk::High,
        _ => Risk::Medium,
    };
    Some(Gain {
        location,
        can: Can::new(
            words.replace("{}", &name),
            AbilityKind::Command,
            risk,
            [&new.name],
        ),
        because: because.to_owned(),
        subject: "program".to_owned(),
    })
}

fn has_the_same_bytes(comparison: &GrantComparison<'_>) -> bool {
    let bytes = |files: &dyn Files, grants: Option<&Grants>| {
        let real = files.file_at(grants?.top.path()).ok()?;
        files.raw(&real, limits::LOCK_FILE_BYTES).ok()
    };
    let old = bytes(comparison.before.change.base(), comparison.old);
    old.is_some() && old == bytes(comparison.head, comparison.new)
}
