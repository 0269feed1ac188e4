use super::audience;
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{Codex, Copilot};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/long-description",
    Level::Warning,
    include_str!("long_description.md"),
    Check::Skill(check),
);

pub(super) const MOST_CHARS: usize = 1024;

const EFFECTS: &[Effect] = &[
    Effect::loss(Lost::Unit, &[Copilot], "drop[s] the skill"),
    Effect::doubt(&[Codex], "drop[s] it in older releases"),
];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(field) = skill.meant("description") else {
        return;
    };
    let length = field
        .value
        .as_str()
        .map_or(0, |text| text.trim().chars().count());
    if length > MOST_CHARS {
        let what =
            format!("The description has {length} characters, and the limit is {MOST_CHARS}.");
        Violation::new(
            field.key_span,
            what,
            format!(
                "Cut it by {} or more, and move the detail to the body.",
                length - MOST_CHARS
            ),
        )
        .report(
            report,
            &skill.entry,
            audience(skill, context),
            EFFECTS,
            Level::Warning,
        )
        .data("length", length);
    }
}
