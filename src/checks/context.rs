//! What a rule may know besides its unit.

use super::Rule;
use super::facts::{Facts, RunFacts};
use super::settings::Config;
use crate::model::approvals::Approvals;
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::unit::Unit;

/// One side of one unit.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// The side that the unit is on.
    pub(crate) files: &'a dyn Files,
    pub(crate) facts: &'a Facts,
    /// The path of the unit that has the better claim to this one's name.
    pub(crate) namesake: Option<&'a str>,
    /// Set on the head's side of a diff.
    pub(crate) before: Option<Before<'a>>,
    pub(crate) run: &'a RunContext<'a>,
}

/// The base's side of a unit, as seen from the head's.
#[derive(Clone, Copy)]
pub(crate) struct Before<'a> {
    pub(crate) change: &'a dyn Changes,
    /// `None` if the change adds the unit.
    pub(crate) unit: Option<&'a Unit>,
    /// Whether the head's unit belongs to a root from which nothing was loaded in the base.
    pub(crate) is_in_new_root: bool,
    /// Other skills of the base that hosts saw where they now see this one.
    pub(crate) predecessors: &'a [Unit],
    /// The skills of the base that a new skill is a copy of.
    pub(crate) originals: &'a [Unit],
    pub(crate) facts: &'a Facts,
}

/// The run as a whole.
#[derive(Clone, Copy)]
pub(crate) struct RunContext<'a> {
    pub(crate) head: &'a dyn Files,
    /// `None` in a full scan.
    pub(crate) change: Option<&'a dyn Changes>,
    pub(crate) config: &'a Config,
    pub(crate) facts: &'a RunFacts,
    pub(crate) approvals: &'a Approvals,
}

impl RunContext<'_> {
    /// The configuration that the change has had no say in.
    pub(crate) fn standing_config(&self) -> &Config {
        self.facts.gate.standing.as_ref().unwrap_or(self.config)
    }

    /// The configuration that sets the level of `rule`, and may silence it.
    pub(crate) fn config_for(&self, rule: &Rule) -> &Config {
        if rule.guards_the_gate() {
            self.standing_config()
        } else {
            self.config
        }
    }
}
