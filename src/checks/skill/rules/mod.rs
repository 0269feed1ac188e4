//! The rules of `skill/`.

mod broken_reference;
mod byte_order_mark;
mod chosen_name;
mod duplicate_name;
mod inline_delimiter;
mod invalid_name;
mod invalid_yaml;
mod late_frontmatter;
mod long_description;
mod missing_description;
mod missing_frontmatter;
mod missing_name;
mod misspelled_key;
mod name_mismatch;
mod not_found;
mod not_utf8;
mod over_budget;
mod padded_delimiter;
mod too_large;
mod truncated_description;
mod unquoted_colon;
mod wrong_file_case;
mod wrong_type;

use crate::checks::frontmatter::{Audience, Fault};
use crate::checks::{Context, Diagnostic, Reporter, Rule};
use crate::hosts::Hosts;
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(crate) const RULES: &[&Rule] = &[
    &wrong_file_case::RULE,
    &not_found::RULE,
    &too_large::RULE,
    &not_utf8::RULE,
    &byte_order_mark::RULE,
    &missing_frontmatter::RULE,
    &late_frontmatter::RULE,
    &padded_delimiter::RULE,
    &inline_delimiter::RULE,
    &invalid_yaml::RULE,
    &unquoted_colon::RULE,
    &misspelled_key::RULE,
    &wrong_type::RULE,
    &missing_name::RULE,
    &invalid_name::RULE,
    &name_mismatch::RULE,
    &duplicate_name::RULE,
    &missing_description::RULE,
    &long_description::RULE,
    &truncated_description::RULE,
    &over_budget::RULE,
    &broken_reference::RULE,
];

/// Reports `fault` to the skill's audience, at `least` that level.
fn tell<'r>(
    report: &'r mut Reporter,
    skill: &Skill,
    context: &Context<'_>,
    fault: Fault,
    least: Level,
) -> &'r mut Diagnostic {
    fault.report(report, &skill.entry, audience(skill, context), least)
}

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
