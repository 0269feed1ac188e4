//! The syntax errors of shell that are beyond doubt.

use tree_sitter::Node;

use super::{at, nodes, tokens};
use crate::syntax::{Span, SyntaxError};
use crate::text::phrase::code;

/// The words that open and close a block of shell.
const BLOCKS: [(&str, &str); 5] = [
    ("if", "fi"),
    ("if", "then"),
    ("do", "done"),
    ("case", "esac"),
    ("{", "}"),
];

pub(super) fn first(root: Node<'_>, text: &str) -> Option<SyntaxError> {
    let fault = match root.has_error() {
        true => unclosed(root, text).or_else(|| lone_apostrophe(root, text)),
        false => nodes(root, |_| true).find_map(|node| stray(node, text)),
    }?;
    // A shell reads no further than an `exit`, and some scripts keep data after it.
    let is_an_exit = |line: &str| matches!(line, "exit" | "exit 0" | "exit $?");
    let before = text.get(..fault.span.start)?;
    (!before.lines().any(is_an_exit)).then_some(fault)
}

/// The last single quote of the text, if the first error is that it opens a string.
fn lone_apostrophe(root: Node<'_>, text: &str) -> Option<SyntaxError> {
    let last = text.rfind('\'')?;
    let holder = root.descendant_for_byte_range(last, last + 1)?;
    let error = nodes(root, Node::has_error).find(Node::is_error)?;
    let is_in_a_word = text[..last].ends_with(char::is_alphabetic)
        && text[last + 1..].starts_with(char::is_alphabetic);
    let is_first = holder.is_error() && !text[error.start_byte().min(last)..last].contains('\n');
    (is_in_a_word && is_first)
        .then(|| SyntaxError::new(Span::point(last), "this single quote is never closed"))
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
    let tokens: Vec<_> = tokens(root).collect();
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
            it.split([' ', '\t', '\r', ')', '&'])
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
