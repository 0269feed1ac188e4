//! The parts of a Markdown file that a rendered page hides, and those that it shows as commands.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::covers;
use crate::syntax::{BOM, Span, markdown};
use crate::text::phrase::one_line;

pub(super) const COMMENT: &str = "<!--";
const COMMENT_END: &str = "-->";

const SHELLS: [&str; 12] = [
    "",
    "!",
    "sh",
    "bash",
    "zsh",
    "fish",
    "shell",
    "console",
    "powershell",
    "pwsh",
    "bat",
    "cmd",
];

/// Whatever looks like an HTML comment, in code too. Every real comment lies inside one of these.
pub(crate) fn possible_comments(text: &str) -> Vec<Span> {
    comments_where(text, |_| true)
}

/// The HTML comments outside code. One that is never closed runs to the end.
pub(crate) fn comments(text: &str) -> Vec<Span> {
    let html = spans(text, |event| {
        matches!(event, Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_))
    });
    comments_where(text, |at| covers(&html, at))
}

/// The code spans, and the fenced blocks of a shell or of no language.
pub(crate) fn commands(text: &str) -> Vec<Span> {
    spans(text, |event| match event {
        Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
            SHELLS.contains(&info.split(' ').next().unwrap_or_default())
        }
        other => matches!(other, Event::Code(_)),
    })
}

fn spans(text: &str, is_wanted: impl Fn(&Event<'_>) -> bool) -> Vec<Span> {
    let content = markdown::readable(text.trim_start_matches(BOM));
    let events = Parser::new_ext(&content, Options::ENABLE_TABLES).into_offset_iter();
    let wanted = events.filter(|(event, _)| is_wanted(event));
    wanted
        .map(|(_, range)| Span::from(range).shifted(text.len() - content.len()))
        .collect()
}

fn comments_where(text: &str, opens: impl Fn(usize) -> bool) -> Vec<Span> {
    let mut found: Vec<Span> = Vec::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), COMMENT) {
        if found.last().is_none_or(|last| last.end <= at) && opens(at) {
            let end = text[at..]
                .find(COMMENT_END)
                .map_or(text.len(), |end| at + end + COMMENT_END.len());
            found.push(Span::new(at, end));
        }
    }
    found
}

/// What `comment` says, with single spaces between its words.
pub(crate) fn comment_text(comment: &str) -> String {
    let inner = comment
        .trim_start_matches(COMMENT)
        .trim_end_matches(COMMENT_END);
    one_line(inner)
}
