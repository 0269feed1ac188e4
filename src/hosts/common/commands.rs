//! Turning a command as a file writes it into a [`Command`], with the files that it names.

use std::sync::Arc;

use crate::model::files::Files;
use crate::model::grant::{Command, Environment, Trigger};
use crate::syntax::shell::{self, NamedFile, Surroundings};
use crate::syntax::{Node, Source, Span};
use crate::text::paths;
use crate::text::phrase::{as_typed, one_line, shell_word};

/// The variables that a command is the same with or without braces round, and that a message leaves out.
/// Stored fingerprints depend on this list.
const ROOT_VARIABLES: [&str; 2] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR"];

/// Reads the commands of one file, which all run in the same surroundings.
pub(in crate::hosts) struct Commands<'a> {
    pub(in crate::hosts) files: &'a dyn Files,
    environments: Arc<[Environment]>,
}

impl<'a> Commands<'a> {
    /// The first of `environments` is the one that the file is written for. The others count only for the
    /// files that exist.
    pub(in crate::hosts) fn new(files: &'a dyn Files, environments: Arc<[Environment]>) -> Self {
        Self {
            files,
            environments,
        }
    }

    /// The `command` and `args` of a map, or the text of a string.
    pub(in crate::hosts) fn of_node(
        &self,
        trigger: Trigger,
        source: &Arc<Source>,
        holder: &Node,
    ) -> Option<Command> {
        let command = holder.get("command").unwrap_or(holder);
        let line = command.as_str()?.trim().to_owned();
        let arguments = holder.get("args").map_or(&[][..], Node::items);
        Some(self.with_arguments(trigger, source, command.span, line, arguments))
    }

    /// A list of a program and its arguments.
    pub(in crate::hosts) fn of_list(
        &self,
        trigger: Trigger,
        source: &Arc<Source>,
        list: &Node,
    ) -> Option<Command> {
        let (program, arguments) = list.items().split_first()?;
        let line = program.as_str()?.trim().to_owned();
        Some(self.with_arguments(trigger, source, program.span, line, arguments))
    }

    /// The same for commands that run in `cwd`, which may start with one of the host's variables.
    pub(in crate::hosts) fn in_directory(&self, cwd: Option<&str>) -> Self {
        let moved = |environment: &Environment| {
            let cwd = cwd?.replace(['{', '}'], "");
            let (first, rest) = cwd.split_once('/').unwrap_or((&cwd, ""));
            let variables = &environment.variables;
            let directory = match first.strip_prefix('$') {
                Some(name) => variables
                    .iter()
                    .find(|(own, _)| *own == name)
                    .and_then(|(_, dir)| paths::normalise(dir, rest)),
                None if matches!(first, "" | "~") => None,
                None => environment
                    .directory
                    .as_ref()
                    .and_then(|dir| paths::normalise(dir, &cwd)),
            };
            Some(Environment {
                directory,
                ..environment.clone()
            })
        };
        let environments: Option<Arc<[_]>> = self.environments.iter().map(moved).collect();
        Self::new(
            self.files,
            environments.unwrap_or_else(|| Arc::clone(&self.environments)),
        )
    }

    fn with_arguments(
        &self,
        trigger: Trigger,
        source: &Arc<Source>,
        span: Span,
        mut line: String,
        arguments: &[Node],
    ) -> Command {
        for argument in arguments.iter().filter_map(Node::as_text) {
            line.push(' ');
            line.push_str(&shell_word(&with_slashes(argument)));
        }
        Command {
            has_arguments: !arguments.is_empty(),
            ..self.of_line(trigger, source, span, line)
        }
    }

    pub(in crate::hosts) fn of_line(
        &self,
        trigger: Trigger,
        source: &Arc<Source>,
        span: Span,
        line: String,
    ) -> Command {
        let line = with_slashes(&line);
        let identity = identity(&line);
        let mut shown = identity.clone();
        for variable in ROOT_VARIABLES {
            shown = shown.replace(&format!("${variable}/"), "");
        }
        let own = self
            .environments
            .iter()
            .take(1)
            .flat_map(|it| &it.variables);
        for (variable, _) in own.filter(|(name, _)| !name.starts_with("CLAUDE_")) {
            shown = shown
                .replace(&format!("${{{variable}}}/"), "")
                .replace(&format!("${variable}/"), "");
        }
        Command {
            trigger,
            source: Arc::clone(source),
            span,
            files: named_files(self.files, &line, &self.environments, None),
            line,
            has_arguments: false,
            identity,
            shown,
            environments: Arc::clone(&self.environments),
        }
    }
}

/// The files that a command, or the text of the shell script at `script`, names.
pub(super) fn named_files(
    files: &dyn Files,
    text: &str,
    environments: &[Environment],
    script: Option<&str>,
) -> Vec<NamedFile> {
    let mut found = Vec::new();
    for (index, environment) in environments.iter().enumerate() {
        let variables: Vec<_> = environment
            .variables
            .iter()
            .map(|(name, dir)| (*name, dir.as_str()))
            .collect();
        let directory = environment.directory.as_deref();
        let named = shell::named_files(
            text,
            &Surroundings {
                directory,
                variables: &variables,
                script,
            },
        );
        found.extend(
            named
                .into_iter()
                .filter(|file| index == 0 || files.exists(&file.path)),
        );
    }
    found
}

/// Gemini CLI and the editors have variables for the separator of a path.
fn with_slashes(text: &str) -> String {
    text.replace("${/}", "/").replace("${pathSeparator}", "/")
}

/// See [`Command::identity`].
fn identity(line: &str) -> String {
    // Beside an operator, a quotation mark decides what runs.
    if line.contains([';', '|', '&', '<', '>', '(', '`', '\n', '#', '\\']) {
        return as_typed(line.trim_start());
    }
    let mut bare = line.replace(['"', '\''], "");
    for name in ROOT_VARIABLES {
        bare = bare.replace(&format!("${{{name}}}"), &format!("${name}"));
    }
    one_line(&bare)
}
