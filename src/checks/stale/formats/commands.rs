//! The commands that a page shows, in code spans and in blocks of shell.
//!
//! Such text is not quite shell. Prompts and placeholders are blanked first, which moves no offset, and each line is
//! read alone, so that a stray quote in a transcript spoils no other.

use crate::checks::stale::page::{Code, Page};
use crate::syntax::Span;
use crate::syntax::shell::{Reader, Word, all_pipelines};
use crate::text::phrase::lists;

const SHELLS: &str = "! bash console fish powershell pwsh sh shell shell-session terminal text zsh";
/// How far a command may run on through quotes and backslashes.
const COMMAND_BYTES: usize = 4096;

pub(crate) struct Shown {
    /// Their spans are in the page.
    pub(crate) words: Vec<Word>,
    pub(crate) follows_a_cd: bool,
}

/// The commands on the lines for which `is_wanted` holds.
pub(crate) fn shown(page: &Page<'_>, is_wanted: impl Fn(&str) -> bool) -> Vec<Shown> {
    let is_shell = |code: &Code<'_>| {
        code.language
            .is_none_or(|it| it.is_empty() || lists(SHELLS, it))
    };
    let mut found = Vec::new();
    for code in page.code().filter(is_shell) {
        let mut follows_a_cd = false;
        for line in whole_lines(page.source.slice(code.span)) {
            let is_cd = |word| matches!(word, "cd" | "pushd");
            follows_a_cd |= line.split([' ', '(', ';', '&']).any(is_cd);
            if !is_wanted(line) {
                continue;
            }
            let (start, text) = (Span::of(line, &page.source.text).start, as_shell(line));
            let pipelines = Reader::for_text(&text).read(&text);
            for command in all_pipelines(&pipelines)
                .into_iter()
                .flat_map(|it| it.commands())
            {
                let mut words = command.words.clone();
                for word in &mut words {
                    word.span = word.span.shifted(start);
                }
                found.push(Shown {
                    words,
                    follows_a_cd,
                });
            }
        }
    }
    found
}

/// Each line, with those that a backslash or an open double quote joins to it.
fn whole_lines(text: &str) -> Vec<&str> {
    let mut lines = Vec::new();
    let (mut start, mut end, mut is_quoted) = (0, 0, false);
    for line in text.split_inclusive('\n') {
        end += line.len();
        is_quoted ^= line.matches('"').count() % 2 == 1;
        let goes_on = is_quoted || line.trim_end().ends_with('\\');
        if goes_on && end - start <= COMMAND_BYTES && end < text.len() {
            continue;
        }
        lines.extend((end - start <= COMMAND_BYTES).then(|| &text[start..end]));
        (start, is_quoted) = (end, false);
    }
    lines
}

/// `line` without its prompt, the brackets of `[--optional]`, and the angles of `<placeholder>`.
fn as_shell(line: &str) -> String {
    let mut text = line
        .replace("\\\r\n", " \\\n")
        .replace(['[', ']', '\r'], " ");
    let indent = text.len() - text.trim_start().len();
    if text[indent..].starts_with("$ ") || text[indent..].starts_with("> ") {
        text.replace_range(indent..=indent, " ");
    }
    let mut from = 0;
    while let Some(open) = text[from..].find('<').map(|at| from + at) {
        let inside = text[open + 1..]
            .split(['<', '>', '\n'])
            .next()
            .unwrap_or_default();
        let close = open + 1 + inside.len();
        let is_tight = !inside.starts_with([' ', '(']) && !inside.ends_with(' ');
        if is_tight && text[close..].starts_with('>') {
            // It stays a placeholder, in a form that a shell takes for one word.
            let name = inside.replace(
                |c: char| c.is_ascii() && !c.is_alphanumeric() && c != '-',
                "_",
            );
            text.replace_range(open..=close, &format!("{{{name}}}"));
        }
        from = close;
    }
    text
}
