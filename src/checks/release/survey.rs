//! Which plugins, marketplaces and skills a change touches. It reads manifests and marketplaces, and no skill.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::plugin::Plugin;
use super::plugin_change::{Contents, PluginChange};
use super::shelves::Shelves;
use crate::hosts::common::package::is_among_exhibits;
use crate::hosts::common::published::Marketplace;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::hosts::loadout::{Filter, Reach};
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files};
use crate::model::pair::Pair;
use crate::model::report::Release;
use crate::model::unit::Unit;
use crate::text::paths;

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
    pub(super) shelves: Shelves,
}

#[derive(Debug)]
pub(super) struct MarketplaceChange {
    pub(super) old: Arc<Marketplace>,
    pub(super) new: Arc<Marketplace>,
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
        let contents = Contents::by_plugin(change, self.pairs);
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
        for new in new.values().flatten().filter(|it| it.has_a_list()) {
            let old = Marketplace::of(change.base(), new.host, &new.root);
            if let Some(old) = old.filter(|it| it.has_a_list()) {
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

        let (mut plugins, nothing) = (Vec::new(), Contents::default());
        for dir in &dirs {
            let [old, new] = [(sides[0], &old), (sides[1], &new)].map(|(files, by_root)| {
                let above = paths::upwards(dir).filter_map(|root| by_root.get(root));
                let mut plugins = Plugin::all_in(files, dir, &Vec::from_iter(above.flatten()));
                plugins.retain(|it| !it.entries.is_empty() || !is_among_exhibits(files, dir));
                plugins
            });
            for (old, new) in paired(old, new) {
                let contents = contents.get(dir.as_str()).unwrap_or(&nothing);
                plugins.push(PluginChange::new(self, old, new, contents));
            }
        }
        let added = live.iter().filter(|it| it.before.is_none());
        let skills = self.skills(&reach);
        Publishing {
            plugins: PluginChange::follow_moves(plugins),
            marketplaces,
            shelves: Shelves::near(&Reach::whole(change.base(), self.filter), &skills),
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
}

impl Publishing {
    pub(crate) fn releases(&self) -> Vec<Release> {
        self.plugins
            .iter()
            .filter_map(PluginChange::release)
            .collect()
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
