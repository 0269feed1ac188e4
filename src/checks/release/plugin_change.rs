//! What a change does to one published plugin: which of its files users would get, and which skills come and go.

use std::collections::{BTreeMap, BTreeSet};

use super::plugin::Plugin;
use super::survey::Survey;
use crate::checks::prose::is_script;
use crate::hosts::Host;
use crate::hosts::claude_code::json_files::HOOKS_FILE;
use crate::hosts::common::skill::is_markdown;
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::pair::Pair;
use crate::model::report::Release;
use crate::text::paths;
use crate::text::phrase::lists;

/// Folders and files of a plugin that are for those who work on it.
const WORKING_FOLDERS: &str = "__tests__ evals test tests";
const WORKING_FILES: &str = "changelog contributing licence license notice readme";

/// What the units in scope say of the plugin in one directory.
#[derive(Default)]
pub(super) struct Contents<'a> {
    /// The changed files that Claude Code loads from it.
    loaded: BTreeSet<&'a str>,
    /// The names of their skills, in the base and in the head.
    skills: [BTreeSet<&'a str>; 2],
}

impl<'a> Contents<'a> {
    pub(super) fn by_plugin(
        change: &'a dyn Changes,
        pairs: &[&'a Pair],
    ) -> BTreeMap<&'a str, Self> {
        let mut all = BTreeMap::<_, Self>::new();
        for pair in pairs {
            for (side, unit) in [&pair.base, &pair.head].into_iter().enumerate() {
                let Some(unit) = unit else { continue };
                if let Some((skill, name)) = unit.skill().zip(unit.name.as_deref()) {
                    let roots = skill.placement.roots.iter().map(|(_, root)| root);
                    for root in roots.filter(|it| it.is_plugin && !skill.placement.is_sub_document)
                    {
                        all.entry(root.path.as_str()).or_default().skills[side].insert(name);
                    }
                }
                let claudes = unit
                    .readings
                    .iter()
                    .filter(|it| it.host == Host::ClaudeCode.name());
                for root in claudes.flat_map(|it| &it.roots).filter(|it| it.is_plugin) {
                    let sources = unit.sources.iter().filter_map(|it| change.file(&it.path));
                    let changed = sources.chain(change.below(&unit.root));
                    let loaded = &mut all.entry(root.path.as_str()).or_default().loaded;
                    let named = unit
                        .prompt()
                        .map(|it| it.plugin_files(change.head()))
                        .unwrap_or_default();
                    loaded.extend(
                        named
                            .iter()
                            .filter_map(|path| change.file(path))
                            .map(|it| it.path.as_str()),
                    );
                    loaded.extend(changed.map(|it| it.path.as_str()).filter(|path| {
                        *path == unit.id.path
                            || is_for_users(paths::below(&unit.root, path).unwrap_or(path))
                    }));
                }
            }
        }
        all
    }
}

#[derive(Debug)]
pub(super) struct PluginChange {
    pub(super) old: Option<Plugin>,
    pub(super) new: Option<Plugin>,
    /// The changed files that its users get.
    pub(super) edited: Vec<String>,
    /// Those that may differ, in the base and in the head.
    skills: [BTreeSet<String>; 2],
}

impl PluginChange {
    pub(super) fn new(
        survey: &Survey<'_>,
        old: Option<Plugin>,
        new: Option<Plugin>,
        contents: &Contents<'_>,
    ) -> Self {
        let is_listed = [&old, &new]
            .into_iter()
            .flatten()
            .all(|it| it.listed_skills().is_some());
        let skills = |plugin: &Option<Plugin>, side: usize| match plugin {
            None => BTreeSet::new(),
            Some(plugin) if is_listed => plugin.listed_skills().unwrap_or_default(),
            Some(_) => contents.skills[side]
                .iter()
                .map(|&it| it.to_owned())
                .collect(),
        };
        Self {
            edited: new
                .as_ref()
                .map(|it| edited(survey, it, &contents.loaded))
                .unwrap_or_default(),
            skills: [skills(&old, 0), skills(&new, 1)],
            old,
            new,
        }
    }

    /// Joins a plugin that goes from one directory with the one of its name that comes in another.
    pub(super) fn follow_moves(all: Vec<Self>) -> Vec<Self> {
        let (gone, mut kept): (Vec<_>, Vec<_>) = all.into_iter().partition(|it| it.new.is_none());
        let arrivals = kept.iter().enumerate().filter(|(_, it)| it.old.is_none());
        let mut arrivals: BTreeMap<_, _> = arrivals
            .filter_map(|(at, it)| Some((it.new.as_ref()?.name.clone(), at)))
            .collect();
        for change in gone {
            match change.old.as_ref().and_then(|it| arrivals.remove(&it.name)) {
                Some(at) => {
                    let [before, _] = change.skills;
                    (kept[at].old, kept[at].skills[0]) = (change.old, before);
                    kept[at].edited.clear();
                }
                None => kept.push(change),
            }
        }
        kept
    }

