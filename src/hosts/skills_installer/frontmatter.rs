//! How the installer reads a `SKILL.md`. It repairs nothing, and wants a name and a description that are strings.

use crate::hosts::Host::SkillsInstaller;
use crate::hosts::common::verdict::{Flaw, Judgement, Reader};
use crate::syntax::frontmatter::{Closing, Delimiters, Opening};
use crate::syntax::yaml::Dialect;

const DELIMITERS: Delimiters = Delimiters {
    skips_byte_order_mark: false,
    opening: Opening::Exact,
    closing: Closing::PrefixAfterALine,
};

pub(super) const SKILL: Reader = Reader::new(
    SkillsInstaller,
    DELIMITERS,
    |block| block.parse(Dialect::NPM_YAML),
    judge,
);

fn judge(skill: &mut Judgement<'_>) {
    skill.name = skill.string("name").filter(|name| !name.is_empty());
    if skill.name.is_none() {
        skill.refuse_name();
    }
    match skill.string("description").filter(|text| !text.is_empty()) {
        Some(text) => skill.describe(text),
        None => skill.refuse("description", Flaw::MissingDescription),
    }
}
