use crate::checks::{Check, Context, Reporter, Rule, objections};
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "plugin/ignored-setting",
    Level::Warning,
    include_str!("ignored_setting.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::of_configuration(unit, context, report, &[Ground::Ignored]);
}
