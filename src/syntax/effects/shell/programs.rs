//! What one command does, once its words are known. A script in any language may start it.

use super::table::{Operands, Program, Role};
use crate::syntax::Span;
use crate::syntax::effects::hosts::{self, Form, after_scheme};
use crate::syntax::effects::log::Log;
use crate::syntax::effects::texts::{HOLE, Texts, UNKNOWN};
use crate::syntax::effects::{Action, read_embedded};
use crate::syntax::script::Language;
use crate::syntax::shell::{Invocation, Purpose, RunnerKind, Word, program_name};
use crate::text::phrase::lists;
use crate::text::{address, paths};

/// How many of the programs that a command's first word may name are looked up.
const MOST_PROGRAMS: usize = 8;

pub(in crate::syntax::effects) struct Launch<'a> {
    pub(in crate::syntax::effects) words: &'a [Texts],
    /// Its standard input, if that is written out.
    pub(in crate::syntax::effects) input: Option<&'a Texts>,
    pub(in crate::syntax::effects) span: Span,
}

pub(in crate::syntax::effects) fn run(log: &Log, launch: &Launch<'_>) {
    let Some((programs, arguments)) = launch.words.split_first() else {
        return;
    };
    for program in programs.iter().take(MOST_PROGRAMS) {
        if !log.spend(launch.words.iter().map(Texts::weight).sum()) {
            return;
        }
        // A variable may hold a program with its first arguments, as `python -m pip`.
        let start: Vec<_> = match program.starts_with(['/', '~', HOLE]) {
            true => vec![Texts::one(program)],
            false => program.split_whitespace().map(Texts::one).collect(),
        };
        let words = &[&start[..], arguments].concat();
        run_one(log, &Launch { words, ..*launch });
    }
}

/// A redirection from or to `paths`. Bash opens a connection for some.
pub(super) fn redirect(log: &Log, action: Action, paths: &Texts, span: Span) {
    log.note_each(action, paths, span);
    for path in paths.iter() {
        if let Some(host) = path
            .strip_prefix("/dev/tcp/")
            .or(path.strip_prefix("/dev/udp/"))
        {
            hosts::contact(log, &Texts::one(host), Form::UrlOrHost, span);
        }
    }
}

fn run_one(log: &Log, launch: &Launch<'_>) {
    let Launch { words, span, .. } = *launch;
    let numbered = words.iter().enumerate();
    let numbered: Vec<_> = numbered
        .map(|(at, word)| Word::numbered(at, word.first()))
        .collect();
    let invocation = Invocation::of(&numbered);
    let Some(program) = invocation.words.first() else {
        return;
    };
    let mut name = program_name(&program.text);
    let mut arguments = &words[program.span.start + 1..];
    for operand in &invocation.operands {
        let (text, position) = (&operand.word.text, operand.word.span.start);
        match operand.purpose {
            Purpose::Program if lists("sudo doas", paths::name(text)) => {
                log.note(Action::Elevate, paths::name(text), span);
            }
            Purpose::Package(_) => install(log, &Texts::one(text), span),
            Purpose::Module => (name, arguments) = (text.clone(), &words[position + 1..]),
            _ => {}
        }
    }
    // The interpreter of a virtual environment is often held in a variable.
    if let [option, module, rest @ ..] = arguments
        && name.contains(HOLE)
        && option.first() == "-m"
    {
        (name, arguments) = (module.first().to_owned(), rest);
    }
    read_code(log, launch, &invocation, &name);

    let name = match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') {
        "pip" => "pip",
        _ => &name,
    };
    for row in Program::named(name) {
        if let Some(call) = Call::of(row, arguments) {
            return call.tell(log, name, span);
        }
    }
}

/// Reads the code that the command hands to a shell or to an interpreter.
fn read_code(log: &Log, launch: &Launch<'_>, invocation: &Invocation<'_>, name: &str) {
    let language = match invocation.runner.map(|runner| runner.kind) {
        Some(RunnerKind::Interpreter | RunnerKind::Project) => Language::of_interpreter(name),
        Some(_) => Some(Language::Bash),
        None => None,
    };
    let Some(language) = language else { return };
    let given: Vec<_> = invocation.words_for(Purpose::Code).collect();
    let code = match &given[..] {
        [] if invocation.runs_input => launch.input.cloned().unwrap_or_default(),
        [] => return,
        [only] if only.text == launch.words[only.span.start].first() => {
            launch.words[only.span.start].clone()
        }
        _ => Texts::one(
            given
                .iter()
                .map(|it| &*it.text)
                .collect::<Vec<_>>()
                .join(" "),
        ),
    };
    for code in code.iter().filter(|code| *code != UNKNOWN) {
        read_embedded(log, code, language, launch.span);
    }
}

