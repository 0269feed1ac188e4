//! How OpenCode reads a `SKILL.md`.
//!
//! If the block is not YAML, it turns each outermost value that has a colon into a block of text, and tries once more.

use crate::hosts::Host::Opencode;
use crate::hosts::common::verdict::{Cost, Flaw, Judgement, Reader};
use crate::syntax::frontmatter::{Block, Closing, Delimiters, Edit, Opening, Parsed};
use crate::syntax::yaml::Dialect;

pub(super) const DELIMITERS: Delimiters = Delimiters {
    skips_byte_order_mark: true,
    opening: Opening::Labelled,
    closing: Closing::PrefixOrEnd,
};

pub(super) const SKILL: Reader = Reader::new(Opencode, DELIMITERS, parse, judge);

pub(super) fn parse(block: Block<'_>) -> Parsed {
    let with = |edit: fn(Block<'_>, &str) -> Option<Edit>| {
        let edits: Vec<_> = block.lines().filter_map(|line| edit(block, line)).collect();
        block.parse_edited(Dialect::JS_YAML, &edits)
    };
    block.parse(Dialect::JS_YAML).or_else(|error| {
        // The repair looks for the block by itself, and takes no byte-order mark or padding.
        let is_repaired = ["---\n", "---\r\n"]
            .iter()
            .any(|opening| block.source.text.starts_with(opening));
        match with(without_tabs) {
            Err(_) if is_repaired => {
                with(|block, line| without_tabs(block, line).or_else(|| repair(block, line)))
            }
            parsed => parsed,
        }
        .map_err(|_| error)
    })
}

/// Its version of js-yaml passes over the tabs before a key or a lone item, and counts them as no indentation.
fn without_tabs(block: Block<'_>, line: &str) -> Option<Edit> {
    let rest = line.trim_start_matches('\t');
    let tabs = &line[..line.len() - rest.len()];
    let below = block.source.text[block.span_of(line).end..].trim_start_matches(['\r', '\n']);
    let is_lone_item = rest.starts_with("- ") && !below.starts_with('\t');
    (!tabs.is_empty() && (rest.contains(':') || is_lone_item))
        .then(|| (block.span_of(tabs), String::new()))
}

fn repair(block: Block<'_>, line: &str) -> Option<Edit> {
    let (key, rest) = line.split_once(':')?;
    let (key, value) = (key.trim_end(), rest.trim());
    let is_identifier = key.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let is_repaired = is_identifier && value.contains(':') && !value.starts_with(['"', '\'']);
    is_repaired.then(|| (block.span_of(rest), format!(" |-\n  {value}")))
}

/// The value of `key` if js-yaml gives a string, which it does not for a bare date.
fn string(skill: &Judgement<'_>, key: &str) -> Option<String> {
    let written = skill.source.slice(skill.fields.get(key)?.span);
    let is_date =
        written.len() == "2000-01-01".len() && written.parse::<jiff::civil::Date>().is_ok();
    skill.string(key).filter(|_| !is_date)
}

fn judge(skill: &mut Judgement<'_>) {
    skill.name = string(skill, "name");
    if skill.name.is_none() {
        skill.refuse_name();
    }
    match string(skill, "description") {
        Some(text) => skill.describe(text),
        None if skill.fields.get("description").is_some() => {
            skill.refuse("description", Flaw::MissingDescription);
        }
        None => skill.harm("description", Flaw::MissingDescription, Cost::Listing),
    }
}
