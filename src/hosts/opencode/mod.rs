//! OpenCode: its skills, configuration, agents, commands and plugins. It allows nearly everything by default, and one
//! bad value in any of its files fails the whole configuration.

mod config;
mod frontmatter;
mod instructions;
mod permission;
mod prompts;

use super::common::programs;
use super::loadout::{Search, SearchRoot};
use super::profile::{HostReader, Profile, SkillDirectories};
use super::{Host, Readers};

pub(super) const PROFILE: Profile = Profile {
    tested: Some("1.19.5"),
    skills: &[".opencode/skills", ".opencode/skill", ".agents/skills"],
    visits: &[".claude/skills"],
    misses: |_| None,
    looks_inside_skills: true,
    skill_reader: Some(frontmatter::SKILL),
    directories: &[".opencode"],
    files: &[
        config::FILE,
        config::FILE.at(config::PATHS[1]),
        config::FILE.at(config::PATHS[2]),
        config::FILE.at(config::PATHS[3]),
        prompts::AGENTS,
        prompts::AGENTS.at(".opencode/agent/**/*.md"),
        prompts::COMMANDS,
        prompts::COMMANDS.at(".opencode/command/**/*.md"),
        programs::extensions(".opencode/plugins/*"),
        programs::extensions(".opencode/plugin/*"),
        programs::extensions(".opencode/tools/*"),
        programs::extensions(".opencode/tool/*"),
        instructions::FILE,
        instructions::FALLBACK,
    ],
    reader: &OpenCode,
    installs: SkillDirectories {
        home: ".config/opencode/skills",
        project: ".opencode/skills",
    },
    ..Profile::new("opencode", "OpenCode")
};

struct OpenCode;

impl HostReader for OpenCode {
    fn search(&self, search: &mut Search<'_>, dir: &str) {
        let origin = SearchRoot::project(dir, Readers::new(&[Host::Opencode], &[]));
        instructions::search_named(search, &origin);
        config::search_plugins(search, &origin);
    }
}
