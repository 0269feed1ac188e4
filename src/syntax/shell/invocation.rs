//! What a simple command runs, once the programs that only start other programs are looked past.
//!
//! The words are read from the left. While the program is in the table of runners, its options are skipped as the
//! table says, and its first operand is the next program, or else the script.

use std::borrow::Cow;

use super::runners::{Effect, Registry, Runner, RunnerKind};
use super::word::Word;
use crate::text::paths;

/// Files that a project's runner, such as `uv run`, hands to an interpreter.
const SCRIPT_EXTENSIONS: [&str; 10] = [
    "py", "pyw", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx",
];

/// What a word of a command is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It is executed.
    Program,
    /// An interpreter runs the file.
    Script,
    /// An interpreter loads the file or the package before its script.
    Preload,
    /// It is source code, or one of several words that make it up.
    Code,
    /// Python runs the module.
    Module,
    /// The rest of the command runs there.
    Directory,
    /// It is downloaded and run.
    Package(Registry),
    Argument,
}

#[derive(Debug)]
pub(crate) struct Operand<'a> {
    /// Of `--option=value`, the value.
    pub(crate) word: Cow<'a, Word>,
    pub(crate) purpose: Purpose,
}

#[derive(Debug, Default)]
pub(crate) struct Invocation<'a> {
    /// The last program that is started, with its arguments.
    pub(crate) words: &'a [Word],
    /// That program's row, if it runs code or other programs.
    pub(crate) runner: Option<&'static Runner>,
    /// The words of the whole command in their order, but for the runners' own options.
    pub(crate) operands: Vec<Operand<'a>>,
    /// Whether the program runs what it reads from its standard input.
    pub(crate) runs_input: bool,
}

/// What a runner's options have said so far.
#[derive(Default)]
struct Settings {
    has_package: bool,
    is_offline: bool,
    /// A shell's `-c` makes code of the first operand, and other options may come between.
    wants_code: bool,
}

impl<'a> Invocation<'a> {
    pub(crate) fn of(words: &'a [Word]) -> Self {
        let mut invocation = Self::default();
        let mut rest = words;
        let mut purpose = Purpose::Program;
        let mut has_input = true;
        while let [program, arguments @ ..] = rest {
            invocation.words = rest;
            invocation.add(program, purpose);
            let mut name = program.default_text();
            if purpose != Purpose::Program {
                // A package's command is named without the version.
                name = name.split('@').next().unwrap_or(name);
            }
            let next = arguments.first().map_or("", |word| &word.text);
            invocation.runner = Runner::find(name, next);
            let Some(runner) = invocation.runner else {
                invocation.add_all(arguments, Purpose::Argument);
                break;
            };
            has_input &= runner.passes_input;
            let arguments = &arguments[usize::from(runner.has_subcommand())..];
            let Some(started) = invocation.follow(runner, name, arguments) else {
                break;
            };
            rest = started.words;
            purpose = started.purpose;
        }
        invocation.runs_input &= has_input;
        invocation
    }

    /// The words that serve `purpose`.
    pub(crate) fn words_for(&self, purpose: Purpose) -> impl Iterator<Item = &Word> {
        self.operands
            .iter()
            .filter(move |operand| operand.purpose == purpose)
            .map(|operand| &*operand.word)
    }

    /// The code that it hands to a shell, as `sh -c` and `eval` do.
    pub(crate) fn shell_code(&self) -> Option<String> {
        let words: Vec<_> = self
            .words_for(Purpose::Code)
            .map(|word| &*word.text)
            .collect();
        (self.runner?.takes_shell() && !words.is_empty()).then(|| words.join(" "))
    }

