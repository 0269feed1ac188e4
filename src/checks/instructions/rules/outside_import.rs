use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "instructions/outside-import",
    Level::Warning,
    include_str!("outside_import.md"),
    Check::Unit(check),
)
.protected();

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::report(unit, context, report, &[Ground::OutsideImport]);
}
