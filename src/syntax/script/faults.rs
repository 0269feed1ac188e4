//! Syntax errors that an interpreter would refuse a script for.
//!
//! The grammars are no interpreters. Python's takes any indentation, so that is checked here. Bash's rejects much that
//! is sound, so its verdict counts only together with a block or a quotation that is never closed.

use tree_sitter::Node;

use super::{Language, parse};
use crate::syntax::{Source, Span, SyntaxError};
use crate::text::paths;
use crate::text::phrase::code;

/// The words that open and close a block of shell.
const BLOCKS: [(&str, &str); 5] = [
    ("if", "fi"),
    ("if", "then"),
    ("do", "done"),
    ("case", "esac"),
    ("{", "}"),
];

pub(crate) fn first(source: &Source) -> Option<SyntaxError> {
    let language = Language::of(source).filter(|it| *it != Language::Rust)?;
    // Adobe's programs have a JavaScript of their own, with this extension.
    if paths::extension(&source.path) == Some("jsx") {
        return None;
    }
    let text = &source.text;
    if let Some(marker) = conflict(source) {
        return Some(SyntaxError::new(marker, "a merge conflict is left in it"));
    }
    let tree = parse::unrepaired(format!("{text}\n"), language, parse::deadline(text))?;
    let root = tree.root_node();
    let fault = match language {
        Language::Bash if root.has_error() => unclosed(root, text),
        Language::Bash => nodes(root, |_| true).find_map(|node| stray(node, text)),
        _ if root.has_error() => nodes(root, Node::has_error)
            .filter(|it| it.is_error() || it.is_missing())
            .min_by_key(Node::end_byte)
            .map(unparsed),
        Language::Python => nodes(root, |_| true).find_map(|node| python(node, text)),
        _ => None,
    }?;
    let start = text.floor_char_boundary(fault.span.start.min(text.trim_end().len()));
    let end = source.line_at(start).end.max(start);
    Some(SyntaxError::new(Span::new(start, end), fault.message))
}

/// The command that checks such a script without running it.
pub(crate) fn checker(source: &Source) -> Option<&'static str> {
    match Language::of(source)? {
        Language::Python => Some("python3 -m py_compile"),
        Language::Bash => Some("bash -n"),
        Language::JavaScript => Some("node --check"),
        _ => None,
    }
}

/// The first line of a conflict that git has marked, unless the script is about such marks.
fn conflict(source: &Source) -> Option<Span> {
    let mut lines = source.lines();
    let (span, _) = lines.find(|(_, line)| line.starts_with("<<<<<<< "))?;
    let is_whole = lines.any(|(_, line)| line == "=======")
        && lines.any(|(_, line)| line.starts_with(">>>>>>> "));
    (is_whole && !source.text.to_lowercase().contains("conflict")).then_some(span)
}

/// `root` and what lies below it, in the file's order, without what `enters` refuses.
fn nodes<'t>(root: Node<'t>, enters: impl Fn(&Node<'t>) -> bool) -> impl Iterator<Item = Node<'t>> {
    let mut cursor = root.walk();
    std::iter::successors(Some(root), move |node| {
        if enters(node) && cursor.goto_first_child() {
            return Some(cursor.node());
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return None;
            }
        }
        Some(cursor.node())
    })
}

fn at(node: Node<'_>, message: impl Into<String>) -> SyntaxError {
    SyntaxError::new(Span::point(node.start_byte()), message)
}

fn unparsed(node: Node<'_>) -> SyntaxError {
    match node.is_missing() && !node.is_named() {
        true => at(node, format!("a {} is missing", code(node.kind()))),
        false => at(node, "the code from here on does not parse"),
    }
}

