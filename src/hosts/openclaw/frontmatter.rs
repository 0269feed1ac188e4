//! How OpenClaw reads a `SKILL.md`, by its source of 2026. It was not run.

use crate::hosts::Host::Openclaw;
use crate::hosts::common::verdict::{Flaw, Judgement, Reader};
use crate::syntax::frontmatter::{Block, Closing, Delimiters, Edit, Opening};
use crate::syntax::yaml::Dialect;

const DELIMITERS: Delimiters = Delimiters {
    skips_byte_order_mark: true,
    opening: Opening::Padded,
    closing: Closing::Padded,
};

pub(super) const SKILL: Reader = Reader::new(
    Openclaw,
    DELIMITERS,
    |block| block.parse_or_repair(Dialect::NPM_YAML, repair),
    judge,
);

/// It is known to repair a colon in the description.
fn repair(block: Block<'_>) -> Vec<Edit> {
    let values = block
        .lines()
        .filter_map(|line| line.strip_prefix("description: "));
    let with_colons = values.filter(|value| value.contains(':'));
    with_colons.map(|value| block.quoting(value)).collect()
}

fn judge(skill: &mut Judgement<'_>) {
    let text = |key| {
        skill
            .fields
            .text(key)
            .filter(|it| !it.trim().is_empty())
            .map(str::to_owned)
    };
    (skill.name, skill.description) = (text("name"), text("description"));
    if skill.description.is_none() {
        skill.refuse("description", Flaw::MissingDescription);
    }
}
