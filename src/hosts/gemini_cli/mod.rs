//! Gemini CLI: its skills, settings, policies, agents, commands and extensions.

mod agent;
mod command;
mod extension;
mod frontmatter;
mod hooks;
mod instructions;
mod permission;
mod policy;
mod settings;
mod variables;
mod workflow;

use super::loadout::{Search, SearchRoot};
use super::profile::{HostReader, Profile, SkillDirectories};
use super::{Host, Readers};

pub(super) const PROFILE: Profile = Profile {
    tested: Some("0.72.0"),
    skills: &[".gemini/skills", ".agents/skills"],
    misses: |step| step.below(1).or(step.hidden()),
    skill_reader: Some(frontmatter::SKILL),
    plugin_markers: &[extension::MANIFEST.path],
    directories: &[".gemini"],
    files: &[
        settings::FILE,
        policy::FILE,
        variables::OWN_FILE,
        variables::SHARED_FILE,
        agent::FILE,
        agent::TOO_DEEP,
        command::FILE,
        instructions::FILE,
        workflow::WORKFLOW,
        workflow::WORKFLOW.at(".github/workflows/*.yaml"),
    ],
    plugin: Some(&extension::LAYOUT),
    variables: &["GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
    plugin_variables: &["extensionPath"],
    reader: &GeminiCli,
    installs: SkillDirectories::both(".gemini/skills"),
    ..Profile::new("gemini-cli", "Gemini CLI")
};

struct GeminiCli;

impl HostReader for GeminiCli {
    fn search(&self, search: &mut Search<'_>, dir: &str) {
        let origin = SearchRoot::project(dir, Readers::new(&[Host::GeminiCli], &[]));
        policy::search_named(search, &origin);
        instructions::search_named(search, &origin);
    }
}
