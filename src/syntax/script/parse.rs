//! Text to a syntax tree, in bounded time and past syntax errors.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use ast_grep_core::AstGrep;
use ast_grep_core::tree_sitter::{LanguageExt, StrDoc};
use ast_grep_language::SupportLang;
use tree_sitter::{ParseOptions, ParseState, Parser};

use super::Language;
use crate::syntax::{Span, limits, nesting};

pub(super) type Tree = AstGrep<StrDoc<SupportLang>>;

/// Error recovery is quadratic on some junk. Real code needs a small fraction of this time.
const TIME: Duration = Duration::from_secs(2);
const TIME_PER_MIB: Duration = Duration::from_secs(4);
/// Further parses spent on getting past the syntax errors of one file.
const REPAIRS: usize = 8;

/// `None` if the parser runs out of time, or the brackets never end.
///
/// An unclosed bracket or quote swallows the code after it. So a line that looks like the cause is
/// blanked, which moves no offset, and stays blank if the statement then parses.
pub(super) fn tree(text: &str, language: Language) -> Option<Tree> {
    if nesting::runaway(text).is_some() {
        return None;
    }
    let deadline = deadline(text);
    // The grammars do not take a lone carriage return for a line end.
    let text = if text.contains('\n') {
        text.to_owned()
    } else {
        text.replace('\r', "\n")
    };
    let mut best = parse(text, language, deadline)?;
    let mut suspects = suspect_lines(&best);
    for _ in 0..REPAIRS {
        let Some(line) = suspects.pop() else { break };
        let mut blanked = best.src.clone();
        blanked.replace_range(line.clone(), &" ".repeat(line.len()));
        let Some(repaired) = parse(blanked, language, deadline) else {
            break;
        };
        if broken_statement(&repaired)
            .is_none_or(|next| next.start > line.end && is_sound_after(&repaired, &line))
        {
            best = repaired;
            suspects = suspect_lines(&best);
        }
    }
    Some(AstGrep::doc(best))
}

/// When to give up on a parse of `text` that starts now.
pub(crate) fn deadline(text: &str) -> Instant {
    Instant::now() + TIME + TIME_PER_MIB.mul_f64(text.len() as f64 / limits::MIB as f64)
}

/// Like [`tree`], but no line is blanked, for a reader that makes what it can of the errors itself.
pub(crate) fn unrepaired(
    text: String,
    language: Language,
    deadline: Instant,
) -> Option<tree_sitter::Tree> {
    if nesting::runaway(&text).is_some() {
        return None;
    }
    Some(parse(text, language, deadline)?.tree)
}

fn parse(src: String, language: Language, deadline: Instant) -> Option<StrDoc<SupportLang>> {
    let lang = language.grammar();
    let mut parser = Parser::new();
    parser.set_language(&lang.get_ts_language()).ok()?;
    let mut in_time = |_: &ParseState| {
        if Instant::now() < deadline {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut in_time);
    let mut read = |at: usize, _| src.as_bytes().get(at..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut read, None, Some(options))?;
    Some(StrDoc { src, lang, tree })
}

/// The first top-level statement that holds an error and runs on past its first line.
fn broken_statement(doc: &StrDoc<SupportLang>) -> Option<Range<usize>> {
    let root = doc.tree.root_node();
    if root.is_error() || !root.has_error() {
        return root.is_error().then(|| root.byte_range());
    }
    let runs_on = |node: &tree_sitter::Node| node.end_position().row > node.start_position().row;
    root.children(&mut root.walk())
        .find(|node| node.has_error() && runs_on(node))
        .map(|node| node.byte_range())
}

/// Whether what follows `line` parses, rather than the error having only moved down a line.
fn is_sound_after(doc: &StrDoc<SupportLang>, line: &Range<usize>) -> bool {
    let root = doc.tree.root_node();
    !root.is_error()
        && root
            .first_child_for_byte(line.end)
            .is_some_and(|next| !next.has_error())
}

/// The lines of the first broken statement that may have broken it, the likeliest last.
fn suspect_lines(doc: &StrDoc<SupportLang>) -> Vec<Range<usize>> {
    let Some(broken) = broken_statement(doc) else {
        return Vec::new();
    };
    let start = doc.src.as_bytes()[..broken.start]
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(0, |at| at + 1);
    let lines = doc.src[start..]
        .lines()
        .map(|line| (Span::of(line, &doc.src).range(), line));
    let (mut unclosed, mut odd_quotes, mut first) = (Vec::new(), Vec::new(), None);
    // Without the line that opens a here-document, its text would read as commands.
    for (range, line) in lines
        .take_while(|(range, _)| range.start < broken.end)
        .filter(|(_, line)| !line.contains("<<"))
    {
        first.get_or_insert(range.clone());
        for byte in line.bytes() {
            match byte {
                b'(' | b'[' | b'{' => unclosed.push(range.clone()),
                b')' | b']' | b'}' => drop(unclosed.pop()),
                _ => {}
            }
        }
        if !line.trim_start().starts_with(['#', '/'])
            && ['"', '\'']
                .iter()
                .any(|&quote| line.matches(quote).count() % 2 == 1)
        {
            odd_quotes.push(range);
        }
    }
    let mut suspects: Vec<_> = unclosed
        .into_iter()
        .rev()
        .take(3)
        .chain(odd_quotes.into_iter().take(3))
        .chain(first)
        .collect();
    // Failing those, the statement's whole indented block, if the error runs on past it.
    let mut unindented = doc.src[start..]
        .lines()
        .skip(1)
        .filter(|line| line.starts_with(|c: char| !c.is_whitespace()));
    let block = unindented
        .next()
        .map(|line| start..Span::of(line, &doc.src).start - 1);
    suspects.extend(block.filter(|block| {
        block.end + 2 < broken.end && !doc.src[block.clone()].contains(['<', '{'])
    }));
    suspects.dedup();
    suspects.reverse();
    suspects
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parse_ends_at_its_deadline() {
        let text = "print(1)\n".repeat(2_000);
        let parsed = |deadline| unrepaired(text.clone(), Language::Python, deadline).is_some();
        assert!(parsed(deadline(&text)));
        assert!(!parsed(Instant::now()));
    }
}
