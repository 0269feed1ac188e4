//! What an unattended command runs, without the ways in which that can be spelt.
//!
//! Two commands have the same essence when they differ only in how they reach a file of the repository, in the name
//! of its interpreter, in a package's release, or in what they do with errors.

use crate::model::grant::{Command, Environment};
use crate::syntax::shell::{self, Invocation, Purpose, Word};
use crate::text::paths;
use crate::text::phrase::lists;

/// What may follow a command and runs nothing more.
const IDLE_ENDINGS: [&str; 6] = [
    "|| true",
    "|| exit 0",
    "2>&1",
    "2>/dev/null",
    "2> /dev/null",
    ">/dev/null",
];

/// The interpreters of each kind of script, without their versions.
const INTERPRETERS: [(&str, &str); 3] = [
    ("sh bash", "sh bash"),
    ("py", "python py"),
    ("js mjs cjs", "node"),
];

/// `moved` says where a file of the repository is now. `None` for more than one simple command.
pub(in crate::checks::power) fn essence(
    command: &Command,
    moved: &dyn Fn(&str) -> Option<String>,
) -> Option<Vec<String>> {
    let mut line = after_test(command.line.trim());
    while let Some(rest) = IDLE_ENDINGS
        .iter()
        .find_map(|ending| line.strip_suffix(ending))
    {
        line = rest.trim_end();
    }
    let simple = shell::simple_command(line)?;
    if !simple.assignments.is_empty() || simple.input.is_some() || !simple.outputs.is_empty() {
        return None;
    }
    let words = match &simple.words[..] {
        [interpreter, script, ..] if interprets(&interpreter.text, &script.text) => {
            &simple.words[1..]
        }
        words => words,
    };
    let invocation = Invocation::of(words);
    let package = invocation
        .operands
        .iter()
        .find(|operand| matches!(operand.purpose, Purpose::Package(_)));
    let package = package.map(|operand| operand.word.span);
    let environment = command.environments.first()?;
    let mut essence = Vec::new();
    for word in words {
        if let Some(path) = in_repository(word, environment) {
            // No word of a command has this character, so a path equals only a path.
            essence.push(format!("\0{}", moved(&path).unwrap_or(path)));
        } else if package == Some(word.span) {
            essence.push(without_release(&word.text).to_owned());
        } else if !word.is_literal() {
            // Quotes decide what an expansion does.
            essence.push(line.get(word.span.start..word.span.end)?.to_owned());
        } else if package.is_none() || !matches!(&*word.text, "-y" | "--yes") {
            essence.push(word.text.clone());
        }
    }
    Some(essence)
}

/// A command that is given its program as text, as `node -e` is.
pub(in crate::checks::power) struct InlineCode {
    pub(in crate::checks::power) code: String,
    /// The command's other words.
    pub(in crate::checks::power) around: Vec<String>,
}

impl InlineCode {
    pub(in crate::checks::power) fn of(command: &Command) -> Option<Self> {
        let simple = shell::simple_command(&command.line)?;
        let invocation = Invocation::of(&simple.words);
        let code = invocation.words_for(Purpose::Code).next()?;
        let others = simple.all_words().filter(|word| word.span != code.span);
        Some(Self {
            code: code.text.clone(),
            around: others.map(|word| word.text.clone()).collect(),
        })
    }
}

fn interprets(program: &str, script: &str) -> bool {
    let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    let extension = paths::extension(script).unwrap_or_default();
    INTERPRETERS
        .iter()
        .any(|(extensions, programs)| lists(extensions, extension) && lists(programs, program))
}

/// The path that `word` gives from one of the host's variables, or from the working directory.
/// `line` without a test at its start of whether a file that it names is there.
fn after_test(line: &str) -> &str {
    let tests = [
        ("[ ! -f ", " ] || "),
        ("[ -f ", " ] && "),
        ("[ -x ", " ] && "),
        ("test -f ", " && "),
    ];
    let split = |(opening, closing): &(&str, &str)| line.strip_prefix(opening)?.split_once(closing);
    let is_a_path = |text: &str| {
        text.contains('/') && !text.contains(['(', '`', ';', '|', '&', '<', '>', '\n'])
    };
    tests
        .iter()
        .find_map(split)
        .filter(|(tested, rest)| is_a_path(tested) && rest.split(' ').any(|word| word == *tested))
        .map_or(line, |(_, rest)| rest)
}

fn in_repository(word: &Word, environment: &Environment) -> Option<String> {
    if let Some(rest) = word
        .text
        .strip_prefix("$(git rev-parse --show-toplevel)/")
        .filter(|_| !word.is_literal())
    {
        return (!rest.contains(['$', '`'])).then(|| paths::normalise("", rest))?;
    }
    // A host fills in its variables in a server's arguments, which are quoted here.
    if word.is_literal() && !word.text.starts_with("${") {
        let is_path = word.text.contains('/')
            && !word.text.starts_with(['/', '~', '-', '@'])
            && !word.text.contains([':', '@']);
        let directory = environment.directory.as_deref().filter(|_| is_path)?;
        return paths::normalise(directory, &word.text);
    }
    environment.variables.iter().find_map(|(name, directory)| {
        let rest = after_variable(&word.text, name)?.strip_prefix('/')?;
        (!rest.contains(['$', '`'])).then(|| paths::normalise(directory, rest))?
    })
}

/// The host sets the variable, so a default after its name is never used.
fn after_variable<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let Some(braced) = text.strip_prefix("${") else {
        return text.strip_prefix('$')?.strip_prefix(name);
    };
    let rest = braced.strip_prefix(name)?;
    if !["}", ":-", "-", ":?"]
        .iter()
        .any(|operator| rest.starts_with(operator))
    {
        return None;
    }
    let mut depth = 0_usize;
    for (at, character) in rest.char_indices() {
        match character {
            '{' => depth += 1,
            '}' if depth == 0 => return Some(&rest[at + 1..]),
            '}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// An alias or an address after the `@` is another package, and stays.
fn without_release(package: &str) -> &str {
    let is_release = |text: &str| {
        text == "latest"
            || (text.starts_with(|c: char| c.is_ascii_digit())
                && text
                    .chars()
                    .all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c)))
    };
    match package.rsplit_once("==").or(package.rsplit_once('@')) {
        Some((name, release)) if is_release(release) && !name.contains(':') => name,
        _ => package,
    }
}
