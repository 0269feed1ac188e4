//! The nodes of a word to a [`Word`]: quotes and escapes go, and expansions become its parts.

use tree_sitter::Node;

use super::{Level, children, statements};
use crate::syntax::Span;
use crate::syntax::shell::word::{Part, Substitution, Variable, Word};

pub(super) fn is_word(node: Node<'_>) -> bool {
    is_expansion(node)
        || matches!(
            node.kind(),
            "word"
                | "number"
                | "concatenation"
                | "string"
                | "translated_string"
                | "raw_string"
                | "ansi_c_string"
                | "brace_expression"
                | "variable_name"
                | "test_operator"
                | "regex"
                | "extglob_pattern"
                | "$"
                | "=="
                | "=~"
        )
}

fn is_expansion(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "simple_expansion"
            | "expansion"
            | "command_substitution"
            | "process_substitution"
            | "arithmetic_expansion"
    )
}

pub(super) fn read(level: Level<'_>, node: Node<'_>) -> Word {
    let mut word = Word {
        span: level.span(node),
        ..Word::default()
    };
    append(level, node, &mut word);
    word
}

pub(super) fn append(level: Level<'_>, node: Node<'_>, word: &mut Word) {
    let span = level.span(node);
    let written = level.written(node);
    word.span.end = span.end;
    match node.kind() {
        "concatenation" | "array" => {
            let Some(level) = level.deeper() else { return };
            for child in children(node) {
                append(level, child, word);
            }
        }
        "translated_string" => {
            if let Some(string) = node.named_child(0) {
                append(level, string, word);
            }
        }
        "string" => {
            let quoted = written.trim_start();
            let inner = quoted.strip_prefix('"').unwrap_or(quoted);
            let inner = inner.strip_suffix('"').unwrap_or(inner);
            append_quoted(level, node, inner, word);
        }
        "heredoc_body" => append_quoted(level, node, written, word),
        "raw_string" => word.push_text(written.trim_matches('\'')),
        "ansi_c_string" => {
            let inner = level.between(span.start + 2, span.end.saturating_sub(1));
            word.push_escaped(inner, |c| "'\"\\".contains(c));
        }
        "``" => {}
        _ if is_expansion(node) => append_expansion(level, node, word),
        // The grammar cuts `$a/$b.c` after the second `$`, and takes the name for plain text.
        _ if level.between(0, span.start).ends_with('$') && word.text.ends_with('$') => {
            let rest = written.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            word.push_variable_name(&written[..written.len() - rest.len()]);
            append_unquoted(rest, word);
        }
        _ => append_unquoted(written, word),
    }
}

fn append_unquoted(written: &str, word: &mut Word) {
    // Any other backslash may be a separator of Windows.
    word.push_escaped(written, |c| !c.is_alphanumeric() && c != '.' && c != '_');
}

/// Adds `inner`, the text between double quotes. The grammar gives no node to some of the space in it.
fn append_quoted(level: Level<'_>, node: Node<'_>, inner: &str, word: &mut Word) {
    if inner.is_empty() {
        return;
    }
    let escapes = |c| "$`\"\\".contains(c);
    let inner = Span::of(inner, level.text);
    let mut done = inner.start;
    for child in children(node) {
        if is_expansion(child) {
            let span = expansion_span(level, child);
            word.push_escaped(level.between(done, span.start), escapes);
            append_expansion(level, child, word);
            if let Some(Part::Variable(variable)) = word.parts.last_mut() {
                variable.is_quoted = true;
            }
            done = span.end;
        }
    }
    word.push_escaped(level.between(done, inner.end), escapes);
}

/// In quotes, the node of an expansion takes in the space before it.
fn expansion_span(level: Level<'_>, node: Node<'_>) -> Span {
    let end = level.span(node).end;
    Span::new(end - level.written(node).trim_start().len(), end)
}

fn append_expansion(level: Level<'_>, node: Node<'_>, word: &mut Word) {
    let span = expansion_span(level, node);
    let written = level.between(span.start, span.end);
    let part = match (level.deeper(), node.kind()) {
        (Some(level), "simple_expansion" | "expansion") => variable(level, node),
        (Some(level), "command_substitution" | "process_substitution") => {
            Part::Substitution(Substitution {
                is_process: node.kind() == "process_substitution",
                body: statements::read(level, children(node)),
            })
        }
        _ => Part::Unknown,
    };
    word.push_expansion(part, written);
}

fn variable(level: Level<'_>, node: Node<'_>) -> Part {
    let children = children(node);
    let [_, name, rest @ ..] = &children[..] else {
        return Part::Unknown;
    };
    // `${#name}` and `${!name}` start with an operator.
    if !name.is_named() {
        return Part::Unknown;
    }
    let mut variable = Variable {
        name: level.written(*name).trim_end_matches("[0]").to_owned(),
        operator: String::new(),
        operand: Word::default(),
        is_quoted: false,
    };
    if let [operator, operand @ .., _] = rest {
        variable.operator = level.written(*operator).to_owned();
        for &child in operand {
            append(level, child, &mut variable.operand);
        }
    }
    Part::Variable(variable)
}
