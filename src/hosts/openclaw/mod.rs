//! OpenClaw, which loads skills and gives meaning to some keys of their frontmatter.

mod frontmatter;

use super::Host::Openclaw;
use super::Readers;
use super::common::fields::Fields;
use super::common::settings::{self, Key};
use super::common::skill::Skill;
use super::loadout::{Search, SearchRoot};
use super::profile::{HostReader, Profile, SkillDirectories};
use crate::model::files::Files;
use crate::model::grant::Capability::{
    DispatchToAnyTool, DispatchToTool, InstallPrograms, ReceiveKey, ReceiveVariables,
};
use crate::model::grant::Grants;
use crate::model::loadout::Root;

pub(super) const PROFILE: Profile = Profile {
    skills: &[".agents/skills"],
    misses: |step| step.below(6),
    skill_reader: Some(frontmatter::SKILL),
    reader: &OpenClaw,
    installs: SkillDirectories {
        home: ".openclaw/skills",
        project: ".agents/skills",
    },
    ..Profile::new("openclaw", "OpenClaw")
};

const KEYS: &[Key] = &[
    Key::allows("command-dispatch", DispatchToAnyTool),
    Key::allows("command-tool", DispatchToTool)
        .under(|fields| fields.get("command-dispatch").is_some())
        .overruled_if(|fields| fields.get("command-dispatch").is_none()),
    Key::allows("metadata.openclaw.install", InstallPrograms),
    Key::allows("metadata.openclaw.requires.env", ReceiveVariables),
    Key::allows("metadata.openclaw.primaryEnv", ReceiveKey),
];

struct OpenClaw;

impl HostReader for OpenClaw {
    /// A plain `skills` is too common a name to count anywhere but at the top.
    fn search(&self, search: &mut Search<'_>, dir: &str) {
        if dir.is_empty() {
            search.skills(
                &SearchRoot::project(dir, Readers::new(&[Openclaw], &[])),
                "skills",
            );
        }
    }

    fn skill_grants(&self, _: &dyn Files, skill: &Skill, _: &[Root]) -> Option<Grants> {
        let fields =
            Fields::of_frontmatter(&skill.entry, &skill.frontmatter, skill.verdict(Openclaw)?);
        Some(Grants {
            settings: settings::read(&fields, KEYS),
            ..Grants::none(fields.top())
        })
    }
}
