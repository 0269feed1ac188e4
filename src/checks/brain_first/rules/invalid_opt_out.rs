use crate::checks::brain_first::formats::OPT_OUT;
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;

pub(super) const RULE: Rule = Rule::new(
    "brain-first/invalid-opt-out",
    Level::Note,
    include_str!("invalid_opt_out.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let facts = context
        .facts
        .brain_first
        .as_ref()
        .filter(|facts| facts.is_reported);
    let Some(miss) = facts.and_then(|facts| facts.analysis.near_miss.as_ref()) else {
        return;
    };
    report
        .at(&skill.entry, miss.span, miss.hint())
        .help(format!("Write `{OPT_OUT}`, or remove the line."))
        .data("near_miss", miss.kind)
        .fix(
            miss.means_exempt
                .then(|| Fix::suggested("Write the opt-out exactly", miss.span, OPT_OUT)),
        );
}
