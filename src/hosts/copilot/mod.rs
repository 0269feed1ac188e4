//! GitHub Copilot, as its CLI and in VS Code, with the workflows that `gh aw` compiles.

mod agent;
mod agentic_workflow;
mod frontmatter;
mod hooks;
mod instructions;
pub(super) mod permission;
mod plugin;
mod servers;
mod settings;
mod vs_code;

use super::Host;
use super::Readers;
use super::common::programs;
use super::loadout::{Budget, LoadoutEntry, Search, SearchRoot};
use super::profile::{HostReader, Profile, SkillDirectories};
use crate::model::files::Files;
use crate::model::unit::{Kind, Unit};
use crate::text::paths;

pub(super) const PROFILE: Profile = Profile {
    tested: Some("1.0.102"),
    skills: &[".github/skills", ".agents/skills"],
    visits: &[".claude/skills"],
    misses: |step| step.hidden(),
    skill_reader: Some(frontmatter::SKILL),
    plugin_markers: &[".github/plugin", ".plugin"],
    directories: &[
        ".github/copilot",
        ".github/hooks",
        ".github/plugin",
        ".github/agents",
        ".plugin",
    ],
    files: &[
        settings::FILE,
        settings::FILE.at(".github/copilot/settings.local.json"),
        settings::OF_CLAUDE_CODE,
        hooks::AT_THE_TOP,
        hooks::BELOW,
        servers::OWN,
        servers::SHARED,
        servers::LANGUAGE,
        programs::extensions(".github/extensions/**/*"),
        plugin::MARKETPLACE,
        vs_code::SETTINGS,
        servers::OF_VS_CODE,
        instructions::PROMPTS,
        instructions::MISNAMED_PROMPTS,
        instructions::MAIN,
        instructions::MAIN.at("AGENTS.md"),
        instructions::MAIN.at("CLAUDE.md").visited(),
        instructions::SCOPED,
        instructions::SCOPED.at("GEMINI.md").visited(),
        instructions::SCOPED.at(".claude/rules/**/*.md").visited(),
        instructions::MISNAMED,
        agentic_workflow::FILE,
        agentic_workflow::SETUP_STEPS,
    ],
    plugin: Some(&plugin::LAYOUT),
    takes_agent_plugins: true,
    own_files: &[
        (".github/agents/**/*.md", &[Kind::Agent]),
        ("**/*.agent.md", &[Kind::Agent]),
    ],
    variables: &["workspaceFolder", "CLAUDE_PROJECT_DIR"],
    plugin_variables: &["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT", "COPILOT_PLUGIN_ROOT"],
    budget: Some(|_, _| Budget {
        size: 15_000,
        markup: 94,
        longest_description: usize::MAX,
        lists_paths: false,
        past_it: "the model sees the last of them without their descriptions",
    }),
    endings: &[(".agent.md", Kind::Agent)],
    reader: &Copilot,
    installs: SkillDirectories {
        home: ".copilot/skills",
        project: ".github/skills",
    },
    ..Profile::new("copilot", "Copilot")
};

/// What tells a plugin's `plugin.json` from another program's: the cross-vendor schema, or a component's key.
const MANIFEST_WORDS: [&str; 5] = [
    "agent-plugins.org",
    "\"agents\"",
    "\"skills\"",
    "\"mcpServers\"",
    "\"lspServers\"",
];

/// The components that a plugin has without naming them.
const COMPONENTS: [&str; 6] = [
    "agents",
    "skills",
    "hooks.json",
    "hooks/hooks.json",
    "mcp.json",
    ".mcp.json",
];

struct Copilot;

impl HostReader for Copilot {
    fn signs(&self) -> &'static [&'static str] {
        &["plugin.json"]
    }

    fn search(&self, search: &mut Search<'_>, dir: &str) {
        let origin = SearchRoot::project(dir, Readers::new(&[Host::Copilot], &[]));
        search.markdown(&origin, ".github/agents", Kind::Agent);
        settings::search_named(search, &origin);
        vs_code::search_named(search, &origin);
    }

    /// Its manifest may lie in the plugin's own directory. Many other programs have a `plugin.json` too, and so
    /// do the directories in which hosts keep a manifest.
    fn has_plugin(&self, files: &dyn Files, dir: &str) -> bool {
        let holds_a_manifest = paths::name(dir).starts_with('.') || dir.ends_with(".github/plugin");
        if holds_a_manifest || !files.has(dir, "plugin.json") {
            return false;
        }
        let manifest = files.text(&paths::join(dir, "plugin.json"));
        COMPONENTS.iter().any(|component| files.has(dir, component))
            || manifest.is_ok_and(|manifest| {
                MANIFEST_WORDS
                    .iter()
                    .any(|word| manifest.text.contains(word))
            })
    }

    fn load(&self, files: &dyn Files, entry: &LoadoutEntry, unit: &mut Unit) {
        agent::load(files, entry, unit);
    }
}
