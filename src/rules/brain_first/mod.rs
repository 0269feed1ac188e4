//! `brain-first/`: the team's own knowledge before an outside look-up.

mod invalid_opt_out;
mod missing_signal;

use super::{Context, Rule};
use crate::finding::UnitReport;
use crate::formats::unit::Unit;

pub(super) const RULES: &[&Rule] = &[&missing_signal::RULE, &invalid_opt_out::RULE];

pub(super) fn describe(_: &Unit, context: &Context<'_>, report: &mut UnitReport) {
    report.brain_first = context
        .facts
        .brain_first
        .as_ref()
        .map(|facts| facts.analysis.to_json());
}
