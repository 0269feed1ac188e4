//! The `skills` command, which installs skills from a repository for other hosts.

mod frontmatter;

use super::Host::SkillsInstaller;
use super::Readers;
use super::common::skill::ENTRY_FILE;
use super::loadout::{Miss, Search, SearchRoot, Step};
use super::profile::{HostReader, Profile};
use crate::model::files::{EntryKind, Files};
use crate::text::paths;

pub(super) const PROFILE: Profile = Profile {
    tested: Some("1.5.18"),
    visits: &[
        ".agents/skills",
        ".claude/skills",
        ".codex/skills",
        ".github/skills",
        ".opencode/skills",
    ],
    misses,
    skill_reader: Some(frontmatter::SKILL),
    reader: &Installer,
    ..Profile::new("skills-installer", "the `skills` installer")
};

const LEVELS: usize = 2;
/// Below `skills`, when it searches the whole repository.
const LEVELS_AS_A_LAST_RESORT: usize = 4;

/// The folders of `skills` that it takes for directories of skills in their own right.
const SHELVES: [&str; 3] = [".curated/", ".experimental/", ".system/"];
/// What it does not take for a group of skills.
const OUTPUT_FOLDERS: [&str; 4] = ["node_modules", "dist", "build", "__pycache__"];

fn misses(step: &Step<'_>) -> Option<Miss> {
    let on_a_shelf = SHELVES
        .iter()
        .find_map(|shelf| step.path.strip_prefix(shelf));
    let path = on_a_shelf.unwrap_or(step.path);
    if path.contains('/') && path.split('/').any(|name| OUTPUT_FOLDERS.contains(&name)) {
        return Some(Miss::ReservedDirectory);
    }
    let linked = step.is_link.then_some(Miss::LinkedDirectory);
    let miss = linked.or(Step { path, ..*step }.below(LEVELS))?;
    if has_a_usual_skill(step.files) {
        Some(miss)
    } else {
        step.below(LEVELS_AS_A_LAST_RESORT)
    }
}

struct HasUsualSkill(bool);

/// With no skill in a usual place, it searches the whole repository.
fn has_a_usual_skill(files: &dyn Files) -> bool {
    let known = files.memo().of("", || {
        let mut places = PROFILE.visits.iter().chain(&["skills"]);
        let is_found =
            holds_a_skill(files, "", 1) || places.any(|dir| holds_a_skill(files, dir, LEVELS));
        HasUsualSkill(is_found)
    });
    known.0
}

fn holds_a_skill(files: &dyn Files, dir: &str, levels: usize) -> bool {
    files.skim(dir).iter().any(|entry| match entry.kind {
        EntryKind::Directory => {
            levels > 0 && holds_a_skill(files, &paths::join(dir, &entry.name), levels - 1)
        }
        _ => entry.name == ENTRY_FILE,
    })
}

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
        for entry in search.files().skim(dir).iter() {
            if entry.kind == EntryKind::Directory {
                search.lone_skill(&origin, &entry.name);
            }
        }
    }
}
