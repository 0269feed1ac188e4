//! The worst that a permission rule's pattern lets through.
//!
//! The pattern is read as a command in which `*` stands for any text, spaces included. Wrappers, paths and the
//! options before a subcommand are looked past, and what is left is held against the table of grave commands.

use super::grave::{self, Harm, Row};
use super::remote::Remote;
use crate::checks::power::sensitive;
use crate::model::grant::covers_text;
use crate::syntax::shell::{self, Invocation, Purpose, Reader, Runner, RunnerKind, Word};
use crate::text::paths;
use crate::text::phrase::{code, lists};

/// A grave command that a pattern matches.
#[derive(Debug, Clone)]
pub(in crate::checks::power) struct Hazard {
    harm: Harm,
    command: String,
}

impl Hazard {
    fn new(harm: Harm, command: &str) -> Self {
        Self {
            harm,
            command: command.trim_end().to_owned(),
        }
    }

    /// Completes "it allows …".
    pub(in crate::checks::power) fn words(&self) -> String {
        format!("{}, which {}", code(&self.command), self.harm.words())
    }
}

/// Whether a wildcard stands where a program does, or right after one that runs its arguments.
pub(in crate::checks::power) fn is_any_command(pattern: &str) -> bool {
    const SYSTEM_PROGRAMS: [&str; 5] = ["*", "/*", "/bin/*", "/usr/*", "/usr/bin/*"];
    if SYSTEM_PROGRAMS.iter().any(|it| pattern.starts_with(it)) {
        return true;
    }
    let Some(prefix) = pattern.trim_end_matches(['"', '\'']).strip_suffix('*') else {
        return false;
    };
    let prefix = prefix.trim_end_matches([' ', '*']);
    // A quotation mark that opens the wildcard's word is no part of what stands before it.
    let opened = [" \"", " '"].iter().find_map(|it| prefix.strip_suffix(it));
    let prefix = opened.unwrap_or(prefix);
    let mut words = prefix.split(' ').skip_while(|word| word.contains('='));
    let Some(program) = words.next() else {
        // Only variables are set before the wildcard.
        return pattern.ends_with(" *");
    };
    if Runner::find(program, words.next().unwrap_or_default()).is_none() {
        return false;
    }
    let Some(command) = shell::simple_command(&format!("{prefix} *")) else {
        return false;
    };
    let invocation = Invocation::of(&command.words);
    let Some(runner) = invocation.runner else {
        // The wildcard is itself the program, or else an argument of one that runs nothing.
        return invocation.words.len() == 1;
    };
    let mut arguments = invocation.words_for(Purpose::Argument);
    if runner.kind == RunnerKind::Indirect {
        return arguments.all(|word| word.text.starts_with(['-', '*']));
    }
    let continues_code = invocation.words_for(Purpose::Code).count() > 1;
    !continues_code && !arguments.any(|word| word.text == "*")
}

/// Whether it matches one simple command, which is not handed code or another program to run.
pub(in crate::checks::power) fn is_exact(pattern: &str) -> bool {
    let Some(command) = shell::simple_command(pattern).filter(|_| !pattern.contains('*')) else {
        return false;
    };
    let next = command.arguments().first().map_or("", |word| &word.text);
    command.words.iter().all(Word::is_literal) && Runner::find(command.name(), next).is_none()
}

pub(in crate::checks::power) fn hazard(pattern: &str) -> Option<Hazard> {
    in_text(pattern, 0)
}

fn in_text(text: &str, depth: usize) -> Option<Hazard> {
    let pipelines = Reader::for_text(text).read(text);
    let pipelines = shell::all_pipelines(&pipelines);
    let mut commands = pipelines.iter().flat_map(|pipeline| pipeline.commands());
    commands.find_map(|command| in_command(&command.words, depth))
}

fn in_command(words: &[Word], depth: usize) -> Option<Hazard> {
    let invocation = Invocation::of(words);
    let started = texts(invocation.words);
    let module = invocation.words_for(Purpose::Module).next();
    let from_module =
        module.and_then(|module| started.iter().position(|word| *word == module.text));
    let in_code = || {
        let code = invocation.shell_code()?;
        (depth < shell::MOST_NESTED_SHELLS).then(|| in_text(&code, depth + 1))?
    };
    // A runner has subcommands of its own, as `bun publish` shows.
    of_program(&started[from_module.unwrap_or(0)..])
        .or_else(|| of_program(&texts(words)))
        .or_else(in_code)
        .or_else(|| elsewhere(&started, depth))
        .or_else(|| of_files(&texts(words)))
}

