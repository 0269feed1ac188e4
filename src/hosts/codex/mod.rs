//! Codex: its skills with their `agents/openai.yaml`, its configuration, command rules, agents and plugins.

mod agent;
mod config;
mod frontmatter;
mod hooks;
mod instructions;
mod keys;
mod layers;
pub(crate) mod openai_yaml;
mod plugin;
mod profiles;
mod rules;
mod servers;
mod workflow;

use super::common::fields::Fields;
use super::common::settings::{self, Key};
use super::common::skill::Skill;
use super::loadout::{Budget, Search, SearchRoot};
use super::profile::{HostReader, Profile, SkillDirectories};
use super::{Host, Readers};
use crate::model::files::Files;
use crate::model::grant::Capability::{BeInvokedUnasked, SetUpServers};
use crate::model::grant::Grants;
use crate::model::loadout::Root;
use crate::text::paths;

pub(super) const PROFILE: Profile = Profile {
    tested: Some("0.177.3"),
    skills: &[".agents/skills", ".codex/skills"],
    misses: |step| step.hidden().or(step.below(6)),
    looks_inside_skills: true,
    follows_linked_files: false,
    skill_reader: Some(frontmatter::SKILL),
    plugin_markers: &[".codex-plugin"],
    directories: &[".codex", ".codex-plugin", ".agents"],
    files: &[
        config::FILE,
        hooks::FILE,
        rules::FILE,
        agent::FILE,
        plugin::MARKETPLACE,
        instructions::FILE,
        instructions::FILE.at(instructions::OVERRIDE),
        workflow::WORKFLOW,
        workflow::WORKFLOW.at(".github/workflows/*.yaml"),
    ],
    plugin: Some(&plugin::LAYOUT),
    takes_agent_plugins: true,
    plugin_variables: &["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"],
    wants_utf8: true,
    budget: Some(budget),
    reader: &Codex,
    installs: SkillDirectories {
        home: ".codex/skills",
        project: ".agents/skills",
    },
    ..Profile::new("codex", "Codex")
};

/// The keys of `agents/openai.yaml` that grant something.
const KEYS: &[Key] = &[
    Key::allows("dependencies.tools", SetUpServers),
    Key::on_by_default("policy.allow_implicit_invocation", BeInvokedUnasked),
];

fn budget(files: &dyn Files, root: &Root) -> Budget {
    let omits = config::nearest(files, &root.path, &["features", "omit_skill_descriptions"]);
    let has_descriptions = omits.is_some_and(|omits| omits.as_bool() == Some(false));
    Budget {
        size: 20_000,
        markup: 25,
        longest_description: if has_descriptions { 1024 } else { 0 },
        lists_paths: true,
        past_it: if has_descriptions {
            "their descriptions are cut"
        } else {
            "some of them are left out"
        },
    }
}

struct Codex;

impl HostReader for Codex {
    fn search(&self, search: &mut Search<'_>, dir: &str) {
        let origin = SearchRoot::project(dir, Readers::new(&[Host::Codex], &[]));
        agent::search_declared(search, &origin);
        instructions::search_named(search, &origin);
    }

    fn skill_grants(&self, files: &dyn Files, skill: &Skill, _: &[Root]) -> Option<Grants> {
        let source = files
            .text(&paths::join(skill.dir(), openai_yaml::FILE))
            .ok();
        // Codex loads the skill without a file that it cannot parse.
        let tree = source
            .as_ref()
            .and_then(|source| openai_yaml::parse(source).ok()?);
        let fields = match &source {
            Some(source) => Fields::of_file(source, tree.as_ref()),
            None => Fields::of_file(&skill.entry, None),
        };
        Some(Grants {
            settings: settings::read(&fields, KEYS),
            ..Grants::none(fields.top())
        })
    }
}
