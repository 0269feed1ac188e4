use std::sync::LazyLock;

use regex::Regex;

use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::Host;
use crate::hosts::common::prompt::Prompt;
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::{Span, one_or_many};
use crate::text::phrase::{code, one_line};

pub(super) const RULE: Rule = Rule::new(
    "install/positional-argument",
    Level::Warning,
    include_str!("positional_argument.md"),
    Check::Unit(check),
);

/// Each word that a user types is an argument, so this many are likely whatever the hint says.
const USUAL_ARGUMENTS: usize = 4;

/// `awk`, its options, and its program in single quotes.
static AWK: LazyLock<Regex> = LazyLock::new(|| {
    let option = r#"-[Fv] *(?:[^ \n'"]|'[^'\n]*'|"[^"\n]*")+|--?[a-z-]+"#;
    let pattern = format!(r"(?-u:\b)[gmn]?awk(?:[ \\\r\n]+(?:{option}))*[ \\\r\n]+'([^']*)'");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// The one kind of program that the host leaves alone.
static ONLY_PRINTS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[a-z]?awk +(?:-F *[^ ]+ +)?'\{ *print +(?:\$[0-9]+[ ,]*)+\}'$")
        .expect("the pattern is valid")
});

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(prompt) = unit.prompt().filter(|it| it.entry.text.contains("awk")) else {
        return;
    };
    let Some(arguments) = arguments(&prompt).filter(|_| super::is_expanded(unit, context)) else {
        return;
    };
    let source = prompt.entry;
    // An author who numbers the arguments elsewhere may mean them here too.
    let outside = AWK.replace_all(source.slice(prompt.frontmatter.body), "");
    let is_positional = outside
        .split('$')
        .skip(1)
        .any(|rest| rest.starts_with(['0', '1', '2', '3']));
    for found in AWK.captures_iter(source.slice(prompt.frontmatter.body)) {
        let program = found.get(1).map_or("", |it| it.as_str());
        let fields = fields(program);
        let Some(first) = fields
            .iter()
            .find(|it| it[1..].parse().is_ok_and(|it: usize| it < arguments))
        else {
            continue;
        };
        if ONLY_PRINTS.is_match(&found[0]) {
            continue;
        }
        let message = format!(
            "This {} takes arguments, so `claude-code` puts one of them in the place of {} before the agent sees this awk program.",
            unit.id.kind.name(),
            code(first)
        );
        let fix = fields.iter().fold(
            Fix::titled("Put the numbers in parentheses"),
            |fix, field| fix.and(Span::of(field, &source.text), format!("$({})", &field[1..])),
        );
        report
            .at(source, Span::of(first, &source.text), message)
            .subject(one_line(program))
            .help(format!(
                "Write {}, which is the same to awk.",
                code(&format!("$({})", &first[1..]))
            ))
            .data("hosts", [Host::ClaudeCode.name()])
            .fix(fix.only_if(!is_positional));
    }
}

/// How many arguments it is likely to get. `None` if nothing says that it takes any.
fn arguments(prompt: &Prompt<'_>) -> Option<usize> {
    let hints = ["argument-hint", "arguments"].map(|key| {
        prompt
            .frontmatter
            .get(key)
            .filter(|it| !it.is_null() && it.as_str() != Some(""))
    });
    let words = hints
        .iter()
        .flatten()
        .flat_map(|it| one_or_many(it))
        .map(|it| it.as_str().map_or(1, |it| it.split_whitespace().count()));
    let takes_some = hints.iter().any(Option::is_some) || prompt.entry.text.contains("$ARGUMENTS");
    takes_some.then(|| words.sum::<usize>().max(USUAL_ARGUMENTS))
}

/// Each `$` with a number that awk takes for a field. One in a string or a pattern is meant for the host.
fn fields(program: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut closer = None;
    for (at, mark) in program.match_indices(['"', '/', '$']) {
        let (before, rest) = (&program[..at], &program[at + 1..]);
        // A slash after a value divides.
        let opens = || {
            mark == "\""
                || before
                    .trim_end_matches(' ')
                    .chars()
                    .next_back()
                    .is_none_or(|c| "~(!&|,{};\n".contains(c))
        };
        match closer {
            _ if before.ends_with('\\') => {}
            Some(awaited) if awaited == mark => closer = None,
            Some(_) => {}
            None if mark != "$" => closer = opens().then_some(mark),
            None => {
                let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
                if digits > 0
                    && !rest[digits..].starts_with(|c: char| c.is_alphabetic() || c == '_')
                {
                    found.push(&program[at..=at + digits]);
                }
            }
        }
    }
    found
}
