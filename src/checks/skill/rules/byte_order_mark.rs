use super::tell;
use crate::checks::frontmatter::{Verdicts, Violation};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::hosts::common::verdict::Flaw;
use crate::model::finding::Level;
use crate::syntax::{BOM, Span};

pub(super) const RULE: Rule = Rule::new(
    "skill/byte-order-mark",
    Level::Error,
    include_str!("byte_order_mark.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let verdicts = Verdicts::of_skill(skill);
    if verdicts.first(&Flaw::ByteOrderMark).is_none() {
        return;
    }
    let mark = Span::new(0, BOM.len());
    let fault = Violation::new(
        mark,
        "The file starts with a byte-order mark.",
        "Save it as UTF-8 without the mark.",
    )
    .fixed_by(Fix::safe("Remove the byte-order mark", mark, ""))
    .with(verdicts.effects_of(&Flaw::ByteOrderMark));
    tell(report, skill, context, fault, Level::Note);
}
