//! The rules of `skill/`.

mod broken_reference;
mod byte_order_mark;
mod chosen_name;
mod duplicate_name;
mod invalid_name;
mod invalid_yaml;
mod late_frontmatter;
mod long_description;
mod missing_description;
mod missing_frontmatter;
mod missing_name;
mod misspelled_key;
mod name_mismatch;
mod not_utf8;
mod padded_delimiter;
mod truncated_description;
mod unquoted_colon;
mod wrong_file_case;

use crate::checks::frontmatter::{Audience, Effect};
use crate::checks::{Context, Lost, Rule};
use crate::hosts::Host::{
    ClaudeCode, Codex, Copilot, GeminiCli, Openclaw, Opencode, SkillsInstaller,
};
use crate::hosts::Hosts;
use crate::hosts::common::skill::Skill;

pub(crate) const RULES: &[&Rule] = &[
    &wrong_file_case::RULE,
    &not_utf8::RULE,
    &byte_order_mark::RULE,
    &missing_frontmatter::RULE,
    &late_frontmatter::RULE,
    &padded_delimiter::RULE,
    &invalid_yaml::RULE,
    &unquoted_colon::RULE,
    &misspelled_key::RULE,
    &missing_name::RULE,
    &invalid_name::RULE,
    &name_mismatch::RULE,
    &duplicate_name::RULE,
    &missing_description::RULE,
    &long_description::RULE,
    &truncated_description::RULE,
    &broken_reference::RULE,
];

/// What hosts do when they find no frontmatter at the top.
const WITHOUT_FRONTMATTER: &[Effect] = &[
    Effect::loss(
        Lost::Unit,
        &[
            Codex,
            Copilot,
            GeminiCli,
            Opencode,
            Openclaw,
            SkillsInstaller,
        ],
        "drop[s] the skill",
    ),
    Effect::loss(Lost::Part, &[ClaudeCode], "load[s] it with no fields"),
];

fn audience(skill: &Skill, context: &Context<'_>) -> Audience {
    if skill.is_exhibit() {
        return Audience::of_an_exhibit();
    }
    let audience = Audience::new(context.run.config, skill.placement.readers);
    if skill.placement.is_sub_document {
        audience.among(Hosts::looking_inside_skills())
    } else {
        audience
    }
}
