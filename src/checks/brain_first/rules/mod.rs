//! The rules of `brain-first/`.

mod invalid_opt_out;
mod missing_signal;

use crate::checks::{Context, Rule};
use crate::model::report::UnitReport;
use crate::model::unit::Unit;

pub(crate) const RULES: &[&Rule] = &[&missing_signal::RULE, &invalid_opt_out::RULE];

pub(crate) fn describe(_: &Unit, context: &Context<'_>, report: &mut UnitReport) {
    report.brain_first = context
        .facts
        .brain_first
        .as_ref()
        .map(|facts| facts.analysis.to_json());
}
