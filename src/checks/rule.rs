//! What a rule declares about itself.

use super::deps::Project;
use super::{Context, Reporter, RunContext};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::model::report::{RuleInfo, SecuritySeverity};
use crate::model::unit::Unit;

/// Families whose findings a pull request cannot silence for itself.
const PROTECTED_FAMILIES: [&str; 6] = [
    "power/",
    "gate/",
    "content/",
    "tripwire/",
    "drift/",
    "input/",
];

#[derive(Debug)]
pub(crate) struct Rule {
    /// `family/what-is-wrong`.
    pub(crate) id: &'static str,
    /// The level of its findings, unless one of them or the configuration says otherwise.
    pub(crate) level: Level,
    /// Its page: a one-sentence paragraph, the reasons, and examples that run as tests.
    pub(crate) doc: &'static str,
    pub(crate) check: Check,
    /// The agent-readiness requirements that it verifies.
    pub(crate) covers: &'static [&'static str],
    /// Whether it runs only when the configuration gives it a level.
    pub(crate) opt_in: bool,
    protected: bool,
    security_severity: Option<SecuritySeverity>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Check {
    /// A state rule: it runs on each side of each unit, and its findings are paired across the change.
    Unit(fn(&Unit, &Context<'_>, &mut Reporter)),
    /// A state rule for skills alone.
    Skill(fn(&Skill, &Context<'_>, &mut Reporter)),
    /// A state rule for manifests alone.
    Project(fn(&Project, &Context<'_>, &mut Reporter)),
    /// A change rule: it runs once for each unit of a diff, whose base is in [`Context::before`]. The unit is
    /// `None` if the change deletes it. Its findings are new.
    Change(fn(Option<&Unit>, &Context<'_>, &mut Reporter)),
    /// It runs once, about no unit. Its findings are new.
    Run(fn(&RunContext<'_>, &mut Reporter)),
}

impl Rule {
    pub(crate) const fn new(
        id: &'static str,
        level: Level,
        doc: &'static str,
        check: Check,
    ) -> Self {
        Self {
            id,
            level,
            doc,
            check,
            covers: &[],
            opt_in: false,
            protected: false,
            security_severity: None,
        }
    }

    pub(crate) const fn covers(self, covers: &'static [&'static str]) -> Self {
        Self { covers, ..self }
    }

    pub(crate) const fn opt_in(self) -> Self {
        Self {
            opt_in: true,
            ..self
        }
    }

    /// For a rule outside the protected families.
    pub(crate) const fn protected(self) -> Self {
        Self {
            protected: true,
            ..self
        }
    }

    /// Marks a security fact, with its score for code scanning. SARIF lowers the score of a warning by itself.
    pub(crate) const fn security(self, severity: f32) -> Self {
        Self {
            security_severity: Some(SecuritySeverity::Score(severity)),
            ..self
        }
    }

    /// Marks a security fact whose findings each name their band in `data.severity`.
    pub(crate) const fn security_by_band(self) -> Self {
        Self {
            security_severity: Some(SecuritySeverity::Band),
            ..self
        }
    }

    pub(crate) fn is_protected(&self) -> bool {
        self.protected
            || PROTECTED_FAMILIES
                .iter()
                .any(|family| self.id.starts_with(family))
    }

    /// Whether an approval makes its findings notes. They are decisions, where other findings are faults.
    pub(crate) fn can_be_accepted(&self) -> bool {
        self.id.starts_with("power/") || self.guards_the_gate()
    }

    /// Whether a sound fix can bring its finding on. Any edit wants a release, and a path that leads somewhere
    /// again shows what else is wrong there.
    pub(super) fn may_follow_a_fix(&self) -> bool {
        self.id.starts_with("release/")
            || matches!(
                self.id,
                "install/outside-path" | "script/not-executable" | "script/broken-shebang"
            )
    }

    pub(crate) fn guards_the_gate(&self) -> bool {
        self.id.starts_with("gate/")
    }

    /// The first line of its page.
    pub(crate) fn summary(&self) -> &'static str {
        self.doc.lines().next().unwrap_or_default()
    }

    pub(crate) fn info(&self) -> RuleInfo {
        let Self {
            id,
            level,
            doc: page,
            security_severity,
            ..
        } = *self;
        RuleInfo {
            id,
            level,
            summary: self.summary(),
            page,
            security_severity,
        }
    }
}
