//! How Codex reads a `SKILL.md`.
//!
//! It reads three keys into typed fields, and minds nothing in the others but their syntax. If that fails, it quotes
//! the values that look like prose, at any depth, and tries once more.

use rustc_hash::FxHashSet;

use crate::hosts::Host::Codex;
use crate::hosts::common::verdict::{Cost, Flaw, Judgement, Reader};
use crate::syntax::frontmatter::{Block, Closing, Delimiters, Edit, Opening, Parsed};
use crate::syntax::yaml::Dialect;
use crate::syntax::{Node, SyntaxError};
use crate::text::phrase::{code, one_line};

const MOST_NAME_CHARS: usize = 64;
const KEYS: [&str; 3] = ["name", "description", "metadata"];

const DELIMITERS: Delimiters = Delimiters {
    skips_byte_order_mark: false,
    opening: Opening::Trimmed,
    closing: Closing::Trimmed,
};

const DIALECT: Dialect = Dialect {
    repeated_keys: true,
    ..Dialect::LIBYAML
};

pub(super) const SKILL: Reader = Reader {
    stray_byte: Cost::Dropped,
    ..Reader::new(Codex, DELIMITERS, parse, judge)
};

fn parse(block: Block<'_>) -> Parsed {
    let is_typed = |parsed: &Parsed| parsed.as_ref().is_ok_and(|fields| has_its_types(fields));
    let mut parsed = block.parse(DIALECT);
    if !is_typed(&parsed) {
        let repaired = block.parse_edited(DIALECT, &repair(block));
        if is_typed(&repaired) {
            parsed = repaired;
        }
    }
    let fields = parsed?;
    let mut seen = FxHashSet::default();
    let mut read = fields.fields().iter().filter(|it| KEYS.contains(&&*it.key));
    match read.find(|field| !seen.insert(&field.key)) {
        Some(field) => Err(SyntaxError::new(
            field.key_span,
            format!("the key {} is repeated", code(&field.key)),
        )),
        None => Ok(fields),
    }
}

fn is_scalar(node: &Node) -> bool {
    node.is_null() || node.as_text().is_some()
}

fn is_metadata(node: &Node) -> bool {
    node.is_null() || (node.is_map() && node.get("short-description").is_none_or(is_scalar))
}

fn has_its_types(fields: &Node) -> bool {
    let fits = |key, fits: fn(&Node) -> bool| fields.get(key).is_none_or(fits);
    fits("name", is_scalar) && fits("description", is_scalar) && fits("metadata", is_metadata)
}

fn repair(block: Block<'_>) -> Vec<Edit> {
    let mut edits = Vec::new();
    // The indentation of the key whose block of text is being passed over.
    let mut text_below = None;
    for line in block.lines() {
        let indent = line.len() - line.trim_start_matches(' ').len();
        if text_below.is_some_and(|key| indent > key || line.trim().is_empty()) {
            continue;
        }
        let value = value_of(line).unwrap_or_default();
        text_below = value.starts_with(['|', '>']).then_some(indent);
        if is_prose(value) {
            edits.push(block.quoting(value));
        }
    }
    edits
}

/// What follows a line's first colon and a space, up to any comment.
fn value_of(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    if key.trim().is_empty() || !rest.starts_with(char::is_whitespace) {
        return None;
    }
    let mut hashes = rest.match_indices('#').map(|(at, _)| &rest[..at]);
    let before_comment = hashes.find(|before| before.ends_with(char::is_whitespace));
    Some(before_comment.unwrap_or(rest).trim())
}

fn is_prose(value: &str) -> bool {
    if value.starts_with(['"', '\'', '|', '>']) {
        return false;
    }
    let mut after_colons = value.split(':').skip(1);
    after_colons.any(|after| after.starts_with(char::is_whitespace))
        || (value.starts_with(['[', '{', '@', '`']) && Dialect::LIBYAML.parse(value).is_err())
}

fn judge(skill: &mut Judgement<'_>) {
    let text = |key| {
        skill
            .fields
            .text(key)
            .map(one_line)
            .filter(|it| !it.is_empty())
    };
    (skill.name, skill.description) = (text("name"), text("description"));
    let is_too_long = |name: &String| name.chars().count() > MOST_NAME_CHARS;
    if !skill.fields.get("name").is_none_or(is_scalar) || skill.name.iter().any(is_too_long) {
        skill.refuse("name", Flaw::InvalidName);
    }
    if skill.description.is_none() {
        skill.refuse("description", Flaw::MissingDescription);
    }
    let wanted = match skill.fields.get("metadata") {
        Some(metadata) if metadata.is_map() => "a map whose `short-description` is text",
        _ => "a map",
    };
    skill.require("metadata", wanted, is_metadata);
}
