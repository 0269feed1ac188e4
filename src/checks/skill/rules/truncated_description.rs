use super::{long_description, tell};
use crate::checks::frontmatter::{Verdicts, cut};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/truncated-description",
    Level::Error,
    include_str!("truncated_description.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let everyone = Verdicts::of_skill(skill);
    // `claude-code` adds `when_to_use` to the description.
    for (key, verdicts) in [
        ("description", everyone),
        ("when_to_use", everyone.of(ClaudeCode)),
    ] {
        let field = skill.meant(key);
        let Some(mut cut) =
            field.and_then(|field| cut::of(&skill.entry, &skill.frontmatter, field, verdicts))
        else {
            continue;
        };
        if cut.whole_length > long_description::MOST_CHARS {
            cut.fault.violation.fix = None;
        }
        cut.fault.violation.subject = key.to_owned();
        let finding = tell(report, skill, context, cut.fault, Level::Warning);
        if cut.looks_deliberate {
            finding.level(Level::Note).losses.clear();
        }
    }
}