/// What a command has a container or another machine run.
fn elsewhere(words: &[&str], depth: usize) -> Option<Hazard> {
    let Remote { launcher, command } = Remote::of(words)?;
    let command = command.join(" ");
    if launcher.iter().any(|word| word.ends_with('*')) || is_any_command(&command) {
        let launcher = launcher.join(" ").replace('*', "…");
        return Some(Hazard::new(Harm::Runs, &launcher));
    }
    (depth < shell::MOST_NESTED_SHELLS).then(|| in_text(&command, depth + 1))?
}

/// A command that names a file of credentials.
fn of_files(words: &[&str]) -> Option<Hazard> {
    let (program, arguments) = words.split_first()?;
    // These read no file's content.
    if matches!(
        *program,
        "ls" | "stat" | "test" | "[" | "du" | "mkdir" | "touch"
    ) {
        return None;
    }
    // Their first operand is an expression, such as `.key` or `process.env`.
    let takes_expression = matches!(*program, "jq" | "yq" | "grep" | "rg");
    let expression = arguments
        .iter()
        .position(|word| takes_expression && !word.starts_with('-'));
    let mut files = arguments.iter().skip(expression.map_or(0, |at| at + 1));
    let secret = files.find(|word| sensitive::is_credential_file(word))?;
    Some(Hazard::new(
        Harm::Credentials,
        &format!("{program} {secret}"),
    ))
}

fn texts(words: &[Word]) -> Vec<&str> {
    words.iter().map(|word| &*word.text).collect()
}

fn of_program(words: &[&str]) -> Option<Hazard> {
    let (&path, arguments) = words.split_first()?;
    if arguments.iter().any(|word| is_rehearsal(word)) || (path == "git" && spares_work(arguments))
    {
        return None;
    }
    let name = paths::name(path).to_ascii_lowercase();
    let name = name.trim_end_matches(".exe").split('@').next()?;
    // A wildcard below a folder stands for the scripts there. Elsewhere it runs on into the arguments.
    let is_open = name.ends_with('*') && name != "*";
    let arguments = if is_open { &["*"] } else { arguments };
    let among = |programs: &'static str| {
        let is_meant =
            |program: &&str| covers_text(program, name) || (is_open && covers_text(name, program));
        programs.split(' ').find(is_meant)
    };

    if is_open
        && let Some(runner) = Runner::names(Runner::interprets).find(|it| covers_text(name, it))
    {
        return Some(Hazard::new(Harm::Runs, runner));
    }
    if let Some(program) = among(grave::ADMINISTRATORS) {
        return Some(Hazard::new(Harm::Administers, program));
    }
    if let Some(program) =
        among(grave::REMOVERS).filter(|_| arguments.iter().any(|word| is_wide_target(word)))
    {
        return Some(Hazard::new(Harm::Destroys, program));
    }
    if let Some(program) = among(grave::SENDERS).filter(|_| is_any_address(arguments)) {
        return Some(Hazard::new(Harm::Sends, program));
    }
    if matches!(name, "env" | "printenv")
        && arguments.iter().all(|word| sensitive::is_secret_name(word))
    {
        return Some(Hazard::new(Harm::Credentials, name));
    }
    let of_row = |row: &Row| {
        let program = among(row.programs)?;
        let form = row
            .forms
            .split(", ")
            .find_map(|form| matched(row, form, arguments))?;
        Some(Hazard::new(row.harm, &format!("{program} {form}")))
    };
    grave::ROWS
        .iter()
        .find_map(of_row)
        .or_else(|| of_verb(name, arguments))
}

fn is_rehearsal(word: &str) -> bool {
    matches!(
        word,
        "--help"
            | "-help"
            | "--version"
            | "--dry-run"
            | "--dryrun"
            | "--dry-run=client"
            | "--dry-run=server"
    )
}

/// Whether git's arguments make a rehearsal of a grave subcommand, or confine it to the index.
fn spares_work(arguments: &[&str]) -> bool {
    let has_letter = |letter: char| {
        let mut clusters = arguments.iter().filter_map(|word| word.strip_prefix('-'));
        clusters.any(|cluster| !cluster.starts_with('-') && cluster.contains(letter))
    };
    match arguments.first() {
        Some(&("clean" | "push")) => has_letter('n'),
        Some(&"restore") => {
            (arguments.contains(&"--staged") || has_letter('S'))
                && !arguments.contains(&"--worktree")
                && !has_letter('W')
        }
        _ => false,
    }
}

/// Whether removing it may take the project, or something outside it.
fn is_wide_target(word: &str) -> bool {
    let path = word.trim_start_matches("./").trim_end_matches('/');
    if word.starts_with('-') {
        return word.ends_with('*');
    }
    let is_elsewhere = word.starts_with(['/', '~'])
        || word.starts_with("$HOME")
        || sensitive::leaves_the_project(word);
    matches!(path.trim_end_matches(['*', '/']), "" | "." | ".git")
        || (is_elsewhere && !sensitive::is_temporary(word))
}

