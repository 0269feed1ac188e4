//! The rules of `input/`.

mod past_limit;
mod unreadable;

use crate::checks::{Context, Diagnostic, Reporter, Rule};
use crate::model::unit::{Problem, Unit};
use crate::text::paths;
use crate::text::phrase::code;

pub(crate) const RULES: &[&Rule] = &[&unreadable::RULE, &past_limit::RULE];

fn tell<'r>(
    unit: &Unit,
    problem: &Problem,
    context: &Context<'_>,
    report: &'r mut Reporter,
) -> &'r mut Diagnostic {
    let path = problem.location.path();
    let message = format!(
        "{} was not checked: {}.",
        code(paths::name(path)),
        problem.reason
    );
    report
        .location(problem.location.clone(), message)
        .subject(paths::below(&unit.root, path).unwrap_or(paths::name(path)))
        // An edit to a file that nobody can read could be anything.
        .always_new(
            context
                .before
                .is_some_and(|before| before.change.file(path).is_some()),
        )
}
