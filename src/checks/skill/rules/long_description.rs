use super::tell;
use crate::checks::frontmatter::{Verdicts, Violation};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::hosts::common::verdict::{Flaw, Harm};
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "skill/long-description",
    Level::Warning,
    include_str!("long_description.md"),
    Check::Skill(check),
);

pub(super) const MOST_CHARS: usize = 1024;

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let verdicts = Verdicts::of_skill(skill);
    let is_long = |harm: &Harm| matches!(harm.flaw, Flaw::LongDescription { .. });
    let harms: Vec<_> = verdicts.harms().filter(|(_, harm)| is_long(harm)).collect();
    let Some(&(host, first)) = harms.first() else {
        return;
    };
    let read = skill
        .verdict(host)
        .and_then(|verdict| verdict.fields.as_deref());
    let fields = skill.frontmatter.fields.as_deref().or(read);
    let text = |key| {
        fields
            .and_then(|fields| fields.text(key))
            .unwrap_or_default()
    };
    let description = text("description");
    let (length, units) = (
        description.trim().chars().count(),
        description.encode_utf16().count(),
    );
    let (what, excess) = if length > MOST_CHARS {
        (
            format!("The description has {length} characters, and the limit is {MOST_CHARS}."),
            length - MOST_CHARS,
        )
    } else if let Flaw::LongDescription { most } = first.flaw
        && most > MOST_CHARS
    {
        let both = length + " - ".len() + text("when_to_use").trim().chars().count();
        (
            format!("The description and `when_to_use` have {both} characters together."),
            both.saturating_sub(most),
        )
    } else {
        let what = format!(
            "The description has {units} characters if each emoji counts as two and a last line feed as one, and the limit is {MOST_CHARS}."
        );
        (what, units.saturating_sub(MOST_CHARS))
    };
    let help = format!("Cut it by {excess} or more, and move the detail to the body.");
    let fault = Violation::new(first.span, what, help).with(verdicts.effects(harms));
    // The format's limit holds wherever the skill goes.
    let least = if length > MOST_CHARS {
        Level::Warning
    } else {
        Level::Note
    };
    tell(report, skill, context, fault, least).data("length", length);
}
