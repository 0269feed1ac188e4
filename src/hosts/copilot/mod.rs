//! GitHub Copilot, as its CLI and in VS Code. Its skills and agents are read; its other files have no reader yet.

mod agent;
pub(super) mod permission;

use super::Host;
use super::Readers;
use super::loadout::{Entry, Origin, Search};
use super::profile::{Profile, Reader, SkillDepth, UnreadFiles};
use crate::model::files::Files;
use crate::model::unit::{Kind, Unit};
use crate::text::paths;

pub(super) const PROFILE: Profile = Profile {
    skills: &[".github/skills", ".agents/skills"],
    visits: &[".claude/skills"],
    skill_depth: SkillDepth::Everywhere,
    plugin_markers: &[".github/plugin", ".plugin"],
    directories: &[
        ".github/copilot",
        ".github/hooks",
        ".github/plugin",
        ".github/agents",
        ".plugin",
    ],
    unread: &[
        UnreadFiles::configuration(".github/copilot/settings.json"),
        UnreadFiles::configuration(".github/copilot/settings.local.json"),
        UnreadFiles::configuration(".github/hooks").ending(".json"),
        UnreadFiles::configuration(".github/mcp.json"),
        UnreadFiles::configuration(".github/lsp.json"),
        UnreadFiles::configuration(".github/extensions"),
        UnreadFiles::configuration(".github/plugin/marketplace.json"),
        UnreadFiles::configuration(".github/prompts").ending(".prompt.md"),
        UnreadFiles::configuration(".github/workflows/copilot-setup-steps.yml"),
        UnreadFiles::configuration(".vscode/mcp.json"),
        UnreadFiles::configuration(".vscode/settings.json")
            .holding(&["chat.", "\"chat\"", "\"mcp\""]),
        UnreadFiles::instructions(".github/copilot-instructions.md").with_imports(),
        UnreadFiles::instructions(".github/instructions").ending(".instructions.md"),
        UnreadFiles::instructions("AGENTS.md").with_imports(),
    ],
    unread_in_plugins: &[
        UnreadFiles::configuration(".github/plugin/plugin.json"),
        UnreadFiles::configuration(".plugin/plugin.json"),
        UnreadFiles::configuration("plugin.json"),
        UnreadFiles::configuration("mcp.json"),
        UnreadFiles::configuration("hooks.json"),
        UnreadFiles::configuration("hooks/hooks.json"),
        UnreadFiles::configuration("agents").ending(".md"),
        UnreadFiles::configuration("commands").ending(".md"),
    ],
    endings: &[(".agent.md", Kind::Agent)],
    reader: &Copilot,
    ..Profile::new("copilot", "Copilot")
};

/// What the manifest of a cross-vendor plugin has in its `$schema`.
const AGENT_PLUGINS: &str = "agent-plugins.org";

struct Copilot;

impl Reader for Copilot {
    fn signs(&self) -> &'static [&'static str] {
        &["plugin.json"]
    }

    fn search(&self, search: &mut Search<'_>, dir: &str) {
        let origin = Origin::project(dir, Readers::new(&[Host::Copilot], &[]));
        search.markdown(&origin, ".github/agents", Kind::Agent);
    }

    /// Many other programs have a `plugin.json`, so it counts only with the cross-vendor schema.
    fn has_plugin(&self, files: &dyn Files, dir: &str) -> bool {
        let manifest = files.text(&paths::join(dir, "plugin.json"));
        manifest.is_ok_and(|manifest| manifest.text.contains(AGENT_PLUGINS))
    }

    fn load(&self, files: &dyn Files, entry: &Entry, unit: &mut Unit) {
        agent::load(files, entry, unit);
    }
}
