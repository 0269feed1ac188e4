//! Codex. Its skills are read, with their `agents/openai.yaml`; its other files have no reader yet.

mod frontmatter;
pub(crate) mod openai_yaml;

use super::common::fields::Fields;
use super::common::settings::{self, Key};
use super::common::skill::Skill;
use super::profile::{HostReader, Profile, UnreadFiles};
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
    unread: &[
        UnreadFiles::configuration(".codex/config.toml").naming_files(),
        UnreadFiles::configuration(".codex/hooks.json").naming_files(),
        UnreadFiles::configuration(".codex/rules").ending(".rules"),
        UnreadFiles::configuration(".codex/agents").ending(".toml"),
        UnreadFiles::configuration(".agents/plugins/marketplace.json").naming_files(),
        UnreadFiles::instructions("AGENTS.md"),
        UnreadFiles::instructions("AGENTS.override.md"),
    ],
    unread_in_plugins: &[
        UnreadFiles::configuration(".codex-plugin/plugin.json").naming_files(),
        UnreadFiles::configuration("hooks/hooks.json").naming_files(),
        UnreadFiles::configuration(".app.json"),
    ],
    reader: &Codex,
    ..Profile::new("codex", "Codex")
};

/// The keys of `agents/openai.yaml` that grant something.
const KEYS: &[Key] = &[
    Key::allows("dependencies.tools", SetUpServers),
    Key::on_by_default("policy.allow_implicit_invocation", BeInvokedUnasked),
];

struct Codex;

impl HostReader for Codex {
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
