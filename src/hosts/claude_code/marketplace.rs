//! The directories and files that a marketplace or a `plugin.json` names, for the search to follow.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::json_files::{self, MARKETPLACE_FILE, PLUGIN_FILE};
use crate::model::files::Files;
use crate::syntax::{Node, json, one_or_many};
use crate::text::paths;

const KEYS: [&str; 4] = ["agents", "commands", "skills", "workflows"];

/// The components that a `plugin.json`, or a marketplace's entries for one plugin, list.
#[derive(Debug, Default)]
pub(super) struct Components {
    /// Each key with a path from the plugin's root.
    listed: BTreeSet<(&'static str, String)>,
    /// The keys that are set to paths.
    replaced: Vec<&'static str>,
}

impl Components {
    pub(super) fn of_plugin(files: &dyn Files, root: &str) -> Arc<Self> {
        files.memo().of(root, || {
            let mut components = Self::default();
            if let Ok(source) = files.text(&paths::join(root, PLUGIN_FILE))
                && let Ok(tree) = json::parse(&source)
            {
                components.add(&tree);
            }
            components
        })
    }

    fn add(&mut self, plugin: &Node) {
        for key in KEYS {
            let Some(value) = plugin.get(key).filter(|value| !value.is_null()) else {
                continue;
            };
            if !value.is_map() {
                self.replaced.push(key);
            }
            // A map gives each command a name, and says under `source` where its text is.
            let named = value
                .fields()
                .iter()
                .filter_map(|field| field.value.get("source"));
            for written in one_or_many(value)
                .iter()
                .chain(named)
                .filter_map(Node::as_str)
            {
                self.listed
                    .extend(paths::normalise("", written).map(|path| (key, path)));
            }
        }
    }

    pub(super) fn paths(&self, key: &'static str) -> impl Iterator<Item = &str> {
        let of_key = self.listed.iter().filter(move |(own, _)| *own == key);
        of_key.map(|(_, path)| path.as_str())
    }

    pub(super) fn replaces(&self, key: &str) -> bool {
        self.replaced.contains(&key)
    }
}

/// The plugins of a marketplace that lie in the repository.
#[derive(Debug, Default)]
pub(super) struct Catalogue {
    /// By their path from the marketplace's root.
    pub(super) plugins: BTreeMap<String, Components>,
}

impl Catalogue {
    /// `None` if `dir` has no marketplace.
    pub(super) fn of(files: &dyn Files, dir: &str) -> Option<Arc<Self>> {
        files
            .has(dir, MARKETPLACE_FILE)
            .then(|| files.memo().of(dir, || Self::read(files, dir)))
    }

    fn read(files: &dyn Files, dir: &str) -> Self {
        let mut catalogue = Self::default();
        let Ok(source) = files.text(&paths::join(dir, MARKETPLACE_FILE)) else {
            return catalogue;
        };
        let Ok(tree) = json::parse(&source) else {
            // A slip in the JSON has a finding of its own. It must not unmake every plugin, which would hide
            // their changes now and make all their powers new once the slip is mended.
            let prefix = values_in_text(&source.text, "pluginRoot").next();
            for written in values_in_text(&source.text, "source") {
                let path = json_files::local_source(prefix, written);
                catalogue
                    .plugins
                    .extend(path.map(|path| (path, Components::default())));
            }
            return catalogue;
        };
        let prefix = json_files::plugin_root(&tree);
        for entry in tree.get("plugins").map_or(&[][..], Node::items) {
            let written = entry.get("source").and_then(Node::as_str);
            if let Some(path) =
                written.and_then(|written| json_files::local_source(prefix, written))
            {
                catalogue.plugins.entry(path).or_default().add(entry);
            }
        }
        catalogue
    }
}

/// Each string that follows `"key":` in a text that is nearly JSON.
fn values_in_text<'a>(text: &'a str, key: &str) -> impl Iterator<Item = &'a str> {
    let after_keys: Vec<_> = text.split(&format!("\"{key}\"")).skip(1).collect();
    after_keys.into_iter().filter_map(|rest| {
        let value = rest
            .trim_start()
            .strip_prefix(':')?
            .trim_start()
            .strip_prefix('"')?;
        value.split('"').next()
    })
}

/// The marketplaces at or above `dir` that list it, each with the path by which it does.
pub(super) fn listing<'a>(
    files: &'a dyn Files,
    dir: &'a str,
) -> impl Iterator<Item = (Arc<Catalogue>, &'a str)> {
    paths::upwards(dir).filter_map(move |root| {
        let (catalogue, relative) = (Catalogue::of(files, root)?, paths::below(root, dir)?);
        catalogue
            .plugins
            .contains_key(relative)
            .then_some((catalogue, relative))
    })
}

pub(super) fn lists(files: &dyn Files, dir: &str) -> bool {
    listing(files, dir).next().is_some()
}
