//! The YAML block at the top of a skill, an agent or a command.
//!
//! It is read as the author meant it, with a record of each way in which it strays. One slip then gives one
//! finding, and hides no other. A host may read it in another way, for which `block` has the parts.

mod block;
mod near_miss;
mod unquoted;

use std::sync::Arc;

pub(crate) use self::block::{Block, Closing, Delimiters, Edit, Extent, Opening, Parsed};
pub(crate) use self::unquoted::{Offence, Unquoted, is_remark};
use super::{Field, Node, Source, Span, SyntaxError, Value, yaml};
use crate::text::phrase::code;

/// Keys that tell frontmatter from the text between two horizontal rules.
const TELLING_KEYS: [&str; 6] = [
    "name",
    "description",
    "tools",
    "allowed-tools",
    "argument-hint",
    "model",
];

const RESTRICTING_KEYS: [&str; 5] = [
    "disable-model-invocation",
    "disallowed-tools",
    "disallowedTools",
    "permissionMode",
    "user-invocable",
];

#[derive(Debug, Clone, Default)]
pub(crate) struct Frontmatter {
    /// The whole of the line that is meant as the first `---`.
    pub(crate) opening: Option<Span>,
    pub(crate) closing: Option<Span>,
    /// The lines between the two.
    pub(crate) inside: Option<Span>,
    /// What stands above the opening line. To a host, such a file has no frontmatter.
    pub(crate) preamble: Option<Span>,
    /// A map; `None` if there is no closed block, or [`Frontmatter::error`] is set.
    pub(crate) fields: Option<Arc<Node>>,
    /// Values that are YAML only once they are quoted. `fields` holds their text.
    pub(crate) unquoted: Vec<Unquoted>,
    pub(crate) error: Option<SyntaxError>,
    /// Where a space after a key's colon would cure [`Frontmatter::error`].
    pub(crate) missing_spaces: Vec<Span>,
    /// The Markdown below the block, or the whole file.
    pub(crate) body: Span,
    /// Whether every YAML library gets `fields` from the block.
    is_uncontested: bool,
}

impl Frontmatter {
    /// The fields of a block that stands where a host looks for it.
    pub(crate) fn loaded(&self) -> Option<&Node> {
        if self.preamble.is_some() {
            None
        } else {
            self.fields.as_deref()
        }
    }

    /// Where a finding about a missing field stands: the opening line, or else the first.
    pub(crate) fn top(&self, source: &Source) -> Span {
        self.opening
            .unwrap_or_else(|| Span::new(source.content().start, source.line(1).end))
    }

    /// The fields, if every YAML library gets them from the block.
    pub(crate) fn uncontested(&self) -> Option<&Arc<Node>> {
        self.fields.as_ref().filter(|_| self.is_uncontested)
    }

    /// Whether `found` is the same block, but for white space at its end.
    pub(crate) fn is_inside(&self, source: &Source, found: Span) -> bool {
        let length = |span| source.slice(span).trim_end().len();
        self.inside
            .is_some_and(|inside| inside.start == found.start && length(inside) == length(found))
    }

    /// The white space that follows the opening `---` of a closed block.
    pub(crate) fn padding(&self, source: &Source) -> Option<Span> {
        let opening = source.slice(self.opening.filter(|_| self.closing.is_some())?);
        let rest = opening.strip_prefix("---")?;
        (!rest.is_empty() && rest.trim().is_empty()).then(|| Span::of(rest, &source.text))
    }

    /// The first of its two lines that is only nearly `---`.
    pub(crate) fn odd_delimiter(&self, source: &Source) -> Option<Span> {
        let mut lines = self.opening.into_iter().chain(self.closing);
        lines.find(|&line| !is_delimiter(source.slice(line)))
    }

    pub(crate) fn parse(source: &Source) -> Self {
        let exact = Self::between(source, is_delimiter);
        if exact.fields.is_some() {
            return exact;
        }
        let near = Self::between(source, is_nearly_a_delimiter);
        let is_telling = TELLING_KEYS.iter().any(|key| near.field(key).is_some());
        // Beside a block that is closed as it should be, a row of dashes is one of its lines.
        let leaves_out_a_key = exact
            .inside
            .zip(near.closing)
            .is_some_and(|(inside, closing)| {
                let rest = Span::new(closing.end.min(inside.end), inside.end);
                let mut keys = source.slice(rest).lines().filter_map(key_of);
                near.opening == exact.opening && keys.any(|key| TELLING_KEYS.contains(&key))
            });
        if is_telling && !leaves_out_a_key {
            near
        } else {
            exact
        }
    }

    fn between(source: &Source, is_delimiter: fn(&str) -> bool) -> Self {
        let content = source.content();
        let absent = Self {
            body: content,
            ..Self::default()
        };
        let mut lines = source.lines();
        let Some((opening, _)) = lines.find(|(_, line)| is_delimiter(line)) else {
            return absent;
        };
        let closing = lines
            .find(|(_, line)| is_delimiter(line))
            .map(|(span, _)| span);
        let preamble =
            (content.start < opening.start).then(|| Span::new(content.start, opening.start));
        let inside = Span::new(
            next_line(source, opening),
            closing.map_or(content.end, |span| span.start),
        );
        if preamble.is_some_and(|above| {
            closing.is_none() || !is_misplaced_block(source.slice(above), source.slice(inside))
        }) {
            return absent;
        }
        let Some(closing) = closing else {
            return Self {
                opening: Some(opening),
                ..absent
            };
        };
        let body = Span::new(next_line(source, closing), content.end);
        let mut block = Self {
            opening: Some(opening),
            closing: Some(closing),
            inside: Some(inside),
            preamble,
            body,
            ..absent
        };
        match parse_map(source.slice(inside), inside.start) {
            Ok(fields) => {
                block.is_uncontested =
                    yaml::is_uncontested(&source.text, source.slice(inside), &fields);
                block.fields = Some(Arc::new(fields));
            }
            Err(error) => match unquoted::recover(source, inside).filter(|_| !error.past_limit) {
                Some((fields, unquoted)) => {
                    (block.fields, block.unquoted) = (Some(Arc::new(fields)), unquoted)
                }
                None if runs_into_the_body(source.slice(inside)) => {
                    return Self {
                        opening: Some(opening),
                        body: content,
                        ..Self::default()
                    };
                }
                None => {
                    (block.error, block.missing_spaces) =
                        (Some(error), missing_spaces(source, inside))
                }
            },
        }
        block
    }

