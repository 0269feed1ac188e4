use crate::checks::{Check, Context, Reporter, Rule, links};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "input/unreadable",
    Level::Error,
    include_str!("unreadable.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    for problem in unit.problems.iter().filter(|problem| !problem.past_limit) {
        let told = super::tell(unit, problem, context, report)
            .help("Repair or remove it, or add it to `exclude` in `skillwire.toml`.");
        links::explain(problem.location.path(), context, told);
    }
}
