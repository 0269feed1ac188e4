//! YAML 1.2 to a [`Node`] tree, with aliases expanded within a bound.

mod dialect;

use granit_parser::{ErrorKind, Event, Parser, ScalarStyle, ScanError, Tag};
use rustc_hash::FxHashMap;

pub(crate) use self::dialect::{Dialect, is_uncontested};
use super::{Field, Node, Source, Span, SyntaxError, Value, limits};

/// Every document of the file.
pub(crate) fn parse(source: &Source) -> Result<Vec<Node>, SyntaxError> {
    let content = source.content();
    parse_text(source.slice(content), content.start)
}

/// Every document of `text`, which starts at `offset` of its file.
pub(crate) fn parse_text(text: &str, offset: usize) -> Result<Vec<Node>, SyntaxError> {
    let mut builder = Builder::default();
    builder.read(text, offset).map_err(|stop| stop.error)?;
    Ok(builder.documents)
}

/// `text` as a quoted scalar, with as few of its characters changed as YAML allows.
pub(crate) fn quoted(text: &str) -> String {
    if !text.contains(['"', '\\']) {
        format!("\"{text}\"")
    } else if !text.contains('\'') {
        format!("'{text}'")
    } else {
        format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
    }
}

fn syntax_error(error: &ScanError, text: &str, offset: usize) -> SyntaxError {
    let start = text.floor_char_boundary(error.marker().byte_offset().unwrap_or_default());
    let line = text[start..].lines().next().unwrap_or_default();
    let span = Span::new(start, start + line.len()).shifted(offset);
    match error.kind() {
        ErrorKind::RecursionLimitExceeded => SyntaxError::too_deep(span),
        _ => SyntaxError::new(span, error.info()),
    }
}

/// A finished node, with what it would cost to copy.
#[derive(Clone)]
struct Built {
    node: Node,
    bytes: usize,
    height: usize,
}

/// A list or map whose end has not come yet. A map's keys and values alternate in `children`.
struct Open {
    is_map: bool,
    start: Span,
    anchor: usize,
    children: Vec<Built>,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    anchors: FxHashMap<usize, Built>,
    copied_bytes: usize,
    documents: Vec<Node>,
    /// Whether `<<` is a key like any other.
    ignores_merges: bool,
    /// The first value with a tag of the author's own.
    unknown_tag: Option<Span>,
}

/// Why a text was not read to its end.
struct Stop {
    error: SyntaxError,
    /// Set if it was the parser that stopped.
    kind: Option<ErrorKind>,
}

impl Builder {
    fn read(&mut self, text: &str, offset: usize) -> Result<(), Stop> {
        for step in Parser::new_from_str(text) {
            let (event, span) = step.map_err(|error| Stop {
                error: syntax_error(&error, text, offset),
                kind: Some(error.kind().clone()),
            })?;
            let span = Span::from(span.byte_range().unwrap_or_default()).shifted(offset);
            let is_own = |tag: &Tag| tag.is_custom() && tag.original() != "!";
            if event.tag().is_some_and(is_own) {
                self.unknown_tag.get_or_insert(span);
            }
            self.take(event, span)
                .map_err(|error| Stop { error, kind: None })?;
        }
        Ok(())
    }

    fn take(&mut self, event: Event<'_>, span: Span) -> Result<(), SyntaxError> {
        match event {
            Event::Scalar {
                value,
                style,
                anchor_id,
                tag,
                ..
            } => {
                let bytes = size_of::<Field>() + value.len();
                let value = match style {
                    ScalarStyle::Plain { .. } if tag.is_none() => plain(&value),
                    _ => Value::String(value.into()),
                };
                self.add(
                    Built {
                        node: Node { span, value },
                        bytes,
                        height: 0,
                    },
                    anchor_id,
                )
            }
            Event::Alias { anchor_id, .. } => {
                let mut built = self.anchors.get(&anchor_id).cloned().ok_or_else(|| {
                    SyntaxError::limit(
                        span,
                        "an alias contains itself, so it expands without limit",
                    )
                })?;
                self.charge(built.bytes, span)?;
                built.node.span = span;
                self.add(built, 0)
            }
            Event::SequenceStart { anchor_id, .. } => self.begin(false, anchor_id, span),
            Event::MappingStart { anchor_id, .. } => self.begin(true, anchor_id, span),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(span),
            _ => Ok(()),
        }
    }

    fn begin(&mut self, is_map: bool, anchor: usize, start: Span) -> Result<(), SyntaxError> {
        if self.open.len() == limits::NESTING {
            return Err(SyntaxError::too_deep(start));
        }
        self.open.push(Open {
            is_map,
            start,
            anchor,
            children: Vec::new(),
        });
        Ok(())
    }

