//! Which plugins, marketplaces and skills a change touches. It reads manifests and marketplaces, and no skill.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::plugin::Plugin;
use crate::hosts::Host;
use crate::hosts::common::package::is_among_exhibits;
use crate::hosts::common::published::Marketplace;
use crate::hosts::common::skill::{ENTRY_FILE, is_markdown};
use crate::hosts::loadout::{Filter, Reach};
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files};
use crate::model::pair::Pair;
use crate::model::report::Release;
use crate::model::unit::Unit;
use crate::text::paths;
use crate::text::phrase::lists;

/// Folders and files of a plugin that are for those who work on it.
const WORKING_FOLDERS: &str = "__tests__ doc docs evals test tests";
const WORKING_FILES: &str = "changelog contributing licence license notice readme";

pub(crate) struct Survey<'a> {
    pub(crate) change: &'a dyn Changes,
    /// The units in scope.
    pub(crate) pairs: &'a [&'a Pair],
    pub(crate) filter: &'a Filter<'a>,
}

/// What a change does to what the repository publishes.
#[derive(Debug, Default)]
pub(crate) struct Publishing {
    pub(super) plugins: Vec<PluginChange>,
    /// Those that both sides have, above some changed file.
    pub(super) marketplaces: Vec<MarketplaceChange>,
    /// The directories of the skills that have a changed file, or that lose a link.
    pub(super) skills: BTreeSet<String>,
    /// The files and links that the change adds, and that the run answers for.
    pub(super) added: Vec<String>,
    /// The folders of skills that the base has near them.
    pub(super) shelves: Vec<String>,
}

#[derive(Debug)]
pub(super) struct MarketplaceChange {
    pub(super) old: Arc<Marketplace>,
    pub(super) new: Arc<Marketplace>,
}

#[derive(Debug)]
pub(super) struct PluginChange {
    pub(super) old: Option<Plugin>,
    pub(super) new: Option<Plugin>,
    /// The changed files that its users get.
    pub(super) edited: Vec<String>,
    skills_added: Vec<String>,
    skills_removed: Vec<String>,
}

impl PluginChange {
    /// The plugin before and after, if both are there and can be read.
    pub(super) fn sides(&self) -> Option<(&Plugin, &Plugin)> {
        let sides = self.old.as_ref().zip(self.new.as_ref());
        sides.filter(|(old, new)| old.is_parsed() && new.is_parsed())
    }
}

/// What the units in scope say of the plugin in one directory.
#[derive(Default)]
struct Contents<'a> {
    /// The changed files that Claude Code loads from it.
    loaded: BTreeSet<&'a str>,
    /// The name and the entry file of each skill, in the base and in the head.
    skills: [BTreeMap<&'a str, &'a str>; 2],
}

type ByRoot<'a> = BTreeMap<&'a str, Vec<Arc<Marketplace>>>;

impl<'a> Survey<'a> {
    pub(crate) fn publishing(&self) -> Publishing {
        let change = self.change;
        let reach = Reach {
            base: Some(change.base()),
            ..Reach::whole(change.head(), self.filter)
        };
        let live: Vec<_> = change
            .files()
            .iter()
            .filter(|it| reach.is_live(&it.path))
            .collect();
        let above: BTreeSet<_> = live
            .iter()
            .flat_map(|it| paths::ancestors(&it.path))
            .collect();
        let contents = self.contents();
        let mut dirs: BTreeSet<String> = above
            .iter()
            .chain(contents.keys())
            .map(|&it| it.to_owned())
            .collect();

        let roots: BTreeSet<_> = above
            .iter()
            .copied()
            .chain(contents.keys().flat_map(|it| paths::upwards(it)))
            .collect();
        let sides = [change.base(), change.head()];
        let [old, new] = sides.map(|files| marketplaces_in(files, &roots));
        let mut marketplaces = Vec::new();
        for new in new.values().flatten().filter(|it| it.file.is_parsed) {
            let old = Marketplace::of(change.base(), new.host, &new.root);
            if let Some(old) = old.filter(|it| it.file.is_parsed) {
                if change.file(&new.file.source.path).is_some() {
                    dirs.extend(
                        relisted(&old, new)
                            .chain(relisted(new, &old))
                            .map(str::to_owned),
                    );
                }
                marketplaces.push(MarketplaceChange {
                    old,
                    new: Arc::clone(new),
                });
            }
        }

        let mut plugins = Vec::new();
        for dir in &dirs {
            let [old, new] = [(sides[0], &old), (sides[1], &new)].map(|(files, by_root)| {
                let above = paths::upwards(dir).filter_map(|root| by_root.get(root));
                let mut plugins = Plugin::all_in(files, dir, &Vec::from_iter(above.flatten()));
                plugins.retain(|it| !it.entries.is_empty() || !is_among_exhibits(files, dir));
                plugins
            });
            for (old, new) in paired(old, new) {
                plugins.push(self.plugin_change(old, new, contents.get(dir.as_str())));
            }
        }
        let added = live.iter().filter(|it| it.before.is_none());
        let skills = self.skills(&reach);
        Publishing {
            plugins,
            marketplaces,
            shelves: super::shelves::beside(&Reach::whole(change.base(), self.filter), &skills),
            skills,
            added: added.map(|it| it.path.clone()).collect(),
        }
    }

