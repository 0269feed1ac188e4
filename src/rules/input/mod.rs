//! `input/`: files in scope that cannot be read. They are errors, so that they are no way round the gate.

mod past_limit;
mod unreadable;

use super::{Reporter, Rule};
use crate::formats::unit::{Problem, Unit};
use crate::paths;
use crate::phrase::code;

pub(super) const RULES: &[&Rule] = &[&unreadable::RULE, &past_limit::RULE];

fn report_problems(
    unit: &Unit,
    context: &super::Context<'_>,
    report: &mut Reporter,
    past_limit: bool,
    help: &str,
) {
    for Problem { place, reason, .. } in unit
        .problems
        .iter()
        .filter(|problem| problem.past_limit == past_limit)
    {
        let path = place.path();
        report
            .place(
                place.clone(),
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
