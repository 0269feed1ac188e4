//! One published plugin on one side of a change: its manifests, and its entries in the marketplaces above it.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::version::Version;
use crate::hosts::Host;
use crate::hosts::common::published::{self, Manifest, Marketplace};
use crate::model::files::Files;
use crate::syntax::{Node, one_or_many};
use crate::text::paths;

/// The keys that list a plugin's prompts.
pub(super) const LISTS: [&str; 3] = ["skills", "agents", "commands"];

#[derive(Debug)]
pub(super) struct Plugin {
    pub(super) dir: String,
    pub(super) name: String,
    pub(super) manifests: Vec<Arc<Manifest>>,
    pub(super) entries: Vec<Entry>,
    /// Whether other plugins have the same directory, and only their entries tell them apart.
    pub(super) shares_its_directory: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub(super) marketplace: Arc<Marketplace>,
    place: usize,
}

impl Entry {
    pub(super) fn node(&self) -> &Node {
        &self.marketplace.entries()[self.place]
    }

    fn name(&self) -> &str {
        self.node().text("name").unwrap_or_default()
    }

    fn is_claudes(&self) -> bool {
        self.marketplace.host == Host::ClaudeCode
    }
}

impl Plugin {
    /// `above` has the marketplaces at and above `dir`.
    pub(super) fn all_in(files: &dyn Files, dir: &str, above: &[&Arc<Marketplace>]) -> Vec<Self> {
        let mut entries = Vec::new();
        for &marketplace in above {
            entries.extend(marketplace.places_of(dir).iter().map(|&place| Entry {
                marketplace: Arc::clone(marketplace),
                place,
            }));
        }
        let manifests = published::manifests(files, dir);
        if manifests.is_empty() && (entries.is_empty() || !files.exists(dir)) {
            return Vec::new();
        }
        let is_shared = above.iter().any(|it| it.places_of(dir).len() > 1);
        if is_shared {
            entries.sort_by(|a, b| a.name().cmp(b.name()));
        }
        let plugin = |entries: &[Entry]| {
            let listed = entries
                .first()
                .map(Entry::name)
                .filter(|name| !name.is_empty());
            let own = || manifests.iter().find_map(|it| it.tree.text("name"));
            Self {
                dir: dir.to_owned(),
                name: listed.or_else(own).unwrap_or(paths::name(dir)).to_owned(),
                manifests: manifests.clone(),
                entries: entries.to_vec(),
                shares_its_directory: is_shared,
            }
        };
        match is_shared {
            true => entries
                .chunk_by(|a, b| a.name() == b.name())
                .map(plugin)
                .collect(),
            false => vec![plugin(&entries)],
        }
    }

    /// Whether all its manifests parse. If not, what they say is unknown, and not absent.
    pub(super) fn is_parsed(&self) -> bool {
        self.manifests.iter().all(|it| it.is_parsed)
    }

    /// Those of its manifests, and then those of its entries.
    pub(super) fn versions(&self) -> Vec<Version> {
        let own = self.manifests.iter().map(|it| Version::of(it, &it.tree));
        let listed = self
            .entries
            .iter()
            .map(|it| Version::of(&it.marketplace.file, it.node()));
        own.chain(listed).flatten().collect()
    }

    /// The version by which Claude Code tells whether there is an update. Without one, it goes by the commit.
    pub(super) fn fixed_version(&self) -> Option<Version> {
        self.versions().into_iter().find(|it| it.file.is_claudes)
    }

    /// The paths that its entry lists, if it shares its directory. With none listed, all of the directory is its own.
    pub(super) fn share(&self) -> Option<Vec<String>> {
        let entry = self
            .entries
            .iter()
            .find(|it| it.is_claudes() && self.shares_its_directory)?;
        let listed = LISTS
            .iter()
            .flat_map(|key| listed_paths(entry.node(), key, &self.dir));
        Some(Vec::from_iter(listed.map(|(_, path)| path))).filter(|it| !it.is_empty())
    }

    /// The names of its skills, if only its entry's list says which of the directory's it has.
    pub(super) fn listed_skills(&self) -> Option<BTreeSet<String>> {
        let entry = self
            .entries
            .iter()
            .find(|it| self.shares_its_directory || it.marketplace.root == self.dir)?;
        let listed = listed_paths(entry.node(), "skills", &self.dir);
        let names: BTreeSet<_> = listed
            .map(|(_, path)| paths::name(&path).to_owned())
            .collect();
        let has_whole_folders = names.contains("skills") || names.contains("");
        (!names.is_empty() && !has_whole_folders).then_some(names)
    }
}

/// The items of the list at `key`, each with the path that it stands for.
pub(super) fn listed_paths<'a>(
    holder: &'a Node,
    key: &str,
    dir: &'a str,
) -> impl Iterator<Item = (&'a Node, String)> + use<'a> {
    let items = holder.get(key).map_or(&[][..], one_or_many).iter();
    items.filter_map(move |item| Some((item, paths::normalise(dir, item.as_str()?)?)))
}

/// Where an entry's plugin comes from, whichever commit that is pinned to.
pub(super) fn origin(marketplace: &Marketplace, entry: &Node) -> Option<String> {
    if let Some(dir) = marketplace.directory_of(entry) {
        // Plugins that share a directory differ in what they list.
        let first = entry
            .get("skills")
            .and_then(|it| it.items().first()?.as_str());
        let first = first.filter(|_| marketplace.places_of(&dir).len() > 1);
        return Some(dir + first.unwrap_or_default());
    }
    let source = entry.get("source")?;
    let place = ["repo", "url", "package"]
        .iter()
        .find_map(|key| source.text(key))?;
    Some(format!(
        "{}:{}",
        place.trim_end_matches(".git"),
        source.text("path").unwrap_or_default()
    ))
}
