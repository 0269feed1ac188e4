//! The rules of `input/`.

mod past_limit;
mod unreadable;

use crate::checks::{Reporter, Rule};
use crate::model::unit::{Problem, Unit};
use crate::text::paths;
use crate::text::phrase::code;

pub(crate) const RULES: &[&Rule] = &[&unreadable::RULE, &past_limit::RULE];

fn report_problems(
    unit: &Unit,
    context: &crate::checks::Context<'_>,
    report: &mut Reporter,
    past_limit: bool,
    help: &str,
) {
    for Problem {
        location, reason, ..
    } in unit
        .problems
        .iter()
        .filter(|problem| problem.past_limit == past_limit)
    {
        let path = location.path();
        report
            .location(
                location.clone(),
                format!("{} was not checked: {reason}.", code(paths::name(path))),
            )
            .subject(paths::below(&unit.root, path).unwrap_or(paths::name(path)))
            .help(help)
            // An edit to a file that nobody can read could be anything.
            .always_new(
                context
                    .before
                    .is_some_and(|before| before.change.file(path).is_some()),
            );
    }
}