    /// The plugin before and after, if both are there and can be read.
    pub(super) fn sides(&self) -> Option<(&Plugin, &Plugin)> {
        let sides = self.old.as_ref().zip(self.new.as_ref());
        sides.filter(|(old, new)| old.is_parsed() && new.is_parsed())
    }

    /// `None` unless the plugin comes, goes, gets another name or version, or gains or loses a skill.
    pub(super) fn release(&self) -> Option<Release> {
        let (sides, [before, after]) = ([&self.old, &self.new], &self.skills);
        let plugin = self.new.as_ref().or(self.old.as_ref())?;
        let [from, to] = sides.map(|side| Some(side.as_ref()?.versions().into_iter().next()?.text));
        let release = Release {
            plugin: plugin.name.clone(),
            path: plugin.dir.clone(),
            renamed_from: self
                .old
                .as_ref()
                .map(|it| it.name.clone())
                .filter(|name| *name != plugin.name),
            added: self.old.is_none(),
            removed: self.new.is_none(),
            from,
            to,
            skills_added: after.difference(before).cloned().collect(),
            skills_removed: before.difference(after).cloned().collect(),
        };
        let is_news = release.added
            || release.removed
            || release.renamed_from.is_some()
            || release.from != release.to
            || before != after;
        (is_news && sides.into_iter().flatten().all(Plugin::is_parsed)).then_some(release)
    }
}

fn edited(survey: &Survey<'_>, plugin: &Plugin, loaded: &BTreeSet<&str>) -> Vec<String> {
    let change = survey.change;
    let mut edited = BTreeSet::new();
    match plugin.share() {
        Some(share) => {
            for own in &share {
                let changed = change.file(own).into_iter().chain(change.below(own));
                edited.extend(
                    changed
                        .map(|it| it.path.as_str())
                        .filter(|path| loaded.contains(path)),
                );
            }
        }
        None => edited.extend(loaded.iter().copied()),
    }
    // A plugin at the top shares its directory with all else that the repository has.
    let is_at_the_top = plugin.dir.is_empty()
        || plugin
            .entries
            .iter()
            .any(|it| it.marketplace.root == plugin.dir);
    if !is_at_the_top && !plugin.shares_its_directory {
        let changed = change.below(&plugin.dir).iter().map(|it| it.path.as_str());
        edited.extend(changed.filter(|path| {
            let inside = paths::below(&plugin.dir, path).unwrap_or(path);
            let is_a_notice =
                !inside.contains('/') && is_markdown(inside) || inside.starts_with("docs/");
            !is_a_notice && is_for_users(inside) && !survey.filter.is_excluded(path)
        }));
    }
    if !plugin.shares_its_directory && change.head().has(&plugin.dir, HOOKS_FILE) {
        // What lies beside the hooks is what their scripts import.
        let beside = change
            .below(&paths::join(&plugin.dir, paths::parent(HOOKS_FILE)))
            .iter()
            .map(|it| it.path.as_str());
        edited.extend(beside.filter(|path| is_script(path) && is_for_users(paths::name(path))));
    }
    edited.retain(|path| !is_only_reformatted(change, path));
    edited.into_iter().map(str::to_owned).collect()
}

fn is_only_reformatted(change: &dyn Changes, path: &str) -> bool {
    let value = |side: &dyn Files| {
        let source = side.text(path).ok()?;
        serde_json::from_str::<serde_json::Value>(source.slice(source.content())).ok()
    };
    paths::name(path) == "plugin.json"
        && value(change.base()).is_some_and(|old| Some(old) == value(change.head()))
}

/// Whether a file, by its path in a skill or a plugin, makes a difference to those who install that.
fn is_for_users(path: &str) -> bool {
    let stem = paths::stem_and_extension(path).0.to_lowercase();
    let is_a_test = stem.starts_with("test_") || stem.ends_with("_test") || stem.ends_with(".test");
    let mut folders = paths::parent(path).split('/');
    !is_a_test
        && !path.starts_with('.')
        && !lists(WORKING_FILES, stem.split('.').next().unwrap_or_default())
        && !folders.any(|it| lists(WORKING_FOLDERS, it))
}
