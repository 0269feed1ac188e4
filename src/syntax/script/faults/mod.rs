//! Syntax errors that an interpreter would refuse a script for.
//!
//! The grammars that find things in scripts reject some sound code, and a false alarm costs more than a miss. So Python
//! has a parser of its own here, and in shell and TypeScript an error counts only if something is never closed.

mod python;
mod shell;

use tree_sitter::Node;

use super::{Language, parse};
use crate::syntax::{Source, Span, SyntaxError, limits};
use crate::text::paths;
use crate::text::phrase::code;

/// One that is `past_limit` says that the script could not be checked.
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
    if text.len() > limits::CHECKED_SCRIPT_BYTES {
        return Some(SyntaxError::limit(
            Span::point(0),
            "it is past the limit of 1 MiB",
        ));
    }
    let fault = match language {
        Language::Python => python::first(text),
        _ => by_grammar(text, language),
    }?;
    let start = text.floor_char_boundary(fault.span.start.min(text.trim_end().len()));
    let span = Span::new(start, source.line_at(start).end.max(start));
    Some(SyntaxError { span, ..fault })
}

fn by_grammar(text: &str, language: Language) -> Option<SyntaxError> {
    let Some(tree) = parse::unrepaired(format!("{text}\n"), language, parse::deadline(text)) else {
        return Some(too_deep());
    };
    let root = tree.root_node();
    if language == Language::Bash {
        return shell::first(root, text);
    }
    let errors = nodes(root, Node::has_error).filter(|it| it.is_error() || it.is_missing());
    let error = errors.min_by_key(Node::end_byte)?;
    let is_unbalanced = |(opener, closer): (&str, &str)| {
        let count = |kind: &str| tokens(root).filter(|it| it.kind().ends_with(kind)).count();
        count(opener) != count(closer)
            && text.matches(opener).count() != text.matches(closer).count()
    };
    let is_certain = language == Language::JavaScript
        || [("(", ")"), ("[", "]"), ("{", "}")]
            .into_iter()
            .any(is_unbalanced);
    is_certain.then(|| match error.is_missing() && !error.is_named() {
        true => at(error, format!("a {} is missing", code(error.kind()))),
        false => at(error, "the code from here on does not parse"),
    })
}

fn too_deep() -> SyntaxError {
    SyntaxError::limit(
        Span::point(0),
        "it is too deeply nested or too broken to parse",
    )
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

/// The words and signs that the text has.
fn tokens(root: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    nodes(root, |_| true).filter(|it| it.child_count() == 0 && !it.is_missing())
}
