//! The programs that load skills and agent configuration: where each looks, how it reads what it finds, and
//! what that grants.
//!
//! Each host is a folder with a [`Profile`]. `loadout/` follows the profiles through a tree, and `common/`
//! has the formats that several hosts share.

mod amp;
pub(crate) mod claude_code;
mod cline;
pub(crate) mod codex;
pub(crate) mod common;
mod copilot;
pub(crate) mod coverage;
mod cursor;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod gemini_cli;
mod kiro;
pub(crate) mod loadout;
mod openclaw;
mod opencode;
mod profile;
mod roo;
mod set;
mod skills_installer;
mod windsurf;
mod zed;

use schemars::JsonSchema;
use serde::Deserialize;

use self::profile::Profile;
pub(crate) use self::profile::SkillDirectories;
pub(crate) use self::set::{Hosts, Readers};
use crate::model::files::Files;
use crate::text::paths;
use crate::text::phrase::code;

/// Declares [`Host`] and ties each of its variants to a profile.
macro_rules! hosts {
    ($($(#[$attribute:meta])* $host:ident = $profile:path,)*) => {
        /// A program that loads skills or agent configuration.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
        #[serde(rename_all = "kebab-case")]
        pub(crate) enum Host {
            $($(#[$attribute])* $host,)*
        }

        impl Host {
            /// In the order in which messages name them.
            pub(crate) const ALL: &[Self] = &[$(Self::$host,)*];

            fn profile(self) -> &'static Profile {
                match self {
                    $(Self::$host => &$profile,)*
                }
            }
        }
    };
}

hosts! {
    ClaudeCode = claude_code::PROFILE,
    Codex = codex::PROFILE,
    Copilot = copilot::PROFILE,
    Cursor = cursor::PROFILE,
    #[serde(alias = "gemini")]
    GeminiCli = gemini_cli::PROFILE,
    Opencode = opencode::PROFILE,
    Openclaw = openclaw::PROFILE,
    /// The `skills` command, which installs skills from a repository.
    #[serde(alias = "installer", alias = "skills")]
    SkillsInstaller = skills_installer::PROFILE,
    Amp = amp::PROFILE,
    Cline = cline::PROFILE,
    Kiro = kiro::PROFILE,
    Roo = roo::PROFILE,
    Windsurf = windsurf::PROFILE,
    Zed = zed::PROFILE,
}

impl Host {
    /// What flags, configuration and reports call it.
    pub(crate) fn name(self) -> &'static str {
        self.profile().name
    }

    /// What a sentence calls it.
    pub(crate) fn title(self) -> &'static str {
        self.profile().title
    }

    /// Its name as code, with the release that the conformance suite ran.
    pub(crate) fn with_version(self) -> String {
        match self.profile().tested {
            Some(version) => format!("{} {version}", code(self.name())),
            None => code(self.name()),
        }
    }

    /// Whether the conformance suite runs it.
    pub(crate) fn is_tested(self) -> bool {
        self.profile().tested.is_some()
    }

    /// Its name as code, marked if the conformance suite did not run it.
    pub(crate) fn with_standing(self) -> String {
        match self.profile().tested {
            Some(_) => code(self.name()),
            None => format!("{} (untested)", code(self.name())),
        }
    }

    /// Where a skill is put for it.
    pub(crate) fn skill_directories(self) -> SkillDirectories {
        self.profile().installs
    }

    /// Whether the top of the repository has a folder of its skills or its configuration.
    pub(crate) fn has_files_in(self, files: &dyn Files) -> bool {
        let Profile {
            skills,
            directories,
            plugin_markers,
            ..
        } = self.profile();
        // Several hosts share the plain `skills`, and read one another's manifests.
        let mut own = skills
            .iter()
            .chain(*directories)
            .chain(plugin_markers.first());
        own.any(|path| path.starts_with('.') && !path.starts_with(".agents") && files.exists(path))
    }

    /// Whether `path`, from a project's root, lies in a directory of its configuration.
    pub(crate) fn keeps(self, path: &str) -> bool {
        self.profile()
            .directories
            .iter()
            .any(|dir| paths::within(dir, path))
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|host| host.name() == name)
    }
}
