//! The runs of skillwire in a step's `run`, and whether the step fails when one of them does.

use std::sync::Arc;

use super::Written;
use super::options::{Options, PATHS};
use crate::model::unit::Location;
use crate::syntax::shell::{self, Command, Invocation, Pipeline, Reader, Stage, Word};
use crate::text::paths;

/// The commands that give a verdict.
const COMMANDS: [&str; 4] = ["ci", "check", "deps", "drift"];

/// Their flags that take no value.
const SWITCHES: [&str; 10] = [
    "fail-on-gap",
    "online",
    "offline",
    "allow-workspace-drift",
    "no-upload-sarif",
    "staged",
    "fix",
    "dry-run",
    "quiet",
    "verbose",
];

pub(super) struct Script<'a> {
    pub(super) text: &'a str,
    /// The step's `shell`.
    pub(super) shell: Option<&'a str>,
    pub(super) location: Location,
}

pub(super) struct Call {
    pub(super) command: &'static str,
    pub(super) options: Options,
    /// Why the step may pass although it fails, to follow "skillwire".
    pub(super) excuse: Option<&'static str>,
}

/// What the lines so far have done to the shell.
struct Shell {
    stops_on_error: bool,
    fails_pipes: bool,
    has_exited: bool,
    options: Options,
}

impl Script<'_> {
    /// `exported` gets the variables that the script hands to later steps. At most `most` calls are read.
    pub(super) fn calls(&self, options: Options, exported: &mut Options, most: usize) -> Vec<Call> {
        let text = without_expressions(self.text);
        let pipelines = Reader::for_text(&text).read(&text);
        // GitHub starts `bash -e`, and adds `-o pipefail` only where the step names `bash`.
        let template = self.shell.filter(|shell| shell.contains("{0}"));
        let mut shell = Shell {
            stops_on_error: template
                .is_none_or(|shell| shell.split(' ').any(|word| has_flag(word, '-'))),
            fails_pipes: self
                .shell
                .is_some_and(|shell| shell == "bash" || shell.contains("pipefail")),
            has_exited: false,
            options,
        };
        let everything = shell::all_pipelines(&pipelines);
        let commands = everything.iter().flat_map(|pipeline| pipeline.commands());
        let last_failing_exit = commands
            .filter(|command| is_failing_exit(command))
            .map(|command| command.span.start)
            .max();
        // Each line that is not chained to the one before runs whatever that one did.
        let last_line = pipelines
            .iter()
            .rposition(|pipeline| !pipeline.is_chained)
            .unwrap_or(0);

        let mut calls = Vec::new();
        for (index, top) in pipelines.iter().enumerate() {
            for pipeline in shell::all_pipelines(std::slice::from_ref(top)) {
                let is_top = std::ptr::eq(pipeline, top);
                for command in pipeline.commands() {
                    self.follow(command, is_top && !top.is_chained, &mut shell, exported);
                    let Some(mut call) = (calls.len() < most)
                        .then(|| self.call(command, &shell.options))
                        .flatten()
                    else {
                        continue;
                    };
                    let before = text
                        .get(..command.span.start)
                        .unwrap_or_default()
                        .trim_end();
                    call.excuse = if shell.has_exited || before.ends_with("||") {
                        Some("may not be reached")
                    } else if last_failing_exit > Some(command.span.start) {
                        // The script passes the status on itself.
                        None
                    } else if !is_top && !is_assigned(top) {
                        Some("runs inside other shell code that may hide its exit status")
                    } else if before.ends_with('!') {
                        Some("has its exit status negated")
                    } else {
                        excuse(
                            &text,
                            &pipelines[index..],
                            command,
                            &shell,
                            index >= last_line,
                        )
                    };
                    calls.push(call);
                }
            }
        }
        calls
    }

    /// Notes what `command` does to the shell and to later steps.
    fn follow(
        &self,
        command: &Command,
        is_certain: bool,
        shell: &mut Shell,
        exported: &mut Options,
    ) {
        let arguments = command.arguments();
        match command.name() {
            "set" => {
                for (at, word) in arguments.iter().enumerate() {
                    let is_on = at > 0 && arguments[at - 1].text.starts_with('-');
                    match &*word.text {
                        "pipefail" => shell.fails_pipes = is_on,
                        "errexit" => shell.stops_on_error = is_on,
                        flags if has_flag(flags, '-') => shell.stops_on_error = true,
                        flags if has_flag(flags, '+') => shell.stops_on_error = false,
                        _ => {}
                    }
                }
            }
            "exit" if is_certain || arguments.first().is_some_and(|status| status.text == "0") => {
                shell.has_exited = true
            }
            "export" | "" => self.assign(command, &mut shell.options),
            "echo" | "printf"
                if command
                    .outputs
                    .iter()
                    .any(|file| file.text.contains("GITHUB_ENV")) =>
            {
                self.assign_words(arguments, exported);
            }
            _ => {}
        }
    }

    fn written(&self, text: &str) -> Written {
        Written {
            text: Arc::from(text),
            location: self.location.clone(),
        }
    }

    fn assign(&self, command: &Command, options: &mut Options) {
        for assignment in &command.assignments {
            options.set_variable(&assignment.name, self.written(&assignment.value.text));
        }
        self.assign_words(&command.words, options);
    }

    /// Words of the form `NAME=value`, as `env` and `docker run -e` take them.
    fn assign_words(&self, words: &[Word], options: &mut Options) {
        for (name, value) in words.iter().filter_map(|word| word.text.split_once('=')) {
            options.set_variable(name, self.written(value.trim_end_matches("\\n")));
        }
    }

    fn call(&self, command: &Command, inherited: &Options) -> Option<Call> {
        let mut arguments = arguments_of_skillwire(&command.words)?
            .iter()
            .map(|word| &*word.text);
        let mut options = inherited.clone();
        self.assign(command, &mut options);
        let mut operands = Vec::new();
        while let Some(argument) = arguments.next() {
            let flag = match argument {
                "--help" | "-h" | "--version" | "-V" => return None,
                "-C" => "directory",
                "--" => continue,
                _ if let Some(flag) = argument.strip_prefix("--") => flag,
                _ if argument.starts_with('-') => continue,
                _ => {
                    operands.push(argument);
                    continue;
                }
            };
            let (name, value) = match flag.split_once('=') {
                Some(pair) => pair,
                None if SWITCHES.contains(&flag) => (flag, "true"),
                None => (flag, arguments.next().unwrap_or_default()),
            };
            options.set(name, self.written(value));
        }
        let (name, paths) = operands.split_first()?;
        options.set(PATHS, self.written(&paths.join(" ")));
        let command = COMMANDS.into_iter().find(|command| command == name)?;
        Some(Call {
            command,
            options,
            excuse: None,
        })
    }
}

