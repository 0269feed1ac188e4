use super::audience;
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{Copilot, GeminiCli, Openclaw, Opencode, SkillsInstaller};
use crate::hosts::common::skill::{Skill, effective_name};
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "skill/duplicate-name",
    Level::Error,
    include_str!("duplicate_name.md"),
    Check::Skill(check),
);

const EFFECTS: &[Effect] = &[Effect::loss(
    Lost::Part,
    &[Copilot, GeminiCli, Opencode, Openclaw, SkillsInstaller],
    "keep[s] only one of the two",
)];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(other) = context.namesake else {
        return;
    };
    let name = effective_name(&skill.frontmatter, &skill.placement.seen_dir).unwrap_or_default();
    let span = skill.meant("name").map_or_else(
        || skill.frontmatter.top(&skill.entry),
        |field| field.value.span,
    );
    Violation::new(
        span,
        format!("{} is also the name of {}.", code(&name), code(other)),
        "Give one of them another name.",
    )
    .about(&name)
    .with(EFFECTS)
    .report(
        report,
        &skill.entry,
        audience(skill, context),
        Level::Warning,
    )
    .data("other", other);
}
