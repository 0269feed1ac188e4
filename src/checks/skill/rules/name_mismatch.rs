use super::{audience, chosen_name, invalid_name};
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::Host::{ClaudeCode, Copilot};
use crate::hosts::common::skill::{Skill, normal_name};
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "skill/name-mismatch",
    Level::Warning,
    include_str!("name_mismatch.md"),
    Check::Skill(check),
);

const EFFECTS: &[Effect] = &[
    Effect::doubt(&[ClaudeCode], "call[s] the skill by its directory"),
    Effect::doubt(
        &[Copilot],
        "call[s] it by `name`, though in VS Code (untested) by its directory",
    ),
];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let audience = audience(skill, context);
    let Some((field, directory)) = skill.meant("name").zip(skill.dir_name()) else {
        return;
    };
    let Some(name) = field
        .value
        .as_str()
        .map(normal_name)
        .filter(|name| !name.is_empty())
    else {
        return;
    };
    let is_invalid = invalid_name::flaw(&field.value, audience).is_some();
    if name == normal_name(directory) || skill.placement.is_sub_document || is_invalid {
        return;
    }
    let what = format!(
        "The name {} differs from the directory, {}.",
        code(&name),
        code(directory)
    );
    let fix = invalid_name::from_directory(skill)
        .map(|name| Fix::suggested("Name the skill after its directory", field.value.span, name));
    let finding = Violation::new(
        field.value.span,
        what,
        "Change the name, or rename the directory.",
    )
    .fixed_by(fix)
    .with(EFFECTS)
    .report(report, &skill.entry, audience, Level::Warning);
    // A plugin's skills are for Claude Code alone, so no other host disagrees with it.
    if skill.placement.plugin_root.is_some() && !audience.includes(Copilot) {
        finding.level(Level::Note);
    }
    chosen_name::excuse(skill, &name, finding);
}
