//! What hosts lose of a unit, by the word of the same rules that `check` runs.

use crate::checks::settings::Config;
use crate::checks::{self, Check, Context, Loss, Reporter, RunContext};
use crate::model::approvals::Approvals;
use crate::model::files::Files;
use crate::model::inventory::Cause;
use crate::model::unit::{Location, Unit};

/// A loss, with the rule that states it and the place of its fault.
pub(super) struct StatedLoss {
    pub(super) loss: Loss,
    pub(super) cause: Cause,
}

impl StatedLoss {
    /// Whether the host skips the hook or the server at `location`.
    pub(super) fn skips(&self, location: &Location) -> bool {
        let (Some(skipped), Location::Text(source, span)) = (self.loss.skipped, location) else {
            return false;
        };
        source.path == self.cause.at.path && skipped.contains(span.start)
    }
}

/// Runs the format rules with no configuration and no suppression, since a host reads neither.
pub(super) fn of(files: &dyn Files, unit: &Unit, namesake: Option<&str>) -> Vec<StatedLoss> {
    let run = RunContext {
        head: files,
        change: None,
        config: &Config::default(),
        facts: &Default::default(),
        approvals: &Approvals::default(),
    };
    let context = Context {
        files,
        facts: &Default::default(),
        namesake,
        before: None,
        run: &run,
    };
    let mut losses = Vec::new();
    for rule in checks::format_rules() {
        let mut reporter = Reporter::new(rule, checks::Hold::Losses);
        match (rule.check, unit.skill()) {
            (Check::Unit(check), _) => check(unit, &context, &mut reporter),
            (Check::Skill(check), Some(skill)) => check(skill, &context, &mut reporter),
            _ => {}
        }
        for diagnostic in reporter.finish().held.into_values() {
            for loss in diagnostic.losses {
                let cause = Cause {
                    rule: Some(rule.id),
                    message: loss.cause.clone(),
                    at: (&diagnostic.location).into(),
                };
                losses.push(StatedLoss { loss, cause });
            }
        }
    }
    losses
}
