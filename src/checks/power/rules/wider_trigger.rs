use super::{comparison, settings};
use crate::checks::power::capability::Topic;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "power/wider-trigger",
    Level::Warning,
    include_str!("wider_trigger.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        settings::check(Topic::Trigger, &comparison, report);
    }
}
