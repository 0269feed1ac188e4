use super::tell;
use crate::checks::frontmatter::{Verdicts, Violation};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::hosts::common::verdict::Flaw;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/padded-delimiter",
    Level::Error,
    include_str!("padded_delimiter.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(padding) = skill.frontmatter.padding(&skill.entry) else {
        return;
    };
    let violation = Violation::new(
        padding,
        "White space follows the opening `---`.",
        "Remove it.",
    )
    .fixed_by(Fix::safe("Remove the white space", padding, ""));
    if let Some(fault) = violation.into_fault(&Flaw::PaddedOpening, Verdicts::of_skill(skill)) {
        tell(report, skill, context, fault, Level::Note);
    }
}