    fn end(&mut self, closer: Span) -> Result<(), SyntaxError> {
        let Some(Open {
            is_map,
            start,
            anchor,
            children,
        }) = self.open.pop()
        else {
            return Ok(());
        };
        let bytes = size_of::<Field>() + children.iter().map(|child| child.bytes).sum::<usize>();
        let height = 1 + children.iter().map(|child| child.height).max().unwrap_or(0);
        // A block collection has no closing bracket: its end event stands at whatever comes next.
        let last_child = children.last().filter(|_| closer.start == closer.end);
        let span = Span::new(
            start.start,
            last_child.map_or(closer.end, |child| child.node.span.end),
        );
        let nodes = children.into_iter().map(|child| child.node);
        let value = if is_map {
            Value::Map(fields(nodes, self.ignores_merges))
        } else {
            Value::List(nodes.collect())
        };
        self.add(
            Built {
                node: Node { span, value },
                bytes,
                height,
            },
            anchor,
        )
    }

    fn add(&mut self, built: Built, anchor: usize) -> Result<(), SyntaxError> {
        if self.open.len() + built.height > limits::NESTING {
            return Err(SyntaxError::too_deep(built.node.span));
        }
        if anchor != 0 {
            self.charge(built.bytes, built.node.span)?;
            self.anchors.insert(anchor, built.clone());
        }
        match self.open.last_mut() {
            Some(parent) => parent.children.push(built),
            None => self.documents.push(built.node),
        }
        Ok(())
    }

    fn charge(&mut self, bytes: usize, span: Span) -> Result<(), SyntaxError> {
        self.copied_bytes += bytes;
        if self.copied_bytes > limits::ALIAS_BYTES {
            let mib = limits::ALIAS_BYTES as u64 / limits::MIB;
            return Err(SyntaxError::limit(
                span,
                format!("its aliases expand past the limit of {mib} MiB"),
            ));
        }
        Ok(())
    }
}

/// Pairs keys with values. The maps under a `<<` key lend the fields that this one lacks.
fn fields(mut nodes: impl Iterator<Item = Node>, ignores_merges: bool) -> Vec<Field> {
    let (mut fields, mut merged) = (Vec::new(), Vec::new());
    while let (Some(key), Some(value)) = (nodes.next(), nodes.next()) {
        match key.as_text() {
            Some("<<") if !ignores_merges && (value.is_map() || !value.items().is_empty()) => {
                let maps = std::iter::once(&value).chain(value.items());
                merged.extend(maps.flat_map(Node::fields).cloned());
            }
            name => fields.push(Field {
                key: name.unwrap_or_default().into(),
                key_span: key.span,
                value,
            }),
        }
    }
    if !merged.is_empty() {
        let mut seen: rustc_hash::FxHashSet<_> =
            fields.iter().map(|field| field.key.clone()).collect();
        for field in merged {
            if seen.insert(field.key.clone()) {
                fields.push(field);
            }
        }
    }
    fields
}

/// An unquoted scalar, by YAML's core schema.
fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" => Value::Bool(true),
        "false" | "False" | "FALSE" => Value::Bool(false),
        _ if is_number(text) => Value::Number(text.into()),
        _ => Value::String(text.into()),
    }
}

fn is_number(text: &str) -> bool {
    let in_base = |prefix, radix| {
        text.strip_prefix(prefix)
            .is_some_and(|rest: &str| !rest.is_empty() && rest.chars().all(|c| c.is_digit(radix)))
    };
    let starts_numeric = text
        .trim_start_matches(['+', '-'])
        .starts_with(|c: char| c.is_ascii_digit() || c == '.');
    starts_numeric && (text.parse::<f64>().is_ok() || in_base("0x", 16) || in_base("0o", 8))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn one(text: &str) -> Node {
        parse_text(text, 0).unwrap().remove(0)
    }

    #[test]
    fn spans_cover_values_as_they_are_written() {
        let text = "é: \"x\" # c\nb: [1, 2] # d\nc:\n  - y\n\n# note\nd: plain text  \ne:\n";
        let node = one(text);
        let written = |key| &text[node.get(key).unwrap().span.range()];
        assert_eq!(
            [written("é"), written("b"), written("c"), written("d")],
            ["\"x\"", "[1, 2]", "- y", "plain text"]
        );
        assert!(node.get("e").unwrap().is_null());
    }

    #[test]
    fn a_merge_key_lends_only_missing_fields() {
        let node = one("base: &b {x: 1, y: 2}\nuse:\n  <<: *b\n  x: 3\n");
        assert_eq!(
            (
                node.at(&["use", "x"]).unwrap().as_text(),
                node.get("use").unwrap().text("y")
            ),
            (Some("3"), Some("2"))
        );
    }

    #[test]
    fn alias_bombs_and_deep_nesting_are_refused_as_limits() {
        let mut bomb = "a0: &a0 [x, x, x, x]\n".to_owned();
        for level in 1..30 {
            bomb += &format!(
                "a{level}: &a{level} [{}]\n",
                format!("*a{}, ", level - 1).repeat(9)
            );
        }
        for text in [
            bomb,
            "[".repeat(129) + &"]".repeat(129),
            "[".repeat(100_000),
            "&a [*a]".into(),
        ] {
            assert!(parse_text(&text, 0).unwrap_err().past_limit);
        }
    }

    #[test]
    fn quoting_gives_back_the_same_text() {
        for text in ["a: b", "say \"x\": y", r#"it's "x\n""#] {
            assert_eq!(one(&quoted(text)).as_str(), Some(text));
        }
    }
}
