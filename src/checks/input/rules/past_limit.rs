use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "input/past-limit",
    Level::Error,
    include_str!("past_limit.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    for problem in unit.problems.iter().filter(|problem| problem.past_limit) {
        super::tell(unit, problem, context, report)
            .help("Bring it within the limit, or add it to `exclude` in `skillwire.toml`.");
    }
}
