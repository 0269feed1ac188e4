//! What a hook fires for, and whether one that is meant to stop a tool can.

use std::sync::Arc;

use crate::model::files::Files;
use crate::model::grant::{Command, Guard, Obstacle};
use crate::model::unit::Location;
use crate::syntax::shell::FileRole;
use crate::syntax::{Node, ReadError, Source, Value};
use crate::text::paths;

/// The time limits, in seconds, within which a guard can answer. A hook that runs out of time lets the tool go
/// ahead. Below the first an interpreter barely starts, and past the last a JavaScript timer fires at once.
const SANE_TIMEOUT: std::ops::RangeInclusive<f64> = 0.5..=2_147_483.0;

/// See [`Hook`](crate::model::grant::Hook), whose `matcher` and `targets` these are.
pub(in crate::hosts) struct Matcher {
    pub(in crate::hosts) written: Option<Arc<str>>,
    pub(in crate::hosts) targets: Arc<[Option<String>]>,
}

impl Matcher {
    /// The `matcher` of `holder`.
    pub(in crate::hosts) fn of(holder: &Node) -> Self {
        let matcher = holder
            .text("matcher")
            .filter(|matcher| !matches!(*matcher, "" | "*" | ".*"));
        Self {
            written: matcher.map(Arc::from),
            targets: targets(matcher).into(),
        }
    }
}

/// A matcher is a list if it has only names, with anchors, one group or `.*` at most. Any other expression stands whole.
fn targets(matcher: Option<&str>) -> Vec<Option<String>> {
    let Some(matcher) = matcher else {
        return vec![None];
    };
    let bare = matcher.trim_start_matches('^').trim_end_matches('$');
    let group = bare.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
    let list = group.map_or(bare, |it| it.trim_start_matches("?:"));
    if !list
        .replace(".*", "")
        .chars()
        .all(|c| c.is_alphanumeric() || "_-|, ^$".contains(c))
    {
        return vec![Some(matcher.to_owned())];
    }
    let names = list
        .split(['|', ','])
        .map(|name| name.trim_matches([' ', '^', '$']));
    names
        .map(|name| (name != ".*").then(|| name.to_owned()))
        .collect()
}

/// `timeout` is the key of the handler's time limit, with how many of its units make a second.
pub(in crate::hosts) fn assess(
    files: &dyn Files,
    source: &Arc<Source>,
    handler: &Node,
    (timeout, per_second): (&str, f64),
    command: Option<&Command>,
) -> Guard {
    let stopped =
        |obstacle, span| Guard::Stopped(obstacle, Location::Text(Arc::clone(source), span));
    if let Some(field) = handler.field("async")
        && field.value.as_text() == Some("true")
    {
        return stopped(Obstacle::Background, field.span());
    }
    if let Some(field) = handler.field(timeout) {
        let Value::Number(written) = &field.value.value else {
            return stopped(Obstacle::MalformedTime, field.span());
        };
        let seconds = written.parse().map(|units: f64| units / per_second);
        if let Some(seconds) = seconds
            .ok()
            .filter(|seconds| !SANE_TIMEOUT.contains(seconds))
        {
            let shown = if per_second == 1.0 {
                written.to_string()
            } else {
                seconds.to_string()
            };
            return stopped(Obstacle::NoTime(shown), field.span());
        }
    }
    // With `args` there is no shell, and the host replaces its variables itself.
    let has_a_shell = handler.get("args").is_none();
    match command.and_then(|command| Some((obstacle(files, command, has_a_shell)?, command))) {
        Some((obstacle, command)) => Guard::Stopped(obstacle, command.location()),
        None => Guard::Working,
    }
}

/// Why the shell cannot start a file that the command runs. A missing file is a broken reference.
fn obstacle(files: &dyn Files, command: &Command, has_a_shell: bool) -> Option<Obstacle> {
    let mut run = command
        .files
        .iter()
        .filter(|file| file.role != FileRole::Argument);
    run.find_map(|file| match &file.quoted_variable {
        Some(variable) if has_a_shell => Some(Obstacle::QuotedVariable(variable.clone())),
        _ if file.role == FileRole::Program => why_it_cannot_start(files, &file.path),
        _ => None,
    })
}

/// Why the system does not run the file at `path` as a program.
fn why_it_cannot_start(files: &dyn Files, path: &str) -> Option<Obstacle> {
    // Windows runs these by their extension, and has no executable bit.
    if matches!(paths::extension(path), Some("bat" | "exe" | "ps1")) {
        return None;
    }
    match files.file_at(path) {
        Err(ReadError::NotAFile) => Some(Obstacle::NotExecutable(path.to_owned())),
        Ok(real) if !files.is_executable(&real) => Some(Obstacle::NotExecutable(real)),
        Ok(real)
            if files
                .text(&real)
                .is_ok_and(|script| script.has_a_broken_shebang()) =>
        {
            Some(Obstacle::BrokenShebang(real))
        }
        _ => None,
    }
}
