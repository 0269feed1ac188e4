use super::audience;
use crate::finding::Level;
use crate::formats::Span;
use crate::formats::skill::Skill;
use crate::host::Host::{GeminiCli, SkillsInstaller};
use crate::rules::Fix;
use crate::rules::frontmatter::{Effect, Fault};
use crate::rules::{Check, Context, Reporter, Rule};

pub(super) const RULE: Rule = Rule::new(
    "skill/padded-delimiter",
    Level::Error,
    include_str!("padded_delimiter.md"),
    Check::Skill(check),
);

const EFFECTS: &[Effect] = &[Effect::loss_at_home(
    &[GeminiCli, SkillsInstaller],
    "drop[s] the skill",
)];

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some((opening, _)) = skill.frontmatter.opening.zip(skill.frontmatter.closing) else {
        return;
    };
    let padding = Span::new(opening.start + "---".len(), opening.end);
    if padding.start < padding.end {
        Fault::new(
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