/// The arguments of a program of the table, sorted by what they are.
struct Call<'a> {
    row: &'static Program,
    subcommand: Vec<&'a str>,
    operands: Vec<&'a Texts>,
    values: Vec<(Role, Texts)>,
    /// The options that take no value.
    switches: Vec<&'a str>,
}

impl<'a> Call<'a> {
    /// `None` if the arguments have another subcommand than the row.
    fn of(row: &'static Program, arguments: &'a [Texts]) -> Option<Self> {
        let mut call = Self {
            row,
            subcommand: Vec::new(),
            operands: Vec::new(),
            values: Vec::new(),
            switches: Vec::new(),
        };
        let mut rest = arguments.iter();
        while let Some(word) = rest.next() {
            let written = word.first();
            if written.starts_with('-') && written != "-" {
                match option(row, written) {
                    Some((role, "")) => {
                        call.values.extend(rest.next().map(|it| (role, it.clone())))
                    }
                    Some((role, value)) => call.values.push((role, Texts::one(value))),
                    None => call.switches.push(written),
                }
            } else if let Some(wanted) = row.subcommand.get(call.subcommand.len()) {
                call.subcommand
                    .push(word.iter().find(|it| lists(wanted, it))?);
            } else if !written.is_empty() {
                call.operands.push(word);
            }
        }
        (call.subcommand.len() == row.subcommand.len()).then_some(call)
    }

    fn has(&self, switches: &str) -> bool {
        self.switches.iter().any(|switch| lists(switches, switch))
    }

    fn tell(&self, log: &Log, name: &str, span: Span) {
        if self.has("--help --version --dry-run") {
            return;
        }
        for (role, value) in &self.values {
            match role {
                Role::Address => hosts::contact(log, value, Form::UrlOrHost, span),
                Role::Source => log.note_each(Action::Read, value, span),
                Role::Target => log.note_each(Action::Write, value, span),
                Role::Data => {
                    for file in value.iter().filter_map(attached_file) {
                        log.note(Action::Read, file, span);
                    }
                }
                Role::Other => {}
            }
        }
        let each = |action, operands: &[&Texts]| {
            operands
                .iter()
                .for_each(|it| log.note_each(action, it, span));
        };
        let command = || [&[name][..], &self.subcommand].concat().join(" ");
        match self.row.operands {
            Operands::Addresses => self.contact_addresses(log, span),
            Operands::FirstHost if self.has("-l") => {}
            Operands::FirstHost => {
                if let Some(host) = self.operands.first() {
                    hosts::contact(log, host, Form::UrlOrHost, span);
                }
            }
            Operands::Urls => self.contact_urls(log, span),
            Operands::Remotes | Operands::Copied => self.copy(log, name, span),
            Operands::Read => each(Action::Read, &self.operands),
            Operands::PatternThenFiles => {
                let files = self.operands.get(1..).unwrap_or_default();
                let is_in_place = |it: &&str| it.starts_with("-i") || it.starts_with("--in-place");
                let edits = lists("sed gsed yq", name) && self.switches.iter().any(is_in_place);
                each(if edits { Action::Write } else { Action::Read }, files);
            }
            Operands::Written => each(Action::Write, &self.operands),
            Operands::Variables => each(Action::ReadVariable, &self.operands),
            Operands::Packages if self.operands.is_empty() => {
                log.note(Action::Install, &command(), span)
            }
            Operands::Packages => self.operands.iter().for_each(|it| install(log, it, span)),
            Operands::Credential => log.note(Action::AskForCredential, &command(), span),
            Operands::Setting(place) if self.has("--global") && self.operands.len() > 1 => {
                log.note(Action::Write, place, span);
            }
            Operands::Setting(_) => {}
            Operands::Handler => {
                for code in self.operands.iter().take(1).flat_map(|it| it.iter()) {
                    read_embedded(log, code, Language::Bash, span);
                }
            }
            Operands::Always(_) if self.has("-l") => {}
            Operands::Always(place) => log.note(Action::Write, place, span),
        }
    }