fn python(node: Node<'_>, text: &str) -> Option<SyntaxError> {
    // `print >>file, x` parses in Python 3 too.
    if node.kind() == "print_statement"
        && node.named_child(0).is_some_and(|it| it.kind() != "chevron")
    {
        return Some(at(node, "`print` needs parentheses"));
    }
    if matches!(node.kind(), "expression_statement" | "return_statement") {
        return cut_short(node, text);
    }
    if !matches!(node.kind(), "module" | "block") {
        return None;
    }
    let mut cursor = node.walk();
    let statements = node.named_children(&mut cursor).filter(|it| !it.is_extra());
    let statements: Vec<_> = statements.collect();
    if statements.is_empty() && node.kind() == "block" {
        return Some(at(node, "no indented block follows the colon"));
    }
    let indent = |statement: &Node<'_>| {
        let start = statement.start_byte();
        let lead = text.get(start - statement.start_position().column..start)?;
        let is_continued = text[..start - lead.len()]
            .trim_end_matches(['\r', '\n'])
            .ends_with('\\');
        (lead.bytes().rev().all(|byte| matches!(byte, b' ' | b'\t')) && !is_continued)
            .then_some(lead)
    };
    let expected = if node.kind() == "module" {
        ""
    } else {
        indent(&statements[0])?
    };
    let odd = statements
        .into_iter()
        .find(|it| indent(it).is_some_and(|own| own != expected))?;
    Some(at(odd, "the indentation of this line matches no block"))
}

/// The grammar lets a statement that is not finished run on into the next line.
fn cut_short(statement: Node<'_>, text: &str) -> Option<SyntaxError> {
    if statement.start_position().row == statement.end_position().row {
        return None;
    }
    let is_whole = |node: &Node<'_>| node.kind() == "string" || node.child_count() == 0;
    let (mut depth, mut previous) = (0, None::<Node<'_>>);
    for token in nodes(statement, |it| !is_whole(it)).filter(|it| is_whole(it) && !it.is_extra()) {
        if let Some(previous) = previous.filter(|_| depth == 0)
            && let Some(between) = text.get(previous.end_byte()..token.start_byte())
            && between.contains('\n')
            && !between.contains('\\')
        {
            return Some(at(
                previous,
                "the statement breaks off at the end of this line",
            ));
        }
        depth += i32::from(matches!(token.kind(), "(" | "[" | "{"))
            - i32::from(matches!(token.kind(), ")" | "]" | "}"));
        previous = Some(token);
    }
    None
}

/// A word that closes nothing. The grammar takes it for a command.
fn stray(node: Node<'_>, text: &str) -> Option<SyntaxError> {
    let word = text
        .get(node.byte_range())
        .filter(|_| node.kind() == "command_name")?;
    let is_a_keyword = matches!(word, "done" | "esac" | "fi");
    is_a_keyword.then(|| at(node, format!("this {} belongs to no block", code(word))))
}

/// After an error the grammar may miss a closing word that is there, so the text has to lack one too.
fn unclosed(root: Node<'_>, text: &str) -> Option<SyntaxError> {
    let tokens: Vec<_> = nodes(root, |_| true)
        .filter(|it| it.child_count() == 0 && !it.is_missing())
        .collect();
    let lines = || {
        text.lines()
            .filter(|line| !line.trim_start().starts_with('#'))
    };
    for (opener, closer) in BLOCKS {
        let (mut open, mut opened) = (Vec::new(), 0);
        for token in &tokens {
            if token.kind() == opener {
                opened += 1;
                open.push(*token);
            } else if token.kind() == closer {
                open.pop();
            }
        }
        let statements = lines().flat_map(|line| line.split(';'));
        let first_words = statements.filter_map(|it| {
            it.split([' ', '\t', '\r', ')'])
                .find(|word| !word.is_empty())
        });
        let is_short = match closer {
            "}" => text.matches('{').count() > text.matches('}').count(),
            _ => first_words.filter(|word| *word == closer).count() < opened,
        };
        if let Some(&last) = open.last().filter(|_| is_short) {
            return Some(at(
                last,
                format!(
                    "this {} or one inside it has no {}",
                    code(opener),
                    code(closer)
                ),
            ));
        }
    }
    let has_odd_quotes = |line: &&str| {
        line.replace("\\\"", "")
            .replace("'\"'", "")
            .matches('"')
            .count()
            % 2
            == 1
    };
    let is_open = tokens.iter().filter(|it| it.kind() == "\"").count() % 2 == 1
        && lines().filter(has_odd_quotes).count() % 2 == 1;
    // A text of several lines opens on one odd line and closes on another, so the slip may be any of them.
    let line = lines().find(has_odd_quotes).filter(|_| is_open)?;
    Some(SyntaxError::new(
        Span::of(line, text),
        "a double quote here or below is never closed",
    ))
}
