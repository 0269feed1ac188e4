//! The programs that the skill can be installed for.

use std::sync::LazyLock;

use clap::builder::PossibleValue;

use crate::hosts::{Host, SkillDirectories};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Target {
    Host(Host),
    /// It loads skills, but no rule reads its files.
    Factory,
}

impl Target {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Host(host) => host.name(),
            Self::Factory => "factory",
        }
    }

    pub(super) fn directories(self) -> SkillDirectories {
        match self {
            Self::Host(host) => host.skill_directories(),
            Self::Factory => SkillDirectories::both(".factory/skills"),
        }
    }
}

impl clap::ValueEnum for Target {
    fn value_variants<'a>() -> &'a [Self] {
        static ALL: LazyLock<Vec<Target>> = LazyLock::new(|| {
            let hosts = Host::ALL.iter().copied().map(Target::Host);
            hosts.chain([Target::Factory]).collect()
        });
        &ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let aliases: &[&str] = match self {
            Self::Host(Host::ClaudeCode) => &["claude_code"],
            Self::Host(Host::GeminiCli) => &["gemini"],
            _ => &[],
        };
        Some(PossibleValue::new(self.name()).aliases(aliases))
    }
}
