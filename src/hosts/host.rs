//! The programs that load skills, and the directories that each of them reads.

use std::ops::{BitAnd, BitOr};

use schemars::JsonSchema;
use serde::Deserialize;

/// A program that loads skills.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Host {
    ClaudeCode,
    Codex,
    Copilot,
    Cursor,
    #[serde(alias = "gemini")]
    GeminiCli,
    Opencode,
    Openclaw,
    /// The `skills` command, which installs skills from a repository.
    #[serde(alias = "installer", alias = "skills")]
    SkillsInstaller,
}

use Host::{ClaudeCode, Codex, Copilot, Cursor, GeminiCli, Openclaw, Opencode, SkillsInstaller};

impl Host {
    const ALL: [Self; 8] = [
        ClaudeCode,
        Codex,
        Copilot,
        Cursor,
        GeminiCli,
        Opencode,
        Openclaw,
        SkillsInstaller,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            ClaudeCode => "claude-code",
            Codex => "codex",
            Copilot => "copilot",
            Cursor => "cursor",
            GeminiCli => "gemini-cli",
            Opencode => "opencode",
            Openclaw => "openclaw",
            SkillsInstaller => "skills-installer",
        }
    }
}

/// A set of hosts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Hosts(u8);

impl Hosts {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self::of(&Host::ALL);
    /// The hosts that keep looking for skills below a `SKILL.md`.
    pub(crate) const RECURSING: Self = Self::of(&[Codex, Copilot, Cursor, Opencode]);

    /// The hosts that find a skill in a subdirectory of their skills directory.
    pub(crate) const DESCENDING: Self =
        Self::of(&[Codex, Copilot, Cursor, Opencode, Openclaw, SkillsInstaller]);

    pub(crate) const fn of(hosts: &[Host]) -> Self {
        match hosts {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u8 | Self::of(rest).0),
        }
    }

    pub(crate) fn contains(self, host: Host) -> bool {
        !(self & Self::of(&[host])).is_empty()
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn names(self) -> Vec<&'static str> {
        Host::ALL
            .into_iter()
            .filter(|&host| self.contains(host))
            .map(Host::name)
            .collect()
    }
}

impl BitOr for Hosts {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Hosts {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The hosts that load what is in some directory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Readers {
    /// Those that the directory is meant for.
    pub(crate) home: Hosts,
    /// Those, and every other host that looks there.
    pub(crate) all: Hosts,
}

impl Readers {
    pub(crate) const fn new(home: &[Host], visitors: &[Host]) -> Self {
        Self {
            home: Hosts::of(home),
            all: Hosts(Hosts::of(home).0 | Hosts::of(visitors).0),
        }
    }

    pub(crate) fn among(self, hosts: Hosts) -> Self {
        Self {
            home: self.home & hosts,
            all: self.all & hosts,
        }
    }
}

impl BitOr for Readers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            home: self.home | other.home,
            all: self.all | other.all,
        }
    }
}

/// Where hosts look for skills, from the root of a project.
pub(crate) const SKILL_DIRECTORIES: [(&str, Readers); 9] = [
    (
        ".agents/skills",
        Readers::new(
            &[Codex, Copilot, Cursor, GeminiCli, Opencode, Openclaw],
            &[SkillsInstaller],
        ),
    ),
    (
        ".claude/skills",
        Readers::new(&[ClaudeCode], &[Copilot, Cursor, Opencode, SkillsInstaller]),
    ),
    (
        ".codex/skills",
        Readers::new(&[Codex], &[Cursor, SkillsInstaller]),
    ),
    (
        ".cursor/skills",
        Readers::new(&[Cursor], &[SkillsInstaller]),
    ),
    (
        ".gemini/skills",
        Readers::new(&[GeminiCli], &[SkillsInstaller]),
    ),
    (
        ".github/skills",
        Readers::new(&[Copilot], &[SkillsInstaller]),
    ),
    (
        ".opencode/skill",
        Readers::new(&[Opencode], &[SkillsInstaller]),
    ),
    (
        ".opencode/skills",
        Readers::new(&[Opencode], &[SkillsInstaller]),
    ),
    ("skills", Readers::new(&[Openclaw, SkillsInstaller], &[])),
];

/// The entries that make a directory some host's plugin.
pub(crate) const PLUGIN_MARKERS: [(&str, Readers); 5] = [
    (
        ".claude-plugin",
        Readers::new(&[ClaudeCode], &[SkillsInstaller]),
    ),
    (".codex-plugin", Readers::new(&[Codex], &[])),
    (".cursor-plugin", Readers::new(&[Cursor], &[])),
    (".github/plugin", Readers::new(&[Copilot], &[])),
    ("gemini-extension.json", Readers::new(&[GeminiCli], &[])),
];