    pub(crate) fn field(&self, key: &str) -> Option<&Field> {
        self.fields.as_ref()?.field(key)
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Node> {
        self.fields.as_ref()?.get(key)
    }
}

fn is_delimiter(line: &str) -> bool {
    line.trim_end_matches([' ', '\t']) == "---"
}

/// `----`, an indented `---`, or one with a word after it.
fn is_nearly_a_delimiter(line: &str) -> bool {
    line.starts_with("---") && !line.contains('\r') || line.trim() == "---"
}

fn next_line(source: &Source, line: Span) -> usize {
    source.text[line.end..]
        .find('\n')
        .map_or(source.text.len(), |newline| line.end + newline + 1)
}

/// Whether `inside` is frontmatter that `above` has pushed down, and not an example or a section.
fn is_misplaced_block(above: &str, inside: &str) -> bool {
    let is_fence =
        |line: &str| line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
    let mut keys = inside
        .lines()
        .filter(|line| !line.trim().is_empty() && !line.starts_with('#'))
        .map(key_of)
        .peekable();
    !above.lines().any(is_fence)
        && keys.peek().is_some_and(Option::is_some)
        && keys.flatten().any(|key| TELLING_KEYS.contains(&key))
}

/// Whether the closing line was forgotten, so that the block ends at a horizontal rule of the body.
fn runs_into_the_body(inside: &str) -> bool {
    let heading = ["\n\n# ", "\n\r\n# "]
        .iter()
        .find_map(|mark| inside.find(mark));
    heading.is_some_and(|at| {
        parse_map(&inside[..at], 0).is_ok()
            && !inside[at..]
                .lines()
                .filter_map(key_of)
                .any(|key| TELLING_KEYS.contains(&key))
    })
}

/// What stands between a known key's colon and its value in place of a space, if spaces there make the block YAML.
fn missing_spaces(source: &Source, inside: Span) -> Vec<Span> {
    let cramped = source
        .slice(inside)
        .lines()
        .filter(|line| key_of(line).is_none())
        .filter_map(|line| {
            let (_, rest) = line
                .split_once(':')
                .filter(|(key, _)| TELLING_KEYS.contains(key) || RESTRICTING_KEYS.contains(key))?;
            Some((
                Span::of(&rest[..rest.len() - rest.trim_start().len()], &source.text),
                " ",
            ))
        });
    let edits: Vec<_> = cramped.collect();
    let cures = !edits.is_empty() && parse_map(&source.edited(inside, &edits), 0).is_ok();
    edits
        .into_iter()
        .filter(|_| cures)
        .map(|(span, _)| span)
        .collect()
}

/// The key of a line that starts with `key:`.
fn key_of(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    let is_word = !key.is_empty()
        && key
            .chars()
            .all(|c| c.is_alphanumeric() || "_-.".contains(c));
    (is_word && (rest.is_empty() || rest.starts_with([' ', '\t']))).then_some(key)
}

fn parse_map(text: &str, offset: usize) -> Result<Node, SyntaxError> {
    let empty = Node {
        span: Span::point(offset),
        value: Value::Map(Vec::new()),
    };
    let node = yaml::parse_text(text, offset)?
        .into_iter()
        .next()
        .filter(|node| !node.is_null())
        .unwrap_or(empty);
    if !node.is_map() {
        return Err(SyntaxError::new(
            node.span,
            format!("it is {}, not `key: value` lines", node.kind()),
        ));
    }
    match node.repeated_key() {
        Some(field) => Err(SyntaxError::new(
            field.key_span,
            format!("the key {} is repeated", code(&field.key)),
        )),
        None => Ok(node),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Frontmatter {
        Frontmatter::parse(&Source::new("a", text))
    }

    #[test]
    fn sections_between_rules_and_fenced_examples_are_not_frontmatter() {
        for text in [
            "# T\n\n---\nSome text\n---\n",
            "```\n---\nname: a\n---\n```\n",
            "# T\n---\nNote: x\n---\n",
        ] {
            assert_eq!(parse(text).opening, None, "{text}");
        }
        assert!(parse("\n---\nname: a\n---\n").preamble.is_some());
    }

    #[test]
    fn an_unquoted_value_is_read_as_it_was_meant() {
        let block = parse("---\r\ndescription: Use when: é\r\n  or #2\r\nname: a\r\n---\r\n");
        assert_eq!(
            block.get("description").unwrap().as_str(),
            Some("Use when: é or #2")
        );
        assert_eq!(
            (block.unquoted.len(), block.get("name").unwrap().as_str()),
            (1, Some("a"))
        );
    }

    #[test]
    fn an_indented_key_and_an_open_list_are_not_mistaken_for_unquoted_text() {
        for yaml in [
            "name: a\n  description: b",
            "tools: [a, b\nname: a",
            "name: a\nname: b",
        ] {
            assert!(
                parse(&format!("---\n{yaml}\n---\n")).error.is_some(),
                "{yaml}"
            );
        }
    }
}
