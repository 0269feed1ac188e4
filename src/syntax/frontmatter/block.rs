//! Frontmatter as one program reads it: where that program ends it, and what it rewrites before parsing.

use std::sync::Arc;

use crate::syntax::yaml::Dialect;
use crate::syntax::{BOM, Node, Source, Span, SyntaxError, Value};

const DASHES: &str = "---";

/// Which lines a program takes for the two ends of frontmatter.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Delimiters {
    pub(crate) skips_byte_order_mark: bool,
    pub(crate) opening: Opening,
    pub(crate) closing: Closing,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Opening {
    /// `---` and nothing else.
    Exact,
    /// White space may follow.
    Padded,
    /// White space may stand on either side.
    Trimmed,
    /// The name of the language may follow.
    Labelled,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Closing {
    /// The next `---`, even inside a line.
    Anywhere,
    /// A line that is `---`, with white space on either side.
    Trimmed,
    /// A line that is `---`, with white space after it.
    Padded,
    /// The same, but not the line right below the opening one.
    PaddedAfterALine,
    /// A line that starts with `---`, but not the one right below the opening one.
    PrefixAfterALine,
    /// A line that starts with `---`, or else the end of the file.
    PrefixOrEnd,
}

/// The parts of a file that has frontmatter.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) inside: Span,
    pub(crate) body: Span,
}

impl Delimiters {
    pub(crate) fn find(self, text: &str) -> Option<Extent> {
        let content = match text.strip_prefix(BOM) {
            Some(rest) if self.skips_byte_order_mark => rest,
            _ => text,
        };
        let (first, rest) = content.split_once('\n')?;
        let is_opening = match self.opening {
            Opening::Exact => first.strip_suffix('\r').unwrap_or(first) == DASHES,
            Opening::Padded => first.trim_end() == DASHES,
            Opening::Trimmed => first.trim() == DASHES,
            Opening::Labelled => matches!(first.strip_prefix(DASHES)?.trim(), "" | "yaml" | "yml"),
        };
        if !is_opening {
            return None;
        }
        let start = Span::of(rest, text).start;
        let end = start + self.closing.find(rest)?;
        let after_dashes = text[end..].trim_start().strip_prefix(DASHES);
        let body = Span::of(after_dashes.unwrap_or(&text[text.len()..]), text);
        Some(Extent {
            inside: Span::new(start, end),
            body,
        })
    }
}

impl Closing {
    fn find(self, rest: &str) -> Option<usize> {
        let line_where = |skipped, is_closing: fn(&str) -> bool| {
            let line = rest.lines().skip(skipped).find(|line| is_closing(line))?;
            Some(Span::of(line, rest).start)
        };
        let is_padded = |line: &str| line.trim_end() == DASHES;
        let is_prefixed = |line: &str| line.starts_with(DASHES);
        match self {
            Self::Anywhere => rest.find(DASHES),
            Self::Trimmed => line_where(0, |line| line.trim() == DASHES),
            Self::Padded => line_where(0, is_padded),
            Self::PaddedAfterALine => line_where(1, is_padded),
            Self::PrefixAfterALine => line_where(1, is_prefixed),
            Self::PrefixOrEnd => line_where(0, is_prefixed).or(Some(rest.len())),
        }
    }
}

/// Text to put in the place of a part of a block.
pub(crate) type Edit = (Span, String);

pub(crate) type Parsed = Result<Arc<Node>, SyntaxError>;

/// The text between two delimiters.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Block<'a> {
    pub(crate) source: &'a Source,
    pub(crate) inside: Span,
    /// Its tree, if that is known and the same in every dialect.
    pub(crate) uncontested: Option<&'a Arc<Node>>,
}

impl<'a> Block<'a> {
    pub(crate) fn new(source: &'a Source, inside: Span) -> Self {
        Self {
            source,
            inside,
            uncontested: None,
        }
    }

    pub(crate) fn lines(self) -> std::str::Lines<'a> {
        self.source.slice(self.inside).lines()
    }

    /// Where `part`, a slice of one of its lines, lies in the file.
    pub(crate) fn span_of(self, part: &str) -> Span {
        Span::of(part, &self.source.text)
    }

    pub(crate) fn parse(self, dialect: Dialect) -> Parsed {
        match self.uncontested {
            Some(node) => Ok(Arc::clone(node)),
            None => self.parse_edited(dialect, &[]),
        }
    }

    /// Its tree after `edits`, which are in order. The spans are still those of the file.
    pub(crate) fn parse_edited(self, dialect: Dialect, edits: &[Edit]) -> Parsed {
        let origins = Origins::new(self.inside, edits);
        match dialect.parse(&self.source.edited(self.inside, edits)) {
            Ok(mut node) => {
                origins.restore(&mut node);
                Ok(Arc::new(node))
            }
            Err(error) => Err(SyntaxError {
                span: origins.of(error.span),
                ..error
            }),
        }
    }

    /// Its tree as it stands, or else after the edits that `repair` gives. An error is that of the first attempt.
    pub(crate) fn parse_or_repair(self, dialect: Dialect, repair: fn(Self) -> Vec<Edit>) -> Parsed {
        self.parse(dialect)
            .or_else(|error| self.parse_edited(dialect, &repair(self)).map_err(|_| error))
    }

    /// The edit that makes `value` a string of exactly its characters.
    pub(crate) fn quoting(self, value: &str) -> Edit {
        (
            self.span_of(value),
            format!("'{}'", value.replace('\'', "''")),
        )
    }
}

/// Leads from a place in an edited block back to the file.
struct Origins {
    start: usize,
    /// Each edit's span in the edited text, and in the file.
    edits: Vec<(Span, Span)>,
}

impl Origins {
    fn new(inside: Span, edits: &[Edit]) -> Self {
        let (mut read, mut written) = (inside.start, 0);
        let mut pairs = Vec::new();
        for (span, text) in edits {
            let start = written + (span.start - read);
            (read, written) = (span.end, start + text.len());
            pairs.push((Span::new(start, written), *span));
        }
        Self {
            start: inside.start,
            edits: pairs,
        }
    }

    /// A span that starts or ends inside an edit takes in all of it.
    fn of(&self, span: Span) -> Span {
        let origin = |at: usize, is_end: bool| {
            let begun = self.edits.partition_point(|(new, _)| new.start <= at);
            match self.edits[..begun].last() {
                None => self.start + at,
                Some((new, old)) if at >= new.end => old.end + (at - new.end),
                Some((new, old)) if is_end && at > new.start => old.end,
                Some((_, old)) => old.start,
            }
        };
        Span::new(origin(span.start, false), origin(span.end, true))
    }

    fn restore(&self, node: &mut Node) {
        node.span = self.of(node.span);
        match &mut node.value {
            Value::List(items) => items.iter_mut().for_each(|item| self.restore(item)),
            Value::Map(fields) => {
                for field in fields {
                    field.key_span = self.of(field.key_span);
                    self.restore(&mut field.value);
                }
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_spans_of_a_repaired_block_are_those_of_the_file() {
        let source = Source::new("a", "---\na: it's: é\nb: [x, y]\n---\n");
        let block = Block::new(&source, Span::new(4, source.text.len() - 4));
        let value = &block.lines().next().unwrap()["a: ".len()..];
        let node = block
            .parse_edited(Dialect::BUN, &[block.quoting(value)])
            .unwrap();
        let written = |node: &Node| source.slice(node.span).to_owned();
        assert_eq!(node.text("a"), Some("it's: é"));
        assert_eq!(written(node.get("a").unwrap()), "it's: é");
        assert_eq!(written(&node.get("b").unwrap().items()[1]), "y");
    }
}
