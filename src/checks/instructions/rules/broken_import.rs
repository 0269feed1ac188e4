use crate::checks::{Check, Context, Reporter, Rule, references};
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};

pub(super) const RULE: Rule = Rule::new(
    "instructions/broken-import",
    Level::Error,
    include_str!("broken_import.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    if unit.id.kind == Kind::Instructions {
        references::report(unit, context, report);
    }
}
