//! Commands, their flags, and each flag's variable.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::{Release, assert_kept};
use crate::support::{Repo, Run};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Command {
    /// Each is accepted as the one positional argument.
    #[serde(default)]
    operands: Vec<String>,
    /// By long name.
    flags: BTreeMap<String, Flag>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Flag {
    short: Option<char>,
    variable: String,
    /// Every choice, or else a sample. A switch has none.
    #[serde(default)]
    values: Vec<String>,
    default: Option<String>,
}

/// By the words that follow `skillwire`.
pub(super) fn recorded(release: &Release) -> BTreeMap<String, Command> {
    release.toml("commands.toml")
}

/// A last `--help` keeps the command from running, and is reached only if all before it is accepted.
fn help(repo: &Repo, command: &str, arguments: &[String]) -> Run {
    Run::of(
        repo.skillwire()
            .args(command.split_whitespace())
            .args(arguments)
            .arg("--help"),
    )
}

/// As few command lines as use each spelling and each value.
fn command_lines(command: &Command) -> Vec<Vec<String>> {
    let most = command
        .flags
        .values()
        .map(|flag| flag.values.len())
        .max()
        .unwrap_or_default();
    let line = |round: usize, is_short: bool| {
        let mut words = Vec::new();
        for (long, flag) in &command.flags {
            words.push(
                flag.short
                    .filter(|_| is_short)
                    .map_or(format!("--{long}"), |short| format!("-{short}")),
            );
            words.extend(flag.values.iter().cycle().nth(round).cloned());
        }
        words.extend(command.operands.get(round).cloned());
        words
    };
    (0..most.max(command.operands.len()))
        .map(|round| line(round, false))
        .chain([line(0, true)])
        .collect()
}

#[test]
fn each_command_accepts_its_flags_and_their_values() {
    let repo = Repo::without_git();
    assert_eq!(
        help(&repo, "check", &["--fail-on".into(), "nothing".into()]).code,
        2,
        "`--help` hides faults"
    );
    assert_kept(|release| {
        let mut refused = Vec::new();
        for (name, command) in recorded(release) {
            let runs = command_lines(&command)
                .into_iter()
                .map(|line| help(&repo, &name, &line));
            refused.extend(
                runs.filter(|run| run.code != 0)
                    .map(|run| format!("`{name}`: {}", run.stderr)),
            );
        }
        refused
    });
}

/// The help of each flag on one line, which starts with its names.
fn entries(help: &str) -> Vec<String> {
    let mut entries = vec![String::new()];
    for line in help.lines() {
        if line.starts_with("  -") || line.starts_with("      --") {
            entries.push(String::new());
        }
        entries
            .last_mut()
            .unwrap()
            .extend(line.split_whitespace().flat_map(|word| [word, " "]));
    }
    entries
}

#[test]
fn each_flag_keeps_its_variable_and_its_default() {
    let repo = Repo::without_git();
    assert_kept(|release| {
        let mut lost = Vec::new();
        for (name, command) in recorded(release) {
            let entries = entries(&help(&repo, &name, &[]).stdout);
            for (long, flag) in &command.flags {
                let spelt = format!("--{long}");
                let entry = entries
                    .iter()
                    .find(|entry| entry.split(' ').take(2).any(|word| word == spelt));
                let default = flag
                    .default
                    .as_ref()
                    .map(|value| format!("[default: {value}]"));
                for promise in default
                    .into_iter()
                    .chain([format!("[env: {}=]", flag.variable)])
                {
                    if !entry.is_some_and(|entry| entry.contains(&promise)) {
                        lost.push(format!("`{name} {spelt}` no longer has {promise}"));
                    }
                }
            }
        }
        lost
    });
}
