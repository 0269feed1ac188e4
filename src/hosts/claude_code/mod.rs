//! Claude Code: its skills, agents, commands, settings, servers, plugins and marketplaces.
//!
//! `search` says where it looks. `frontmatter` and `schema` say what it takes and what it refuses. `config` and
//! `prompts` turn what it finds into grants.

mod config;
mod environment;
pub(super) mod expansion;
mod frontmatter;
pub(crate) mod hooks;
mod instructions;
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
mod workflow;

use super::common::skill::Skill;
use super::loadout::{Budget, LoadoutEntry, Search};
use super::profile::{HostReader, Profile, SkillDirectories};
use crate::model::files::Files;
use crate::model::grant::{Grants, Toolset};
use crate::model::loadout::Root;
use crate::model::unit::Kind::{
    Agent, Command, Hooks, Instructions, Lsp, Marketplace, Mcp, Monitors, Plugin, Program, Settings,
};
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
    files: &[
        instructions::MEMORY,
        instructions::MEMORY.at("CLAUDE.local.md"),
        instructions::MEMORY.at(".claude/CLAUDE.md"),
        instructions::MEMORY.at(".claude/rules/**/*.md"),
        instructions::AGENTS,
        instructions::MISNAMED_RULE,
        instructions::OUTPUT_STYLES.at(".claude/output-styles/**/*.md"),
        workflow::WORKFLOW,
        workflow::WORKFLOW.at(".github/workflows/*.yaml"),
    ],
    own_files: &[
        (".claude/agents/**/*.md", &[Agent]),
        (".claude/commands/**/*.md", &[Command]),
        (".claude/settings.json", &[Settings, Hooks]),
        (".claude/settings.local.json", &[Settings, Hooks]),
        (".mcp.json", &[Mcp]),
        (json_files::MARKETPLACE_FILE, &[Marketplace]),
        ("PLUGIN/.claude-plugin/plugin.json", &[Plugin, Hooks, Mcp]),
        ("PLUGIN/agents/**/*.md", &[Agent]),
        ("PLUGIN/commands/**/*.md", &[Command]),
        ("PLUGIN/hooks/hooks.json", &[Hooks]),
        ("PLUGIN/.mcp.json", &[Mcp]),
        ("PLUGIN/.lsp.json", &[Lsp]),
        ("PLUGIN/monitors/monitors.json", &[Monitors]),
        ("PLUGIN/bin/*", &[Program]),
        ("PLUGIN/workflows/*", &[Program]),
        ("PLUGIN/output-styles/**/*.md", &[Instructions]),
    ],
    variables: &["CLAUDE_PROJECT_DIR"],
    budget: Some(budget),
    reader: &ClaudeCode,
    installs: SkillDirectories::both(".claude/skills"),
    ..Profile::new("claude-code", "Claude Code")
};

/// 1% of a window of 200,000 tokens, at four characters a token.
fn budget(files: &dyn Files, root: &Root) -> Budget {
    const WINDOW: f64 = 800_000.0;
    let number = |keys: &[&str]| config::setting(files, root, keys)?.parse::<f64>().ok();
    let fraction = number(&["skillListingBudgetFraction"]).unwrap_or(0.01);
    Budget {
        size: number(&["env", "SLASH_COMMAND_TOOL_CHAR_BUDGET"]).unwrap_or(fraction * WINDOW)
            as usize,
        markup: "- : \n".len(),
        longest_description: frontmatter::LISTED_CHARS,
        lists_paths: false,
        past_it: "with a context window of 200,000 tokens the model sees some of them without their descriptions",
    }
}

struct ClaudeCode;

impl HostReader for ClaudeCode {
    fn signs(&self) -> &'static [&'static str] {
        &[".mcp.json"]
    }

    fn search(&self, search: &mut Search<'_>, dir: &str) {
        search::from(search, dir);
    }

    fn search_plugin_skills(&self, search: &mut Search<'_>, dir: &str) {
        names::in_plugin(search, dir, Kind::Skill);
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
