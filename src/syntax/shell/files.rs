//! The files that a text of shell names, and what it does with each.
//!
//! The commands are visited in order, once each, as if every one ran. A [`Scope`] follows their assignments and their
//! changes of directory, and a word that then expands to a path in the repository is a [`NamedFile`].

use rustc_hash::FxHashSet;

use super::MOST_NESTED_SHELLS;
use super::command::{Block, BlockKind, Command, Input, Pipeline, Stage};
use super::invocation::{Invocation, Operand, Purpose};
use super::reader::Reader;
use super::runners::RunnerKind;
use super::scope::{LONGEST_PATH, Location, Scope, Surroundings, Value};
use super::word::{Part, Word};
use crate::syntax::script::Language;
use crate::text::paths;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum FileRole {
    /// Executed directly, so that it needs its executable bit.
    Program,
    /// Run by an interpreter, sourced, or piped or redirected into an interpreter.
    Script,
    Argument,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct NamedFile {
    /// What follows the anchoring variable, or the bare word, unquoted. Stored fingerprints depend on it.
    pub(crate) written: String,
    /// Normalised, from the repository's root, and never outside it.
    pub(crate) path: String,
    pub(crate) role: FileRole,
    /// The language of the program that is given it as a script, if that is known.
    pub(crate) interpreter: Option<Language>,
    /// Whether it is tied to a variable, the git root or the script's own place, and not to the working directory.
    pub(crate) is_anchored: bool,
    /// Whether the text tests for it first, or runs it only under a condition.
    pub(crate) is_optional: bool,
    /// The anchoring variable, if single quotes or an escape keep the shell from expanding it. `path` is still what
    /// was meant.
    pub(crate) quoted_variable: Option<String>,
}

/// The files that a line or a script of shell may name, in order. Nothing checks that they exist.
pub(crate) fn named_files(text: &str, surroundings: &Surroundings<'_>) -> Vec<NamedFile> {
    let mut search = Search {
        surroundings,
        reader: Reader::for_text(text),
        scope: Scope::new(surroundings),
        pushed_directories: Vec::new(),
        tested: FxHashSet::default(),
        may_have_exited: false,
        found: Vec::new(),
    };
    let pipelines = search.reader.read(text);
    search.list(&pipelines, Context::default());
    search.found
}

/// How the commands at hand come to run.
#[derive(Debug, Clone, Copy, Default)]
struct Context {
    is_conditional: bool,
    /// An interpreter runs what they print.
    is_output_run: bool,
    /// PowerShell or `cmd` runs them.
    is_windows: bool,
    /// They come from double quotes, where the outer shell has expanded the variables.
    is_expanded: bool,
    nested_shells: usize,
}

struct Search<'a> {
    surroundings: &'a Surroundings<'a>,
    reader: Reader,
    scope: Scope,
    pushed_directories: Vec<Option<Location>>,
    /// The paths that a test has named.
    tested: FxHashSet<String>,
    /// After `[ … ] || exit`, all that follows is conditional.
    may_have_exited: bool,
    found: Vec<NamedFile>,
}