    /// Reads the arguments of `runner`, up to the command that it starts, if it starts one.
    fn follow(
        &mut self,
        mut runner: &'static Runner,
        name: &str,
        mut rest: &'a [Word],
    ) -> Option<Started<'a>> {
        let mut settings = Settings::default();
        let mut own_operands = runner.own_operands;
        while let [word, after @ ..] = rest {
            let names_input = matches!(&*word.text, "-" | "/dev/stdin") && runner.takes_code();
            if names_input || runner.kind == RunnerKind::Expression {
                self.runs_input = true;
                self.add_all(after, Purpose::Argument);
                return None;
            }
            if runner.is_option(&word.text) {
                rest = self.option(runner, word, after, &mut settings)?;
                continue;
            }
            if own_operands > 0 {
                own_operands -= 1;
            } else if runner.kind == RunnerKind::Wrapper && word.value().is_some() {
                self.add(word, Purpose::Argument);
            } else if !runner.has_subcommand()
                && let Some(row) = Runner::find(name, &word.text)
                && row.has_subcommand()
            {
                // Options may stand before the subcommand, as in `uv --directory server run`.
                runner = row;
                self.runner = Some(row);
            } else {
                return self.first_operand(runner, rest, &settings);
            }
            rest = after;
        }
        self.runs_input = runner.interprets()
            && !matches!(runner.kind, RunnerKind::Source | RunnerKind::Eval)
            && !settings.wants_code;
        None
    }

    /// Takes an option with its value, and gives the words after them. `None` if the option settles what is run.
    fn option(
        &mut self,
        runner: &Runner,
        option: &'a Word,
        mut rest: &'a [Word],
        settings: &mut Settings,
    ) -> Option<&'a [Word]> {
        let Some(OptionUse { effect, is_joined }) = OptionUse::of(runner, &option.text) else {
            self.add(option, Purpose::Argument);
            return Some(rest);
        };
        let purpose = match (effect, runner.kind) {
            (Effect::Offline, _) => {
                settings.is_offline = true;
                return Some(rest);
            }
            (Effect::Code, RunnerKind::Shell) => {
                settings.wants_code = true;
                return Some(rest);
            }
            (Effect::Input | Effect::Inert, _) => {
                self.runs_input = effect == Effect::Input;
                self.add_all(rest, Purpose::Argument);
                return None;
            }
            (Effect::Package, RunnerKind::Package(registry)) if !settings.is_offline => {
                settings.has_package = true;
                Purpose::Package(registry)
            }
            (Effect::Value | Effect::Package, _) => Purpose::Argument,
            (Effect::Code, _) => Purpose::Code,
            (Effect::Script, _) => Purpose::Script,
            (Effect::Preload, _) => Purpose::Preload,
            (Effect::Module, _) => Purpose::Module,
            (Effect::Directory, _) => Purpose::Directory,
        };
        if is_joined {
            let word = option.value().map(Cow::Owned);
            self.operands
                .extend(word.map(|word| Operand { word, purpose }));
        } else if let [value, after @ ..] = rest {
            self.runs_input =
                value.text == "-" && matches!(purpose, Purpose::Code | Purpose::Script);
            self.add(value, purpose);
            rest = after;
        }
        match purpose {
            Purpose::Code if runner.takes_shell() => self.add_all(rest, Purpose::Code),
            Purpose::Code | Purpose::Script | Purpose::Module => {
                self.add_all(rest, Purpose::Argument)
            }
            _ => return Some(rest),
        }
        None
    }

    fn first_operand(
        &mut self,
        runner: &Runner,
        words: &'a [Word],
        settings: &Settings,
    ) -> Option<Started<'a>> {
        let (first, rest) = words.split_first()?;
        let starts = |purpose| Some(Started { words, purpose });
        let is_script =
            paths::extension(&first.text).is_some_and(|it| SCRIPT_EXTENSIONS.contains(&it));
        let purpose = match runner.kind {
            RunnerKind::Wrapper => return starts(Purpose::Program),
            // Whether such a runner executes a file or interprets it depends on the file.
            RunnerKind::Project if !is_script => return starts(Purpose::Argument),
            RunnerKind::Package(_) if settings.has_package || settings.is_offline => {
                return starts(Purpose::Argument);
            }
            RunnerKind::Package(registry) => return starts(Purpose::Package(registry)),
            RunnerKind::Eval => {
                self.add_all(words, Purpose::Code);
                return None;
            }
            RunnerKind::Indirect => Purpose::Argument,
            _ if settings.wants_code => Purpose::Code,
            _ => Purpose::Script,
        };
        self.add(first, purpose);
        self.add_all(rest, Purpose::Argument);
        None
    }

    fn add(&mut self, word: &'a Word, purpose: Purpose) {
        let word = match purpose {
            Purpose::Argument => word.value().map_or(Cow::Borrowed(word), Cow::Owned),
            _ => Cow::Borrowed(word),
        };
        self.operands.push(Operand { word, purpose });
    }

    fn add_all(&mut self, words: &'a [Word], purpose: Purpose) {
        for word in words {
            self.add(word, purpose);
        }
    }
}

/// Which of a command's `words` is its program, past wrappers such as `sudo -E`. The words are taken as written.
pub(crate) fn wrapped_program(words: &[&str]) -> Option<usize> {
    let is_wrapper =
        |word: &str| Runner::find(word, "").is_some_and(|it| it.kind == RunnerKind::Wrapper);
    if !is_wrapper(words.first()?) {
        return Some(0);
    }
    let numbered = words.iter().enumerate();
    let literals: Vec<_> = numbered
        .map(|(position, text)| Word::numbered(position, text))
        .collect();
    let invocation = Invocation::of(&literals);
    let programs: Vec<_> = invocation.words_for(Purpose::Program).collect();
    let program = programs.iter().find(|word| !is_wrapper(&word.text));
    Some(program.or(programs.last())?.span.start)
}

/// The command that a runner starts.
struct Started<'a> {
    words: &'a [Word],
    /// What its first word is to the runner.
    purpose: Purpose,
}

/// An option of the table, as a command writes it.
struct OptionUse {
    effect: Effect,
    /// Whether its value is in the same word.
    is_joined: bool,
}

impl OptionUse {
    fn of(runner: &Runner, written: &str) -> Option<Self> {
        let name = written.split('=').next().unwrap_or(written);
        if let Some(effect) = runner.effect_of(name) {
            let is_joined = name.len() < written.len();
            return Some(Self { effect, is_joined });
        }
        if written.starts_with("--") || runner.kind == RunnerKind::WindowsShell {
            return None;
        }
        // In a cluster such as `-euo`, the first letter that the table knows decides.
        let letters = written.get(1..)?;
        for (at, letter) in letters.char_indices() {
            if let Some(effect) = runner.effect_of(&format!("-{letter}")) {
                let rest = &letters[at + letter.len_utf8()..];
                // Node's `-pe` is two options that take the same code.
                let is_joined =
                    !rest.is_empty() && runner.effect_of(&format!("-{rest}")) != Some(effect);
                return Some(Self { effect, is_joined });
            }
        }
        None
    }
}
