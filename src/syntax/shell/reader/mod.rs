//! Text to pipelines, by way of tree-sitter's grammar of Bash.
//!
//! The grammar tells words, quotes, operators and blocks apart, but does not group them as a shell does: it hangs the
//! redirection of `a && b 2>&1 | c` on `a && b`, and pipes both into `c`. So `statements` takes the nodes in the
//! text's order and groups them anew. That also gives what can be read of a syntax error, whose nodes lie loose.

mod statements;
mod words;

use std::cell::Cell;
use std::time::Instant;

use tree_sitter::Node;

use super::command::{Command, Pipeline, Stage};
use crate::syntax::Span;
use crate::syntax::script::{Language, parse};

/// Levels of blocks, substitutions and expansions that are read.
const MOST_DEPTH: usize = 48;

/// Reads a text, and then any parts of it that are shell in their turn, all before one deadline.
pub(crate) struct Reader {
    deadline: Instant,
    is_complete: Cell<bool>,
    has_errors: Cell<bool>,
}

impl Reader {
    /// With time enough for `text`.
    pub(crate) fn for_text(text: &str) -> Self {
        Self {
            deadline: parse::deadline(text),
            is_complete: Cell::new(true),
            has_errors: Cell::new(false),
        }
    }

    pub(crate) fn read(&self, text: &str) -> Vec<Pipeline> {
        // The grammar takes some last lines for errors unless they end.
        let ended = format!("{text}\n");
        let Some(tree) = parse::unrepaired(ended, Language::Bash, self.deadline) else {
            self.is_complete.set(false);
            return Vec::new();
        };
        self.has_errors
            .update(|it| it || tree.root_node().has_error());
        let level = Level {
            reader: self,
            text,
            depth: 0,
        };
        statements::read(level, vec![tree.root_node()])
    }

    /// Whether nothing was left out for want of time, or for being nested too deeply.
    pub(crate) fn is_complete(&self) -> bool {
        self.is_complete.get()
    }

    /// Whether the grammar found an error, past which commands may have been misread.
    pub(crate) fn has_errors(&self) -> bool {
        self.has_errors.get()
    }
}

/// The command that `text` is, if it is one simple command and nothing more.
pub(crate) fn simple_command(text: &str) -> Option<Command> {
    let text = text.trim();
    let pipeline = Reader::for_text(text).read(text).into_iter().next()?;
    match pipeline.stages.into_iter().next()? {
        Stage::Command(command) if command.span == Span::new(0, text.len()) => Some(command),
        _ => None,
    }
}

/// The text that is being read, and how deep in it the reading is.
#[derive(Clone, Copy)]
struct Level<'a> {
    reader: &'a Reader,
    text: &'a str,
    depth: usize,
}

impl<'a> Level<'a> {
    fn deeper(self) -> Option<Self> {
        if self.depth == MOST_DEPTH {
            self.reader.is_complete.set(false);
            return None;
        }
        Some(Self {
            depth: self.depth + 1,
            ..self
        })
    }

    fn between(self, start: usize, end: usize) -> &'a str {
        let end = end.min(self.text.len());
        self.text.get(start..end).unwrap_or_default()
    }

    fn written(self, node: Node<'_>) -> &'a str {
        self.between(node.start_byte(), node.end_byte())
    }

    fn span(self, node: Node<'_>) -> Span {
        let end = node.end_byte().min(self.text.len());
        (node.start_byte().min(end)..end).into()
    }
}

/// The children that the text has, without those that the parser makes up to get past an error.
fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.children(&mut node.walk())
        .filter(|child| !child.is_missing())
        .collect()
}