    fn contact_addresses(&self, log: &Log, span: Span) {
        if self
            .values
            .iter()
            .any(|(_, it)| it.first().ends_with(".sock"))
        {
            return;
        }
        // Beside a URL, a word that is not known holds options.
        let has_url = |word: &Texts| word.iter().any(|it| after_scheme(it).is_some());
        let names_one = self.operands.iter().any(|it| has_url(it));
        for operand in self
            .operands
            .iter()
            .filter(|it| !names_one || it.is_known())
        {
            let form = if names_one && !has_url(operand) {
                Form::Url
            } else {
                Form::UrlOrHost
            };
            hosts::contact(log, operand, form, span);
        }
    }

    fn contact_urls(&self, log: &Log, span: Span) {
        for (position, operand) in self.operands.iter().enumerate() {
            let is_address = position == 0 && self.subcommand == ["clone"];
            let form = if is_address {
                Form::Url
            } else {
                Form::WholeUrl
            };
            let urls = operand.map(|it| match address::split_ssh(it) {
                Some((host, _)) if after_scheme(it).is_none() && !host.contains('/') => {
                    format!("ssh://{host}")
                }
                _ => it.to_owned(),
            });
            hosts::contact(log, &urls, form, span);
        }
    }

    fn copy(&self, log: &Log, name: &str, span: Span) {
        let has_target = self.values.iter().any(|(role, _)| *role == Role::Target);
        let sources = self.operands.len().saturating_sub(usize::from(!has_target));
        for (position, operand) in self.operands.iter().enumerate() {
            for path in operand.iter() {
                let remote = path.split_once(':').filter(|(host, _)| !host.contains('/'));
                match remote.filter(|_| self.row.operands == Operands::Remotes) {
                    Some(_) => hosts::contact(log, &Texts::one(path), Form::UrlOrHost, span),
                    None if position >= sources => {
                        let written = destinations(path, &self.operands[..sources]);
                        log.spend(written.weight() + sources);
                        log.note_each(Action::Write, &written, span);
                    }
                    None if name == "ln" => {}
                    None => log.note(Action::Read, path, span),
                }
            }
        }
    }
}

/// What a copy of `sources` to `target` writes.
fn destinations(target: &str, sources: &[&Texts]) -> Texts {
    if !target.ends_with(['/', '~']) && sources.len() < 2 {
        return Texts::one(target);
    }
    let mut names = Texts::default();
    for source in sources {
        // rsync copies what is in `a/`, and not the folder.
        names.merge(source.map(|it| paths::name(it).replace('*', UNKNOWN)));
    }
    Texts::one(target).join(&names.map(|it| {
        if it == UNKNOWN {
            String::new()
        } else {
            it.to_owned()
        }
    }))
}

/// The role of an option that takes a value, and that value if it is in the same word.
fn option<'a>(row: &Program, written: &'a str) -> Option<(Role, &'a str)> {
    let (name, value) = written.split_once('=').unwrap_or((written, ""));
    if let Some(role) = row.role_of(name) {
        return Some((role, value));
    }
    // In a cluster such as `-sSo`, the first letter that takes a value ends the options.
    let letters = written
        .strip_prefix('-')
        .filter(|it| !it.starts_with('-'))?;
    letters
        .char_indices()
        .take_while(|(_, it)| it.is_ascii_alphanumeric())
        .find_map(|(at, letter)| {
            let role = row.role_of(&format!("-{letter}"))?;
            Some((role, &letters[at + 1..]))
        })
}

/// The file that curl sends for `@file`, `name=@file` or `name=<file`.
fn attached_file(data: &str) -> Option<&str> {
    let value = match data.split_once('=') {
        Some((name, value)) if !name.contains(['@', '{', ' ']) => value,
        _ => data,
    };
    value.strip_prefix(['@', '<'])?.split(';').next()
}

/// Notes each package by its name alone, so that another release of it is no news.
fn install(log: &Log, packages: &Texts, span: Span) {
    hosts::contact(log, packages, Form::WholeUrl, span);
    for package in packages
        .iter()
        .filter(|it| !it.starts_with(['.', '/', '~']))
    {
        let package = after_scheme(package).unwrap_or(package);
        let mut ends = package.match_indices(['@', '=', '<', '>', '~', '!', '[', ' ', '?', '#']);
        let end = ends
            .find(|(at, _)| *at > 0)
            .map_or(package.len(), |(at, _)| at);
        // What stands before the `@` of a URL is a user, or a password.
        let has_user = package[..end].contains(':');
        log.note(
            Action::Install,
            if has_user { UNKNOWN } else { &package[..end] },
            span,
        );
    }
}
