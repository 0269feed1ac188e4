//! The rules of `script/`.

mod bare_except;
mod broken_help;
mod broken_shebang;
mod debugger_stop;
mod debugging;
mod error_exits_zero;
mod error_on_stdout;
mod exits;
mod fallback;
mod interactive_prompt;
mod no_help;
mod not_executable;
mod request_without_timeout;
mod shell;
mod started;
mod syntax_error;
mod terminal;
mod unguarded_color;

use std::sync::Arc;

use crate::checks::pages::NamedFiles;
use crate::checks::prose::is_script;
use crate::checks::{Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::model::gap::Gap;
use crate::model::unit::Unit;
use crate::syntax::script::Script;
use crate::syntax::{Source, Span};
use crate::text::paths;
use crate::text::phrase::{code, count};

pub(crate) const RULES: &[&Rule] = &[
    &not_executable::RULE,
    &broken_shebang::RULE,
    &syntax_error::RULE,
    &broken_help::RULE,
    &interactive_prompt::RULE,
    &debugger_stop::RULE,
    &request_without_timeout::RULE,
    &error_exits_zero::RULE,
    &unguarded_color::RULE,
    &error_on_stdout::RULE,
    &no_help::RULE,
    &bare_except::RULE,
];

/// Characters of a call that tell it from the others.
const SUBJECT_CHARS: usize = 200;

/// Gives `check` each script that an agent may run, and a way to ask for the level of a fault in it. Only a
/// script that the agent is led to gets a warning.
fn each_with_level(
    skill: &Skill,
    report: &mut Reporter,
    check: impl Fn(&Script, &dyn Fn() -> Level, &mut Reporter),
) {
    let named_files = NamedFiles::of(skill);
    each(skill, report, |script, report| {
        let path = &script.source.path;
        let level = || match !is_sample(skill, path) && named_files.contains(path) {
            true => Level::Warning,
            false => Level::Note,
        };
        check(script, &level, report);
    });
}

/// Gives `check` each script that an agent may run.
fn each(skill: &Skill, report: &mut Reporter, check: impl Fn(&Script, &mut Reporter)) {
    for script in skill
        .scripts
        .iter()
        .filter(|script| !is_test_or_bundle(skill, &script.source.path))
    {
        let was_unparsed = script.is_unparsed();
        check(script, report);
        if script.is_unparsed() && !was_unparsed {
            let path = &script.source.path;
            let reason = format!(
                "{} is too deeply nested or too broken to parse in full, so faults in it may be missed",
                code(path)
            );
            report.gap(Gap::lasting("unparsed-script", reason).at(path));
        }
    }
}

/// The scripts of its plugin that the unit's text names, other than a skill's own.
fn of_its_plugin(unit: &Unit, files: &dyn Files) -> Vec<Arc<Source>> {
    let named = unit
        .prompt()
        .map(|it| it.plugin_files(files))
        .unwrap_or_default();
    let is_shown = |path: &str| {
        ["example", "template"]
            .iter()
            .any(|it| paths::parent(path).contains(it))
    };
    let others = named
        .iter()
        .filter(|path| !paths::within(&unit.root, path) && is_script(path) && !is_shown(path));
    others.filter_map(|path| files.text(path).ok()).collect()
}

/// Whether the script is for the agent to read or copy, or to try the skill on.
fn is_sample(skill: &Skill, path: &str) -> bool {
    let inside = paths::below(skill.dir(), path)
        .unwrap_or(path)
        .to_lowercase();
    let kinds = ["example", "fixture", "sample", "template"];
    skill.is_exhibit()
        || kinds
            .iter()
            .any(|kind| paths::parent(&inside).contains(kind))
}

fn is_test_or_bundle(skill: &Skill, path: &str) -> bool {
    let (stem, inside) = (
        paths::stem_and_extension(path).0,
        paths::below(skill.dir(), path).unwrap_or(path),
    );
    let is_test = stem.starts_with("test_")
        || ["_test", ".test", ".spec"]
            .iter()
            .any(|end| stem.ends_with(end))
        || paths::parent(inside)
            .split('/')
            .any(|dir| matches!(dir, "test" | "tests" | "__tests__"));
    // A skill about testing may ship such a script for the agent to run.
    stem.ends_with(".min") || is_test && !is_named_by(skill, path)
}

/// Whether the skill's instructions name the file.
fn is_named_by(skill: &Skill, path: &str) -> bool {
    let instructions = &skill.entry.text;
    let in_name = |c: char| c.is_alphanumeric() || "_-".contains(c);
    instructions
        .match_indices(paths::name(path))
        .any(|(at, _)| !instructions[..at].ends_with(in_name))
}

/// `advice`, and how many such places the file has, since only one of them gets a review comment.
fn help(advice: &str, places: usize, noun: &str) -> String {
    if places == 1 {
        advice.to_owned()
    } else {
        format!("{advice} The file has {}.", count(places, noun))
    }
}

/// The code at `span` without its layout, so that moving or reformatting it makes no new finding.
fn subject(script: &Script, span: Span) -> String {
    script
        .source
        .slice(span)
        .chars()
        .filter(|c| !c.is_whitespace() && !"'\",".contains(*c))
        .take(SUBJECT_CHARS)
        .collect()
}
