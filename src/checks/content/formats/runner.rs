//! Commands such as `npx` that download a package and run it.

use crate::syntax::shell::{
    Command, Invocation, MOST_NESTED_SHELLS, Pipeline, Purpose, Reader, Registry, Runner,
    RunnerKind, all_pipelines,
};
use crate::text::digest::is_hex;

/// A package that a command fetches each time it starts.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Fetched {
    pub(crate) name: String,
    /// Whether it names one version or commit.
    pub(crate) is_pinned: bool,
    /// What joins a version to its name.
    pub(crate) separator: &'static str,
}

/// The first package that a line of shell fetches.
pub(crate) fn fetched(line: &str) -> Option<Fetched> {
    if !Runner::names(is_package_runner).any(|name| line.contains(name)) {
        return None;
    }
    fetched_in(line, &Reader::for_text(line), MOST_NESTED_SHELLS)
}

fn is_package_runner(runner: &Runner) -> bool {
    matches!(runner.kind, RunnerKind::Package(_))
}

fn fetched_in(text: &str, reader: &Reader, nested_shells: usize) -> Option<Fetched> {
    let pipelines = reader.read(text);
    for command in all_pipelines(&pipelines)
        .into_iter()
        .flat_map(Pipeline::commands)
    {
        if let Some(package) = fetched_by(command) {
            return Some(package);
        }
        if nested_shells > 0
            && let Some(code) = shell_code(command)
            && let Some(package) = fetched_in(&code, reader, nested_shells - 1)
        {
            return Some(package);
        }
    }
    None
}

/// Programs of all kinds start servers, as in `op run -- npx notes`, so the runner may be any word.
fn invocation_of(command: &Command, wanted: fn(&Runner) -> bool) -> Option<Invocation<'_>> {
    let start = command
        .words
        .windows(2)
        .position(|pair| Runner::find(&pair[0].text, &pair[1].text).is_some_and(wanted))?;
    Some(Invocation::of(&command.words[start..]))
}

fn shell_code(command: &Command) -> Option<String> {
    let is_shell =
        |runner: &Runner| matches!(runner.kind, RunnerKind::Shell | RunnerKind::WindowsShell);
    invocation_of(command, is_shell)?.shell_code()
}

fn fetched_by(command: &Command) -> Option<Fetched> {
    for operand in invocation_of(command, is_package_runner)?.operands {
        if let Purpose::Package(registry) = operand.purpose {
            let package = &operand.word.text;
            let is_local = package.starts_with(['.', '/', '$', '~']);
            return (!is_local).then(|| read(package, registry == Registry::PyPi));
        }
    }
    None
}

fn read(package: &str, is_python: bool) -> Fetched {
    let is_commit = |version: &str| version.len() >= 7 && is_hex(version);
    let is_git = package.contains(':');
    let mark = if is_git {
        package.rfind(['@', '#'])
    } else {
        package
            .match_indices(['@', '=', '<', '>', '~'])
            .map(|(at, _)| at)
            .find(|&at| at > 0)
    };
    let (name, version) = package.split_at(mark.unwrap_or(package.len()));
    let version = ["==", "@", "#"]
        .iter()
        .find_map(|mark| version.strip_prefix(mark))
        .unwrap_or_default();
    let is_pinned = match (is_git, is_python) {
        (true, _) => is_commit(version),
        (false, true) => {
            version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains('*')
        }
        (false, false) => semver::Version::parse(version.trim_start_matches('v')).is_ok(),
    };
    Fetched {
        name: name.to_owned(),
        is_pinned,
        separator: if is_git && !is_python { "#" } else { "@" },
    }
}