impl Search<'_> {
    fn list(&mut self, pipelines: &[Pipeline], outer: Context) {
        let mut follows_a_test = false;
        for pipeline in pipelines {
            follows_a_test &= pipeline.is_chained;
            let context = Context {
                is_conditional: outer.is_conditional || follows_a_test,
                ..outer
            };
            self.pipeline(pipeline, context);
            follows_a_test |= pipeline.commands().any(is_test);
        }
    }

    fn subshell(&mut self, pipelines: &[Pipeline], context: Context) {
        let checkpoint = self.scope.checkpoint();
        self.list(pipelines, context);
        self.scope.restore(checkpoint);
    }

    fn pipeline(&mut self, pipeline: &Pipeline, outer: Context) {
        if let [stage] = &pipeline.stages[..] {
            return self.stage(stage, outer);
        }
        let interpreter = pipeline
            .stages
            .iter()
            .rposition(|stage| stage.command().is_some_and(Command::runs_pipe));
        for (index, stage) in pipeline.stages.iter().enumerate() {
            let context = Context {
                is_output_run: outer.is_output_run || interpreter.is_some_and(|at| index < at),
                ..outer
            };
            // Each stage has a shell of its own.
            let checkpoint = self.scope.checkpoint();
            self.stage(stage, context);
            self.scope.restore(checkpoint);
        }
    }

    fn stage(&mut self, stage: &Stage, context: Context) {
        match stage {
            Stage::Command(command) => self.command(command, context),
            Stage::Block(block) => self.block(block, context),
        }
    }

    fn block(&mut self, block: &Block, context: Context) {
        let conditional = Context {
            is_conditional: true,
            ..context
        };
        match block.kind {
            BlockKind::Plain => self.list(&block.body, context),
            BlockKind::Subshell => self.subshell(&block.body, context),
            BlockKind::Conditional => self.list(&block.body, conditional),
            // Defining a function changes nothing for the commands after it.
            BlockKind::Function => {
                let may_have_exited = self.may_have_exited;
                self.subshell(&block.body, conditional);
                self.may_have_exited = may_have_exited;
            }
        }
    }

    fn command(&mut self, command: &Command, mut context: Context) {
        let first_found = self.found.len();
        context.is_conditional |= is_test(command);
        self.assignments(command, context);
        let invocation = Invocation::of(&command.words);
        self.invocation(&invocation, command.input.as_ref(), context);
        for output in &command.outputs {
            self.substitutions(output, false, context);
        }
        if is_test(command) {
            let tested = self.found[first_found..].iter();
            self.tested.extend(tested.map(|file| file.path.clone()));
        }
        self.builtin(invocation.words, context);
    }

    fn assignments(&mut self, command: &Command, context: Context) {
        let is_lasting = matches!(
            command.name(),
            "" | "export" | "local" | "declare" | "typeset" | "readonly"
        );
        for assignment in &command.assignments {
            for word in assignment.words() {
                self.substitutions(word, false, context);
            }
            if !is_lasting {
                self.name(&assignment.value, FileRole::Argument, context);
                continue;
            }
            // A script sets the host's variable under a condition for the times when no host runs it.
            let mut given = self.surroundings.variables.iter();
            if !(context.is_conditional && given.any(|(name, _)| *name == assignment.name)) {
                let value = self.scope.expand(&assignment.value);
                self.scope.assign(&assignment.name, value);
            }
        }
    }

    /// Follows a command that changes the shell itself.
    fn builtin(&mut self, words: &[Word], context: Context) {
        let Some((name, arguments)) = words.split_first() else {
            return;
        };
        match &*name.text {
            "cd" => self.scope.directory = self.scope.destination(arguments),
            "pushd" => {
                self.pushed_directories.push(self.scope.directory.clone());
                self.scope.directory = self.scope.destination(arguments);
            }
            "popd" => self.scope.directory = self.pushed_directories.pop().flatten(),
            "for" | "select" | "read" | "unset" => {
                for variable in arguments {
                    self.scope.assign(&variable.text, None);
                }
            }
            "exit" | "return" => self.may_have_exited |= context.is_conditional,
            _ => {}
        }
    }

    fn invocation(&mut self, invocation: &Invocation<'_>, input: Option<&Input>, context: Context) {
        let program = invocation.words.first().map_or("", |word| &word.text);
        let prints_scripts = context.is_output_run && paths::name(program) == "cat";
        let kind = invocation.runner.map(|runner| runner.kind);
        let code = invocation.shell_code();

        let checkpoint = self.scope.checkpoint();
        for operand in &invocation.operands {
            let known = self.found.len();
            if operand.purpose != Purpose::Code || code.is_none() {
                self.operand(operand, prints_scripts, context);
            }
            if let ([script], Purpose::Script) = (&mut self.found[known..], operand.purpose) {
                script.interpreter = Language::of_interpreter(program);
            }
        }
        let nested = Context {
            is_windows: kind == Some(RunnerKind::WindowsShell),
            is_expanded: !invocation.words_for(Purpose::Code).all(Word::is_literal),
            ..context
        };
        if let Some(code) = &code {
            self.nested_shell(code, nested);
        }
        if kind != Some(RunnerKind::Eval) {
            self.scope.restore(checkpoint);
        }

        let is_run = invocation.runs_input || prints_scripts;
        match input {
            Some(Input::Text(text)) if is_run && kind == Some(RunnerKind::Shell) => {
                let checkpoint = self.scope.checkpoint();
                let is_expanded = !text.is_literal();
                self.nested_shell(
                    &text.text,
                    Context {
                        is_expanded,
                        ..context
                    },
                );
                self.scope.restore(checkpoint);
            }
            Some(Input::Text(text)) => self.substitutions(text, is_run, context),
            Some(Input::File(file)) => {
                self.substitutions(file, is_run, context);
                let role = if is_run {
                    FileRole::Script
                } else {
                    FileRole::Argument
                };
                self.name(file, role, context);
            }
            None => {}
        }
    }

    fn operand(&mut self, operand: &Operand<'_>, prints_scripts: bool, context: Context) {
        let word = &*operand.word;
        // The output of `$(…)` is run where it stands for code, and that of `<(…)` where it stands for a script.
        let is_output_run = word
            .leading_substitution()
            .is_some_and(|it| match operand.purpose {
                Purpose::Script => it.is_process,
                Purpose::Code | Purpose::Program => word.parts.len() == 1,
                _ => false,
            });
        self.substitutions(word, is_output_run, context);
        match operand.purpose {
            Purpose::Program if context.is_windows && word.text.contains('/') => {
                self.name(word, FileRole::Script, context);
            }
            Purpose::Program => self.name(word, FileRole::Program, context),
            Purpose::Script => self.name(word, FileRole::Script, context),
            // Any other name is a package's.
            Purpose::Preload if word.text.starts_with(['.', '$']) => {
                self.name(word, FileRole::Script, context);
            }
            Purpose::Argument if prints_scripts => self.name(word, FileRole::Script, context),
            Purpose::Argument | Purpose::Preload | Purpose::Package(_) => {
                self.name(word, FileRole::Argument, context);
            }
            Purpose::Directory => {
                self.name(word, FileRole::Argument, context);
                let meant = self.meaning(word, context);
                self.scope.directory = meant.and_then(|meant| self.scope.locate(&meant.value));
            }
            Purpose::Module => self.module(word, context),
            Purpose::Code => {}
        }
    }

    fn nested_shell(&mut self, code: &str, mut context: Context) {
        if context.nested_shells < MOST_NESTED_SHELLS {
            context.nested_shells += 1;
            let pipelines = self.reader.read(code);
            self.list(&pipelines, context);
        }
    }

    fn substitutions(&mut self, word: &Word, is_output_run: bool, context: Context) {
        for substitution in word.substitutions() {
            self.subshell(
                &substitution.body,
                Context {
                    is_output_run,
                    ..context
                },
            );
        }
    }

    /// A module may as well be installed, so its files count only as arguments.
    fn module(&mut self, word: &Word, context: Context) {
        let stem = word.text.replace('.', "/");
        for rest in [format!("{stem}.py"), format!("{stem}/__main__.py")] {
            let meant = Meaning {
                value: Value { base: None, rest },
                quoted_variable: None,
            };
            self.record(meant, FileRole::Argument, context);
        }
    }

    fn name(&mut self, word: &Word, role: FileRole, context: Context) {
        let Some(meant) = self.meaning(word, context) else {
            return;
        };
        // A shell looks for a bare program on the `PATH`, and a bare argument may be anything.
        if role == FileRole::Script || meant.value.rest.contains('/') {
            self.record(meant, role, context);
        }
    }

    /// What `word` expands to, or would if the variable that it starts with were not quoted.
    fn meaning(&self, word: &Word, context: Context) -> Option<Meaning> {
        let is_quoted =
            matches!(word.parts.first(), Some(Part::Text(text)) if text.starts_with('$'));
        if !is_quoted || word.text.len() > LONGEST_PATH {
            return Some(Meaning {
                value: self.scope.expand(word)?,
                quoted_variable: None,
            });
        }
        let pipelines = self.reader.read(&format!("\"{}\"", word.text));
        let unquoted = pipelines.first()?.commands().next()?.words.first()?;
        let Part::Variable(variable) = unquoted.parts.first()? else {
            return None;
        };
        Some(Meaning {
            value: self.scope.expand(unquoted)?,
            quoted_variable: (!context.is_expanded).then(|| variable.name.clone()),
        })
    }

    fn record(&mut self, meant: Meaning, role: FileRole, context: Context) {
        let Some(written) = meant.value.relative() else {
            return;
        };
        let Some(Location { path, is_anchored }) = self.scope.locate(&meant.value) else {
            return;
        };
        // A script names itself to find its directory, or to print its usage.
        let is_itself = role == FileRole::Argument && self.surroundings.script == Some(&path);
        if written.is_empty() || is_itself {
            return;
        }
        let is_tested = self.tested.contains(&path)
            || paths::ancestors(&path).any(|directory| self.tested.contains(directory));
        self.found.push(NamedFile {
            written: written.to_owned(),
            path,
            role,
            interpreter: None,
            is_anchored,
            is_optional: context.is_conditional || self.may_have_exited || is_tested,
            quoted_variable: meant.quoted_variable,
        });
    }
}

/// What the author of a word meant it to expand to.
struct Meaning {
    value: Value,
    quoted_variable: Option<String>,
}

/// Whether the command only asks a question.
fn is_test(command: &Command) -> bool {
    let has_option = |option: &str| command.arguments().iter().any(|word| word.text == option);
    match command.name() {
        "[" | "[[" | "test" | "which" | "type" | "hash" => true,
        "command" => has_option("-v"),
        "grep" => has_option("-q"),
        _ => false,
    }
}
