//! How much of a host's list of skills the skills of one root take up.

use std::sync::Arc;

use super::search::{Search, SearchRoot};
use super::{LoadoutEntry, Position};
use crate::hosts::common::{plugin_layout, skill};
use crate::hosts::{Host, Readers};
use crate::model::files::Files;
use crate::model::loadout::{Place, Root};
use crate::model::unit::Kind;
use crate::syntax::Source;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::paths;

/// All sizes are in characters.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget {
    pub(crate) size: usize,
    /// What each skill takes beside its name and its description.
    pub(in crate::hosts) markup: usize,
    pub(in crate::hosts) longest_description: usize,
    pub(in crate::hosts) lists_paths: bool,
    /// What becomes of the skills past it, as a clause.
    pub(crate) past_it: &'static str,
}

#[derive(Debug)]
pub(crate) struct SkillList {
    pub(crate) budget: Budget,
    /// The entry file of each skill with what it takes, in the order of their names. It ends with the first that
    /// does not fit.
    pub(crate) skills: Vec<(String, usize)>,
    pub(crate) is_over: bool,
    /// The entry files of the rest.
    pub(crate) rest: Vec<String>,
}

impl Budget {
    /// `None` if `host` has none, or it is not known.
    pub(crate) fn of(files: &dyn Files, host: Host, root: &Root) -> Option<Self> {
        host.profile().budget.map(|budget| budget(files, root))
    }

    /// What the skill at `path` takes of it.
    pub(crate) fn share(&self, files: &dyn Files, host: Host, root: &Root, path: &str) -> usize {
        files
            .text(path)
            .map_or(0, |source| self.share_of(host, root, &source))
    }

    fn share_of(&self, host: Host, root: &Root, source: &Source) -> usize {
        let meant = Frontmatter::parse(source);
        let Some(verdict) = skill::verdict(host, source, &meant, root.is_plugin) else {
            return 0;
        };
        let is_hidden = meant
            .get("disable-model-invocation")
            .and_then(|it| it.as_text())
            == Some("true");
        let Some(description) = verdict
            .description
            .filter(|_| !is_hidden || self.lists_paths)
        else {
            return 0;
        };
        let name = verdict
            .name
            .as_deref()
            .unwrap_or(paths::name(paths::parent(&source.path)));
        let path = if self.lists_paths {
            paths::name(paths::parent(&source.path)).len()
        } else {
            0
        };
        self.markup + name.len() + path + description.chars().count().min(self.longest_description)
    }
}

/// The skills that `host` lists from `root`. No more of them are read than fit.
pub(crate) fn skill_list(
    files: &dyn Files,
    host: Host,
    root: &Root,
    budget: Budget,
) -> Arc<SkillList> {
    let key = format!("{} {} {}", host.name(), root.is_plugin, root.path);
    files.memo().of(&key, || {
        let mut list = SkillList {
            budget,
            skills: Vec::new(),
            is_over: false,
            rest: Vec::new(),
        };
        let mut total = 0;
        for path in skills_of(files, host, root) {
            if list.is_over {
                list.rest.push(path);
                continue;
            }
            let share = budget.share(files, host, root, &path);
            total += share;
            list.is_over = total > budget.size;
            list.skills.push((path, share));
        }
        list
    })
}

fn skills_of(files: &dyn Files, host: Host, root: &Root) -> Vec<String> {
    let mut search = Search::new(files, &|_| true);
    let profile = host.profile();
    let (place, readers) = (Place::plain(&root.path), Readers::new(&[host], &[]));
    if root.is_plugin {
        profile.reader.search_plugin_skills(&mut search, &root.path);
        plugin_layout::search(&mut search, host, &place);
    } else {
        for relative in profile.skills.iter().chain(profile.visits) {
            search.skills(&SearchRoot::project(&root.path, readers), relative);
        }
    }
    let is_listed = |entry: &LoadoutEntry| {
        entry.kind == Kind::Skill && entry.position != Position::Alone && entry.is_loaded_by(host)
    };
    let entries = search.finish().0.into_iter().filter(is_listed);
    // Of several copies of a skill, the host lists one.
    let mut found: Vec<_> = entries.map(|entry| entry.place.real).collect();
    found.sort_by(|a, b| {
        (paths::name(paths::parent(a)), a).cmp(&(paths::name(paths::parent(b)), b))
    });
    found.dedup_by(|a, b| paths::name(paths::parent(a)) == paths::name(paths::parent(b)));
    found
}