/// The words after the program, if that is skillwire: by itself, behind a wrapper, as an image or built by cargo.
fn arguments_of_skillwire(words: &[Word]) -> Option<&[Word]> {
    let is_skillwire = |word: &Word| {
        let name = paths::name(&word.text)
            .split([':', '@'])
            .next()
            .unwrap_or_default();
        name.trim_end_matches(".exe") == "skillwire"
    };
    let words = Invocation::of(words).words;
    let (program, rest) = words.split_first()?;
    let last_own = match &*program.text {
        _ if is_skillwire(program) => return Some(rest),
        "docker" | "podman" => rest
            .iter()
            .position(|word| is_skillwire(word) && !word.text.contains(":/"))?,
        // These may name it twice, first as the tool to install.
        "mise" | "asdf" | "nix" | "devbox" | "pixi" | "direnv" | "aqua" | "pkgx" => {
            let last = rest.iter().rposition(is_skillwire)?;
            last + usize::from(rest.get(last + 1).is_some_and(|word| word.text == "--"))
        }
        "cargo" if rest.iter().any(is_skillwire) => {
            rest.iter().position(|word| word.text == "--")?
        }
        _ => return None,
    };
    Some(&rest[last_own + 1..])
}

/// Why the failure of `command`, in the first of `pipelines`, would not fail the script.
fn excuse(
    text: &str,
    pipelines: &[Pipeline],
    command: &Command,
    shell: &Shell,
    is_last_line: bool,
) -> Option<&'static str> {
    let after = |pipeline: &Pipeline| {
        let end = pipeline.commands().last()?.span.end;
        text.get(end..)
            .map(|rest| rest.trim_start_matches([' ', '\t', '\\', '\r', '\n']))
    };
    let own = pipelines.first()?;
    let is_piped = !is_assigned(own)
        && own
            .stages
            .last()
            .and_then(Stage::command)
            .is_none_or(|last| !std::ptr::eq(last, command));
    let chain = pipelines
        .iter()
        .skip(1)
        .take_while(|pipeline| pipeline.is_chained);
    let mut joints = pipelines.iter().zip(chain.clone());
    let is_false = |pipeline: &Pipeline| {
        pipeline
            .commands()
            .next()
            .is_some_and(|command| command.name() == "false")
    };
    if is_piped && !shell.fails_pipes {
        Some("is piped into a command whose exit status replaces its own")
    } else if joints
        .any(|(one, next)| after(one).is_some_and(|rest| rest.starts_with("||")) && !is_false(next))
    {
        Some("has `||` after it")
    } else if after(own).is_some_and(|rest| rest.starts_with('&') && !rest.starts_with("&&")) {
        Some("runs in the background")
    } else if !is_last_line && (!shell.stops_on_error || chain.count() > 0) {
        Some("is followed by commands that run although it fails")
    } else {
        None
    }
}

/// Whether it is `name=$(…)`, which has the status of what it runs.
fn is_assigned(pipeline: &Pipeline) -> bool {
    matches!(&pipeline.stages[..], [Stage::Command(command)] if command.words.is_empty())
}

/// Whether a script ends with a failing `exit`, and has no other.
pub(super) fn always_fails(script: &str) -> bool {
    let text = without_expressions(script);
    let pipelines = Reader::for_text(&text).read(&text);
    let everything = shell::all_pipelines(&pipelines);
    let commands = everything.iter().flat_map(|pipeline| pipeline.commands());
    let last = pipelines.last().filter(|last| !last.is_chained);
    commands.filter(|command| command.name() == "exit").count() == 1
        && last.is_some_and(
            |last| matches!(&last.stages[..], [Stage::Command(it)] if is_failing_exit(it)),
        )
}

fn is_failing_exit(command: &Command) -> bool {
    command.name() == "exit"
        && command
            .arguments()
            .first()
            .is_some_and(|status| status.text != "0")
}

/// Whether `word` is a cluster of flags with `e` in it, such as `-euo`.
fn has_flag(word: &str, sign: char) -> bool {
    word.strip_prefix(sign)
        .is_some_and(|flags| !flags.starts_with('-') && flags.contains('e'))
}

/// The runner replaces each `${{ … }}` before the shell sees it. Here each becomes one plain word.
fn without_expressions(text: &str) -> String {
    let mut parts = text.split("${{");
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (inside, rest) = part.split_once("}}").unwrap_or(("", part));
        plain.extend(
            inside
                .chars()
                .filter(|c| c.is_ascii_alphanumeric() || "._-".contains(*c)),
        );
        plain.push_str(rest);
    }
    plain
}
