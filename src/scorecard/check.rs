//! What a check is, and what it can conclude.

use schemars::JsonSchema;
use serde::Serialize;

use super::program::Program;
use super::project::{Ecosystem, Project};

pub(crate) struct Check {
    pub(crate) id: &'static str,
    /// What is true of a tool that passes.
    pub(crate) label: &'static str,
    pub(crate) group: Group,
    pub(crate) confidence: Confidence,
    /// Ids from [`super::spec`].
    pub(crate) covers: &'static [&'static str],
    pub(super) judge: Judge,
}

pub(super) enum Judge {
    /// The error is why the program could not be probed.
    Behaviour(fn(&Program) -> Result<Outcome, String>),
    Source(Ecosystem, fn(&Project) -> Outcome),
    /// With no ecosystem it applies to every project.
    Project(Option<Ecosystem>, fn(&Project) -> Outcome),
}

impl Check {
    pub(super) const fn new(
        id: &'static str,
        label: &'static str,
        group: Group,
        judge: Judge,
    ) -> Self {
        Self {
            id,
            label,
            group,
            confidence: Confidence::High,
            covers: &[],
            judge,
        }
    }

    pub(super) const fn covers(self, covers: &'static [&'static str]) -> Self {
        Self { covers, ..self }
    }

    /// For a check that reads prose.
    pub(super) const fn heuristic(self) -> Self {
        Self {
            confidence: Confidence::Medium,
            ..self
        }
    }

    pub(crate) fn layer(&self) -> Layer {
        match self.judge {
            Judge::Behaviour(_) => Layer::Behavioral,
            Judge::Source(..) => Layer::Source,
            Judge::Project(..) => Layer::Project,
        }
    }

    /// What a target must have for the check to apply.
    pub(crate) fn subject(&self) -> &'static str {
        match self.judge {
            Judge::Behaviour(_) => "a program",
            Judge::Project(None, _) => "any project",
            Judge::Source(Ecosystem::Rust, _) | Judge::Project(Some(Ecosystem::Rust), _) => "Rust",
            Judge::Source(Ecosystem::Python, _) | Judge::Project(Some(Ecosystem::Python), _) => {
                "Python"
            }
        }
    }

    /// Whether the target has what the check looks at. A check that does not apply has no result.
    pub(super) fn applies(&self, program: Option<&Program>, project: Option<&Project>) -> bool {
        match self.judge {
            Judge::Behaviour(_) => program.is_some(),
            Judge::Project(None, _) => project.is_some(),
            Judge::Source(ecosystem, _) | Judge::Project(Some(ecosystem), _) => {
                project.is_some_and(|project| project.manifest.ecosystem == Some(ecosystem))
            }
        }
    }

    pub(super) fn run(
        &self,
        program: Option<&Program>,
        project: Option<&Project>,
    ) -> Option<Outcome> {
        Some(match self.judge {
            Judge::Behaviour(judge) => {
                judge(program?).unwrap_or_else(|why| Outcome::new(Status::Error, why))
            }
            Judge::Source(_, judge) | Judge::Project(_, judge) => judge(project?),
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub(crate) enum Group {
    P1,
    P2,
    P3,
    P4,
    P5,
    P6,
    P7,
    CodeQuality,
    ProjectStructure,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layer {
    /// Runs the program.
    Behavioral,
    /// Reads its code.
    Source,
    /// Reads its manifest and layout.
    Project,
}

impl Layer {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Behavioral => "behavioral",
            Self::Source => "source",
            Self::Project => "project",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Confidence {
    High,
    Medium,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Status {
    Pass,
    Warn,
    Fail,
    /// There was nothing to judge, or a profile suppressed the check.
    Skip,
    /// The check could not be made.
    Error,
}

impl Status {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Warn => "warn",
            Self::Fail => "fail",
            Self::Skip => "skip",
            Self::Error => "error",
        }
    }
}

pub(super) struct Outcome {
    pub(super) status: Status,
    pub(super) evidence: Option<String>,
}

impl Outcome {
    pub(super) const PASS: Self = Self {
        status: Status::Pass,
        evidence: None,
    };

    pub(super) fn new(status: Status, evidence: impl Into<String>) -> Self {
        Self {
            status,
            evidence: Some(evidence.into()),
        }
    }

    pub(super) fn skip(evidence: impl Into<String>) -> Self {
        Self::new(Status::Skip, evidence)
    }

    pub(super) fn fail(evidence: impl Into<String>) -> Self {
        Self::new(Status::Fail, evidence)
    }

    pub(super) fn warn(evidence: impl Into<String>) -> Self {
        Self::new(Status::Warn, evidence)
    }

    pub(super) fn warn_unless(passes: bool, evidence: impl Into<String>) -> Self {
        if passes {
            Self::PASS
        } else {
            Self::warn(evidence)
        }
    }
}
