//! The `skills` command, which installs skills from a repository for other hosts.

use super::Host::SkillsInstaller;
use super::Readers;
use super::loadout::{Search, SearchRoot};
use super::profile::{HostReader, Profile, SkillDepth};
use crate::model::files::EntryKind;

pub(super) const PROFILE: Profile = Profile {
    visits: &[
        ".agents/skills",
        ".claude/skills",
        ".codex/skills",
        ".cursor/skills",
        ".gemini/skills",
        ".github/skills",
        ".opencode/skill",
        ".opencode/skills",
    ],
    skill_depth: SkillDepth::IntoGroups,
    reader: &Installer,
    ..Profile::new("skills-installer", "the `skills` installer")
};

struct Installer;

impl HostReader for Installer {
    /// It is given a whole repository, and looks at the top, one level down, and in `skills`.
    fn search(&self, search: &mut Search<'_>, dir: &str) {
        if !dir.is_empty() {
            return;
        }
        let origin = SearchRoot::project(dir, Readers::new(&[SkillsInstaller], &[]));
        search.skills(&origin, "skills");
        search.lone_skill(&origin, "");
        for entry in search.files().list(dir).iter() {
            if entry.kind == EntryKind::Directory {
                search.lone_skill(&origin, &entry.name);
            }
        }
    }
}
