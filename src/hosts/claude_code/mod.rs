//! Claude Code: its skills, agents, commands, settings, servers, plugins and marketplaces.
//!
//! `search` says where it looks. `frontmatter` and `schema` say what it takes and what it refuses. `config` and
//! `prompts` turn what it finds into grants.

mod config;
mod environment;
mod expansion;
mod frontmatter;
pub(crate) mod hooks;
pub(crate) mod json_files;
mod marketplace;
pub(crate) mod names;
pub(super) mod permission;
pub(crate) mod plugins;
mod prompts;
pub(crate) mod refusals;
pub(crate) mod schema;
mod search;
pub(crate) mod sections;
mod settings;
mod sources;

use super::common::skill::Skill;
use super::loadout::{LoadoutEntry, Search};
use super::profile::{HostReader, Profile, UnreadFiles};
use crate::model::files::Files;
use crate::model::grant::{Grants, Toolset};
use crate::model::loadout::Root;
use crate::model::unit::{Kind, Unit};

pub(crate) use self::expansion::find as expansions;

pub(super) const PROFILE: Profile = Profile {
    tested: Some("2.1.358"),
    skills: &[".claude/skills"],
    misses: search::misses,
    skill_reader: Some(frontmatter::SKILL),
    plugin_skill_reader: Some(frontmatter::SKILL_OR_COMMAND_IN_PLUGIN),
    plugin_markers: &[json_files::PLUGIN_FILE],
    directories: &[".claude", ".claude-plugin"],
    unread: &[
        UnreadFiles::instructions("CLAUDE.md").with_imports(),
        UnreadFiles::instructions("CLAUDE.local.md").with_imports(),
        UnreadFiles::instructions(".claude/CLAUDE.md").with_imports(),
        UnreadFiles::instructions(".claude/rules")
            .ending(".md")
            .with_imports(),
        UnreadFiles::instructions(".claude/output-styles").ending(".md"),
    ],
    unread_in_plugins: &[UnreadFiles::instructions("output-styles").ending(".md")],
    reader: &ClaudeCode,
    ..Profile::new("claude-code", "Claude Code")
};

struct ClaudeCode;

impl HostReader for ClaudeCode {
    fn signs(&self) -> &'static [&'static str] {
        &[".mcp.json"]
    }

    fn search(&self, search: &mut Search<'_>, dir: &str) {
        search::from(search, dir);
    }

    fn has_plugin(&self, files: &dyn Files, dir: &str) -> bool {
        marketplace::lists(files, dir)
    }

    fn refuses_plugin(&self, files: &dyn Files, dir: &str) -> bool {
        refusals::refuses_plugin(files, dir)
    }

    fn load(&self, files: &dyn Files, entry: &LoadoutEntry, unit: &mut Unit) {
        match entry.kind {
            Kind::Agent | Kind::Command => prompts::load(files, entry, unit),
            Kind::Program => plugins::load_program(files, entry, unit),
            _ => config::load(files, entry, unit),
        }
    }

    fn root_grants(&self, files: &dyn Files, root: &Root) -> Vec<Grants> {
        config::of_root(files, root)
    }

    fn skill_grants(&self, files: &dyn Files, skill: &Skill, roots: &[Root]) -> Option<Grants> {
        prompts::of_skill(files, skill, roots)
    }

    fn tools_of(&self, files: &dyn Files, root: &Root, name: Option<&str>) -> Option<Toolset> {
        prompts::tools_of(files, root, name)
    }
}