    fn skills(&self, reach: &Reach<'_>) -> BTreeSet<String> {
        let change = self.change;
        let units = self
            .pairs
            .iter()
            .flat_map(|pair| pair.base.iter().chain(&pair.head));
        let skills = units.filter_map(Unit::skill).filter(|it| !it.is_exhibit());
        let edited = skills
            .map(|it| it.dir().to_owned())
            .filter(|dir| change.touches(dir));
        let links = change
            .files()
            .iter()
            .filter(|it| it.before == Some(EntryKind::Link));
        let unlinked = links.filter_map(|link| Some(change.base().resolve(&link.path).ok()?.path));
        let is_a_skill = |dir: &String| {
            let entry = paths::join(dir, ENTRY_FILE);
            !dir.is_empty()
                && reach.is_live(&entry)
                && (change.base().exists(&entry) || change.head().exists(&entry))
        };
        edited.chain(unlinked).filter(is_a_skill).collect()
    }

    fn contents(&self) -> BTreeMap<&'a str, Contents<'a>> {
        let mut all = BTreeMap::<_, Contents<'_>>::new();
        for pair in self.pairs {
            for (side, unit) in [&pair.base, &pair.head].into_iter().enumerate() {
                let Some(unit) = unit else { continue };
                if let Some((skill, name)) = unit.skill().zip(unit.name.as_deref()) {
                    let roots = skill.placement.roots.iter().map(|(_, root)| root);
                    for root in roots.filter(|it| it.is_plugin && !skill.placement.is_sub_document)
                    {
                        all.entry(root.path.as_str()).or_default().skills[side]
                            .insert(name, &skill.path);
                    }
                }
                let claudes = unit
                    .readings
                    .iter()
                    .filter(|it| it.host == Host::ClaudeCode.name());
                for root in claudes.flat_map(|it| &it.roots).filter(|it| it.is_plugin) {
                    let sources = unit
                        .sources
                        .iter()
                        .filter_map(|it| self.change.file(&it.path));
                    let changed = sources.chain(self.change.below(&unit.root));
                    let loaded = &mut all.entry(root.path.as_str()).or_default().loaded;
                    loaded.extend(changed.map(|it| it.path.as_str()).filter(|path| {
                        *path == unit.id.path
                            || is_for_users(paths::below(&unit.root, path).unwrap_or(path))
                    }));
                }
            }
        }
        all
    }

