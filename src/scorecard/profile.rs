//! Kinds of tool to which some checks do not apply.

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Profile {
    /// A full-screen program for people
    HumanTui,
    /// A tool that walks directories
    FileTraversal,
    /// A filter that reads stdin by design
    PosixUtility,
    /// A tool that only reads
    DiagnosticOnly,
}

impl Profile {
    pub(crate) fn suppresses(self) -> &'static [&'static str] {
        match self {
            Self::HumanTui => &[
                "p1-non-interactive",
                "p1-flag-existence",
                "p1-non-interactive-source",
                "p1-tty-detection-source",
                "p6-sigpipe",
            ],
            Self::FileTraversal => &[],
            Self::PosixUtility => &[
                "p1-non-interactive",
                "p1-flag-existence",
                "p1-non-interactive-source",
            ],
            Self::DiagnosticOnly => &["p5-dry-run"],
        }
    }

    pub(crate) fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self)
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default()
    }

    pub(crate) fn description(self) -> String {
        clap::ValueEnum::to_possible_value(&self)
            .and_then(|it| Some(it.get_help()?.to_string()))
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    #[test]
    fn a_profile_suppresses_only_checks_that_exist() {
        assert_eq!(Profile::value_variants().len(), 4);
        for id in Profile::value_variants()
            .iter()
            .flat_map(|profile| profile.suppresses())
        {
            assert!(
                crate::scorecard::checks().any(|check| check.id == *id),
                "{id}"
            );
        }
    }
}
