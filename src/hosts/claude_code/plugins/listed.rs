//! The paths that a `plugin.json` or a marketplace names. Every file of every plugin asks, so each manifest is
//! read once for a side of the change.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::has;
use crate::hosts::agent::Home;
use crate::hosts::claude_code::json_files::{JsonFile, MARKETPLACE_FILE, PLUGIN_FILE};
use crate::model::files::Files;
use crate::model::unit::Kind;
use crate::text::paths;

const KEYS: [&str; 3] = ["agents", "commands", "skills"];

/// A path that a manifest names as agents, commands or skills.
pub(crate) struct Listing {
    /// The plugin that it belongs to.
    pub(crate) root: String,
    pub(crate) key: &'static str,
    pub(crate) path: String,
    pub(crate) is_in_marketplace: bool,
}

/// What the `plugin.json` and the marketplace of one directory name.
#[derive(Default)]
pub(crate) struct Listed {
    /// In the order of the two files.
    pub(crate) all: Vec<Listing>,
    by_path: FxHashMap<String, Vec<usize>>,
    by_root: FxHashMap<String, Vec<usize>>,
    /// The keys and paths of the `plugin.json`, as written and through links.
    loaded: FxHashSet<(String, String)>,
    /// The keys that the `plugin.json` sets to paths.
    replaced: Vec<&'static str>,
}

impl Listed {
    /// `None` if `dir` has neither file.
    pub(crate) fn by(files: &dyn Files, dir: &str) -> Option<Arc<Self>> {
        (has(files, dir, PLUGIN_FILE) || has(files, dir, MARKETPLACE_FILE))
            .then(|| files.memo().of(dir, || Self::read(files, dir)))
    }

    fn read(files: &dyn Files, dir: &str) -> Self {
        let mut listed = Self::default();
        for (kind, name) in [
            (Kind::Plugin, PLUGIN_FILE),
            (Kind::Marketplace, MARKETPLACE_FILE),
        ] {
            let source = has(files, dir, name)
                .then(|| files.text(&paths::join(dir, name)).ok())
                .flatten();
            let source = source.filter(|source| KEYS.iter().any(|key| source.text.contains(key)));
            let Some(file) = source.map(|source| JsonFile::parse(kind, Home::plugin(dir), source))
            else {
                continue;
            };
            let is_in_marketplace = kind == Kind::Marketplace;
            for plugin in file.plugins() {
                let is_set = |key: &&str| {
                    plugin
                        .node
                        .get(key)
                        .is_some_and(|to| !to.is_map() && !to.is_null())
                };
                listed.replaced.extend(
                    KEYS.into_iter()
                        .filter(|key| !is_in_marketplace && is_set(key)),
                );
                listed
                    .all
                    .extend(plugin.paths().into_iter().filter_map(|(key, path)| {
                        let key = KEYS.into_iter().find(|known| *known == key)?;
                        Some(Listing {
                            root: plugin.root.clone()?,
                            key,
                            path: plugin.locate(path)?,
                            is_in_marketplace,
                        })
                    }));
            }
        }
        for (at, listing) in listed.all.iter().enumerate() {
            if !listing.is_in_marketplace {
                let real = files.resolve(&listing.path).map(|real| real.path);
                let places = real.into_iter().chain([listing.path.clone()]);
                listed
                    .loaded
                    .extend(places.map(|place| (listing.key.to_owned(), place)));
            }
            listed
                .by_path
                .entry(listing.path.clone())
                .or_default()
                .push(at);
            listed
                .by_root
                .entry(listing.root.clone())
                .or_default()
                .push(at);
        }
        listed
    }

    pub(super) fn of_plugin(&self, root: &str) -> impl Iterator<Item = &Listing> {
        self.by_root
            .get(root)
            .into_iter()
            .flatten()
            .map(|&at| &self.all[at])
    }

    /// Those that name `path`, or a directory above it, in order.
    pub(crate) fn holding(&self, path: &str) -> impl Iterator<Item = &Listing> {
        let places = std::iter::once(path).chain(paths::ancestors(path));
        let mut found: Vec<_> = places
            .filter_map(|place| self.by_path.get(place))
            .flatten()
            .collect();
        found.sort();
        found.into_iter().map(|&at| &self.all[at])
    }

    /// Whether the `plugin.json` loads what it lists in place of its `agents` or `commands` directory.
    pub(super) fn replaces(&self, key: &str) -> bool {
        self.replaced.contains(&key)
    }

    /// Whether the `plugin.json` leaves out a file of its directory `key`.
    pub(crate) fn leaves_out(&self, key: &str, path: &str) -> bool {
        let mut places = std::iter::once(path).chain(paths::ancestors(path));
        self.replaces(key)
            && !places.any(|place| self.loaded.contains(&(key.to_owned(), place.to_owned())))
    }
}

/// The local sources of a marketplace's entries.
#[derive(Default)]
struct Sources {
    paths: FxHashSet<String>,
    /// As they are written, where a `pluginRoot` makes a bare name enough.
    names: FxHashSet<String>,
}

/// Judged by the marketplace's text, so that a slip in its JSON does not unmake every plugin.
pub(crate) fn is_in_marketplace(files: &dyn Files, dir: &str) -> bool {
    let roots = std::iter::once(dir).chain(paths::ancestors(dir));
    roots
        .filter(|root| has(files, root, MARKETPLACE_FILE))
        .any(|root| {
            let read = || {
                files
                    .text(&paths::join(root, MARKETPLACE_FILE))
                    .map(|file| sources(&file.text))
            };
            let sources = files.memo().of(root, || read().unwrap_or_default());
            let below = paths::below(root, dir).unwrap_or_default();
            sources.paths.contains(below) || sources.names.contains(paths::name(below))
        })
}

fn sources(marketplace: &str) -> Sources {
    let values = marketplace.split("\"source\"").skip(1).filter_map(|rest| {
        rest.trim_start()
            .strip_prefix(':')?
            .trim_start()
            .strip_prefix('"')?
            .split('"')
            .next()
    });
    let has_root = marketplace.contains("\"pluginRoot\"");
    Sources {
        paths: values
            .clone()
            .filter_map(|value| paths::normalise("", value))
            .collect(),
        names: values.filter(|_| has_root).map(str::to_owned).collect(),
    }
}
