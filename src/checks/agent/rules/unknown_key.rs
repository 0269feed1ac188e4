use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "agent/unknown-key",
    Level::Error,
    include_str!("unknown_key.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::of_prompt(unit, context, report, &[Ground::UnknownKey]);
}
