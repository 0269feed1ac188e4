use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "input/unreadable",
    Level::Error,
    include_str!("unreadable.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    super::report_problems(
        unit,
        context,
        report,
        false,
        "Repair or remove it, or add it to `exclude` in `skillwire.toml`.",
    );
}
