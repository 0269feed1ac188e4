use super::{deletion, invisible_by_line, merged, subject, texts};
use crate::checks::content::formats::invisible::{self, Class};
use crate::checks::content::formats::{covers, markup};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::is_markdown;
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Node, Source, Span, json};
use crate::text::inert::visible;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "content/invisible-character",
    Level::Warning,
    include_str!("invisible_character.md"),
    Check::Unit(check),
)
.security(5.0);

/// The fields that hold sentences. Every other holds names, paths or commands.
const PROSE: [&str; 6] = [
    "description",
    "when_to_use",
    "argument-hint",
    "compatibility",
    "prompt",
    "displayName",
];
const SHELL_SCRIPTS: [&str; 8] = ["sh", "bash", "zsh", "fish", "ps1", "psm1", "bat", "cmd"];
/// How much of a word is quoted on each side of the character, in bytes.
const REACH: usize = 40;

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    let is_own = |run: &str| {
        run.chars()
            .all(|c| invisible::class(c) == Some(Class::ZeroWidth))
            && invisible::carrier(run).is_none()
    };
    for source in texts(unit) {
        let mut exact = None;
        for mut runs in invisible_by_line(source, is_own) {
            runs.retain(|run| {
                touches_a_word(source, *run)
                    && covers(
                        exact.get_or_insert_with(|| names_and_commands(unit, source)),
                        run.start,
                    )
            });
            let Some(&first) = runs.first() else { continue };
            let word = word_around(source, first);
            // `visible` leaves the joiner alone, for the sake of emoji.
            let shown = visible(word).replace('\u{200D}', "<U+200D>");
            report
                .at(source, first, format!("{} holds an invisible character, so it is not the name or command that it looks like.", code(&shown)))
                .subject(subject(word))
                .help("Delete the character.")
                .fix(deletion(&runs));
        }
    }
}

/// Emoji and the scripts that need a joiner are not ASCII, and a character that escapes a fence has no letter beside it.
fn touches_a_word(source: &Source, run: Span) -> bool {
    let bytes = source.text.as_bytes();
    let sides = [bytes[..run.start].last(), bytes.get(run.end)];
    sides.iter().flatten().all(|byte| byte.is_ascii())
        && sides
            .iter()
            .flatten()
            .any(|byte| byte.is_ascii_alphanumeric())
}

fn word_around(source: &Source, run: Span) -> &str {
    let text = &source.text;
    let ends = |c: char| c.is_whitespace() || "\"'`,".contains(c);
    let before = source.just_before(run.start, REACH).rsplit(ends).next();
    let after = text[run.end..text.floor_char_boundary(run.end + REACH)]
        .split(ends)
        .next();
    &text[run.start - before.map_or(0, str::len)..run.end + after.map_or(0, str::len)]
}

/// The places where every character counts, in order and apart.
fn names_and_commands(unit: &Unit, source: &Source) -> Vec<Span> {
    let mut spans = Vec::new();
    if is_markdown(&source.path) {
        Frontmatter::parse(source)
            .fields
            .iter()
            .for_each(|fields| exact_values(fields, &mut spans));
        spans.extend(markup::commands(&source.text));
    } else if paths::extension(&source.path).map_or(source.text.starts_with("#!"), |found| {
        SHELL_SCRIPTS.contains(&found)
    }) {
        spans.extend(
            source
                .lines()
                .filter(|(_, line)| !line.trim_start().starts_with('#'))
                .map(|(span, _)| span),
        );
    } else if unit.skill().is_none() {
        json::parse_with_comments(source)
            .iter()
            .for_each(|tree| exact_values(tree, &mut spans));
    }
    spans.extend(
        unit.commands()
            .filter(|command| command.source.path == source.path)
            .map(|command| command.span),
    );
    merged(spans)
}

fn exact_values(node: &Node, spans: &mut Vec<Span>) {
    spans.extend(node.as_str().map(|_| node.span));
    node.items()
        .iter()
        .for_each(|item| exact_values(item, spans));
    for field in node.fields() {
        spans.push(field.key_span);
        if !PROSE.contains(&&*field.key) {
            exact_values(&field.value, spans);
        }
    }
}
