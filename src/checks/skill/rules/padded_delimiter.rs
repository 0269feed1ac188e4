use super::audience;
use crate::checks::frontmatter::{Effect, Violation};
use crate::checks::{Check, Context, Fix, Lost, Reporter, Rule};
use crate::hosts::Host::{GeminiCli, SkillsInstaller};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::syntax::Span;

pub(super) const RULE: Rule = Rule::new(
    "skill/padded-delimiter",
    Level::Error,
    include_str!("padded_delimiter.md"),
    Check::Skill(check),
);

const EFFECTS: &[Effect] = &[Effect::loss(
    Lost::Unit,
    &[GeminiCli, SkillsInstaller],
    "drop[s] the skill",
)];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some((opening, _)) = skill.frontmatter.opening.zip(skill.frontmatter.closing) else {
        return;
    };
    let padding = Span::new(opening.start + "---".len(), opening.end);
    if padding.start < padding.end {
        Violation::new(
            padding,
            "White space follows the opening `---`.",
            "Remove it.",
        )
        .fixed_by(Fix::safe("Remove the white space", padding, ""))
        .report(
            report,
            &skill.entry,
            audience(skill, context),
            EFFECTS,
            Level::Note,
        );
    }
}