    fn plugin_change(
        &self,
        old: Option<Plugin>,
        new: Option<Plugin>,
        contents: Option<&Contents<'_>>,
    ) -> PluginChange {
        let nothing = Contents::default();
        let Contents {
            loaded,
            skills: [before, after],
        } = contents.unwrap_or(&nothing);
        let only_in = |plugin: &Option<Plugin>,
                       own: &BTreeMap<&str, &str>,
                       other: &BTreeMap<&str, &str>|
         -> Vec<String> {
            let is_own = |path: &str| plugin.as_ref().is_some_and(|it| it.holds(path));
            let only = own
                .iter()
                .filter(|(name, path)| !other.contains_key(*name) && is_own(path));
            only.map(|(&name, _)| name.to_owned()).collect()
        };
        let mut edited = BTreeSet::new();
        if let Some(plugin) = &new {
            edited.extend(loaded.iter().copied().filter(|path| plugin.holds(path)));
            // A plugin at the top shares its directory with all else that the repository has.
            let is_at_the_top = plugin.dir.is_empty()
                || plugin
                    .entries
                    .iter()
                    .any(|it| it.marketplace.root == plugin.dir);
            if !is_at_the_top && !plugin.shares_its_directory {
                let changed = self
                    .change
                    .below(&plugin.dir)
                    .iter()
                    .map(|it| it.path.as_str());
                edited.extend(changed.filter(|path| {
                    let inside = paths::below(&plugin.dir, path).unwrap_or(path);
                    let is_a_notice = !inside.contains('/') && is_markdown(inside);
                    !is_a_notice && is_for_users(inside) && !self.filter.is_excluded(path)
                }));
            }
        }
        PluginChange {
            edited: edited.into_iter().map(str::to_owned).collect(),
            skills_added: only_in(&new, after, before),
            skills_removed: only_in(&old, before, after),
            old,
            new,
        }
    }
}

impl Publishing {
    /// The plugins that come, go, get another version, or gain or lose a skill.
    pub(crate) fn releases(&self) -> Vec<Release> {
        let mut releases = Vec::new();
        for change in &self.plugins {
            let sides = [&change.old, &change.new];
            let Some(plugin) = change.new.as_ref().or(change.old.as_ref()) else {
                continue;
            };
            let [from, to] =
                sides.map(|side| Some(side.as_ref()?.versions().into_iter().next()?.text));
            let release = Release {
                plugin: plugin.name.clone(),
                path: plugin.dir.clone(),
                added: change.old.is_none(),
                removed: change.new.is_none(),
                from,
                to,
                skills_added: change.skills_added.clone(),
                skills_removed: change.skills_removed.clone(),
            };
            let is_news = release.added
                || release.removed
                || release.from != release.to
                || !(release.skills_added.is_empty() && release.skills_removed.is_empty());
            if is_news && sides.into_iter().flatten().all(Plugin::is_parsed) {
                releases.push(release);
            }
        }
        releases
    }
}

fn marketplaces_in<'a>(files: &dyn Files, roots: &BTreeSet<&'a str>) -> ByRoot<'a> {
    // Every host keeps its marketplace in a hidden folder.
    let may_have_one = |root: &&&str| files.skim(root).iter().any(|it| it.name.starts_with('.'));
    let found = roots
        .iter()
        .filter(may_have_one)
        .map(|&root| (root, Marketplace::all_in(files, root)));
    found.collect()
}

/// The directories for which `one` has an entry that `other` lacks, or writes in another way.
fn relisted<'m>(one: &'m Marketplace, other: &'m Marketplace) -> impl Iterator<Item = &'m str> {
    let texts = |marketplace: &'m Marketplace, dir| {
        let places = marketplace.places_of(dir).iter();
        places.map(|&place| {
            marketplace
                .file
                .source
                .slice(marketplace.entries()[place].span)
        })
    };
    one.directories()
        .filter(move |dir| texts(one, dir).ne(texts(other, dir)))
}

/// The plugins of one directory, by their names if there are several.
fn paired(mut old: Vec<Plugin>, mut new: Vec<Plugin>) -> Vec<(Option<Plugin>, Option<Plugin>)> {
    match (old.len(), new.len()) {
        (0, 0) => return Vec::new(),
        (0 | 1, 0 | 1) => return vec![(old.pop(), new.pop())],
        _ => {}
    }
    let mut old: BTreeMap<_, _> = old.into_iter().map(|it| (it.name.clone(), it)).collect();
    let mut pairs: Vec<_> = new
        .into_iter()
        .map(|it| (old.remove(&it.name), Some(it)))
        .collect();
    pairs.extend(old.into_values().map(|it| (Some(it), None)));
    pairs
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
