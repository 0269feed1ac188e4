use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "instructions/ignored-file",
    Level::Warning,
    include_str!("ignored_file.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::report(unit, context, report, &[Ground::IgnoredFile]);
}
