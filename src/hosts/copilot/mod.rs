//! GitHub Copilot, as its CLI and in VS Code. Its skills and agents are read; its other files have no reader yet.

mod agent;
mod frontmatter;
pub(super) mod permission;

use super::Host;
use super::Readers;
use super::loadout::{LoadoutEntry, Search, SearchRoot};
use super::profile::{HostReader, Profile, UnreadFiles};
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
    unread: &[
        UnreadFiles::configuration(".github/copilot/settings.json").naming_files(),
        UnreadFiles::configuration(".github/copilot/settings.local.json").naming_files(),
        UnreadFiles::configuration(".github/hooks")
            .naming_files()
            .ending(".json"),
        UnreadFiles::configuration(".github/mcp.json").naming_files(),
        UnreadFiles::configuration(".github/lsp.json").naming_files(),
        UnreadFiles::configuration(".github/extensions"),
        UnreadFiles::configuration(".github/plugin/marketplace.json").naming_files(),
        UnreadFiles::configuration(".github/prompts").ending(".prompt.md"),
        UnreadFiles::configuration(".github/workflows/copilot-setup-steps.yml"),
        UnreadFiles::configuration(".vscode/mcp.json").naming_files(),
        UnreadFiles::configuration(".vscode/settings.json")
            .holding(&["chat.", "\"chat\"", "\"mcp\""]),
        UnreadFiles::instructions(".github/copilot-instructions.md").with_imports(),
        UnreadFiles::instructions(".github/instructions").ending(".instructions.md"),
        UnreadFiles::instructions("AGENTS.md").with_imports(),
        UnreadFiles::instructions("CLAUDE.md"),
        UnreadFiles::instructions("GEMINI.md"),
        UnreadFiles::instructions(".claude/rules").ending(".md"),
        // These two are read as Claude Code's, and not for what they mean to this host.
        UnreadFiles::configuration(".claude/settings.json")
            .holding(&["\"hooks\"", "\"enabledPlugins\""]),
        UnreadFiles::configuration(".mcp.json"),
    ],
    unread_in_plugins: &[
        UnreadFiles::configuration(".github/plugin/plugin.json").naming_files(),
        UnreadFiles::configuration(".plugin/plugin.json").naming_files(),
        UnreadFiles::configuration("plugin.json").naming_files(),
        UnreadFiles::configuration("mcp.json").naming_files(),
        UnreadFiles::configuration("hooks.json").naming_files(),
        UnreadFiles::configuration("hooks/hooks.json").naming_files(),
        UnreadFiles::configuration("agents").ending(".md"),
        UnreadFiles::configuration("commands").ending(".md"),
    ],
    endings: &[(".agent.md", Kind::Agent)],
    reader: &Copilot,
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