/// Whether the wildcard may stand for the address, because no word names a host.
fn is_any_address(arguments: &[&str]) -> bool {
    let names_host = |word: &&str| {
        let address = word.split_once("://").map_or(*word, |(_, rest)| rest);
        let host = address.split(['/', ':']).next().unwrap_or_default();
        let is_address =
            word.contains("://") || word.starts_with("localhost") || word.starts_with("127.");
        is_address && !host.trim_matches('*').is_empty()
    };
    arguments.iter().any(|word| word.ends_with('*')) && !arguments.iter().any(names_host)
}

/// `make deploy`, `npm run deploy:prod`, `./deploy.sh` and their like.
fn of_verb(name: &str, arguments: &[&str]) -> Option<Hazard> {
    const TAKE_ANY_WORD: &str = "echo grep rg ls cat cd mkdir find test man which dotnet";
    if lists(TAKE_ANY_WORD, name) {
        return None;
    }
    let operand = arguments
        .iter()
        .find(|word| !word.starts_with('-') && **word != "run");
    let harm_of = |word: &str| {
        let stem = paths::name(word).split([':', '.', '*']).next()?;
        let verb = grave::VERBS.iter().find(|(verb, _)| *verb == stem)?;
        Some(verb.1)
    };
    if let Some(harm) = harm_of(name) {
        return Some(Hazard::new(harm, name));
    }
    Some(Hazard::new(
        harm_of(operand?)?,
        &format!("{name} {}", operand?),
    ))
}

/// The words of `form` that `arguments` can stand for, if they can stand for all.
fn matched(row: &Row, form: &str, arguments: &[&str]) -> Option<String> {
    let mut shown = Vec::new();
    let mut rest = arguments;
    let mut is_open = false;
    for expected in form.split_whitespace() {
        let mut choices = expected.split('|');
        if expected.starts_with('-') {
            let is_written = |choice: &&str| {
                arguments
                    .iter()
                    .any(|word| word.trim_end_matches('*') == *choice)
            };
            shown.push(choices.find(is_written)?);
            continue;
        }
        let operand = if is_open {
            "*"
        } else {
            next_operand(&mut rest, expected)?
        };
        is_open = operand.ends_with('*');
        let is_wildcard =
            |choice: &str| row.is_covered_by_wildcards && covers_text(operand, choice);
        shown.push(match expected {
            "*" => (operand == "*").then_some("…")?,
            "?" if grave::ENDING_VERBS
                .split(' ')
                .any(|verb| operand.split(['-', '*']).next() == Some(verb)) =>
            {
                return None;
            }
            "?" if is_open => "…",
            "?" => operand,
            _ => choices.find(|choice| covers_text(choice, operand) || is_wildcard(choice))?,
        });
    }
    Some(shown.join(" "))
}

/// Takes the next operand from `rest`, past options and their values.
fn next_operand<'a>(rest: &mut &[&'a str], expected: &str) -> Option<&'a str> {
    let is_expected =
        |word: &str| expected != "*" && expected.split('|').any(|choice| covers_text(choice, word));
    loop {
        let (&word, after) = rest.split_first()?;
        *rest = after;
        if !word.starts_with(['-', '+']) {
            return Some(word);
        }
        let takes_value = lists(grave::VALUE_OPTIONS, word);
        match after {
            // A last wildcard stands for the value and for all that follows it.
            [] if word.ends_with('*') => return Some("*"),
            [value] if takes_value && value.ends_with('*') => return Some("*"),
            [value, ..] if is_expected(value) => {}
            // An option that is not listed shows that it has a value by the subcommand after that.
            [_, next, ..] if takes_value || is_expected(next) => *rest = &after[1..],
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wildcard_is_any_command_where_a_runner_would_run_it() {
        let any = "sh *,bash -c *,python3*,python -m *,npx -y *,uv *,uv run *,uv run python *,bun *,pnpm dlx *,\
            sudo *,timeout *,timeout 5 *,docker *,docker run --rm *,ssh *,eval *,source *";
        for pattern in any.split(',') {
            assert!(is_any_command(pattern), "{pattern}");
        }
        let limited = "python a.py *,python -m pytest *,npx eslint *,uv pip *,bun test *,docker ps *,npm *,\
            command -v *,sudo apt *,bash -n *,git *,node";
        for pattern in limited.split(',') {
            assert!(!is_any_command(pattern), "{pattern}");
        }
    }
}
