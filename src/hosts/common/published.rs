//! What a repository publishes, in one shape for every host: the manifests of a plugin, and the marketplaces that list it.

use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashMap;

use super::{catalogue, host_file};
use crate::hosts::claude_code::json_files::{self, MARKETPLACE_FILE, PLUGIN_FILE};
use crate::hosts::{Host, loadout};
use crate::model::files::Files;
use crate::syntax::{Node, Source, Value, json};
use crate::text::paths;

/// Each host's own manifests, from a plugin's directory.
static MANIFESTS: LazyLock<Vec<(Host, &str)>> = LazyLock::new(|| {
    let mut all = vec![(Host::ClaudeCode, PLUGIN_FILE)];
    for &host in Host::ALL {
        let manifests = host
            .profile()
            .plugin
            .into_iter()
            .flat_map(|it| it.manifests);
        all.extend(
            manifests
                .filter(|it| !it.is_visit)
                .map(|it| (host, it.path)),
        );
    }
    all
});

/// Whether the plugin in `dir` has a manifest that is written for `host`.
pub(crate) fn has_manifest_for(files: &dyn Files, dir: &str, host: Host) -> bool {
    MANIFESTS
        .iter()
        .any(|&(own, path)| own == host && files.has(dir, path))
}

/// A JSON file that describes a plugin or lists some.
#[derive(Debug)]
pub(crate) struct Manifest {
    /// As a host sees it.
    pub(crate) path: String,
    pub(crate) source: Arc<Source>,
    /// Empty if the file does not parse, which the format rules report.
    pub(crate) tree: Arc<Node>,
    pub(crate) is_parsed: bool,
    pub(crate) is_claudes: bool,
}

impl Manifest {
    fn read(files: &dyn Files, dir: &str, relative: &str) -> Option<Arc<Self>> {
        if !files.has(dir, relative) {
            return None;
        }
        let path = paths::join(dir, relative);
        let (source, tree) = match host_file::strict_json(files, &path) {
            Some((source, tree)) => (source, Some(tree)),
            None => {
                let source = files.text(&path).ok()?;
                let tree = json::parse_with_comments(&source).ok();
                (source, tree.map(Arc::new))
            }
        };
        let tree = tree.filter(|tree| tree.is_map());
        Some(Arc::new(Self {
            path,
            source,
            is_parsed: tree.is_some(),
            tree: tree.unwrap_or_else(|| Arc::new(Node::EMPTY_MAP)),
            is_claudes: matches!(relative, PLUGIN_FILE | MARKETPLACE_FILE),
        }))
    }
}

/// The manifests of the plugin in `dir`, Claude Code's first. Hosts that have no profile here name theirs alike.
pub(crate) fn manifests(files: &dyn Files, dir: &str) -> Vec<Arc<Manifest>> {
    let entries = files.skim(dir);
    let folders = entries.iter().map(|entry| entry.name.as_str());
    let others: Vec<_> = folders
        .filter(|name| name.starts_with('.') && name.ends_with("-plugin"))
        .map(|name| format!("{name}/plugin.json"))
        .filter(|path| MANIFESTS.iter().all(|(_, known)| known != path))
        .collect();
    let all = MANIFESTS
        .iter()
        .map(|(_, path)| *path)
        .chain(others.iter().map(String::as_str));
    let mut found: Vec<_> = all
        .filter_map(|relative| Manifest::read(files, dir, relative))
        .collect();
    // Many programs have a `plugin.json`.
    if !found.is_empty() && !loadout::is_plugin(files, dir) {
        found.clear();
    }
    found
}

#[derive(Debug)]
pub(crate) struct Marketplace {
    pub(crate) file: Arc<Manifest>,
    pub(crate) host: Host,
    /// The directory that its paths start from.
    pub(crate) root: String,
    /// The places of the entries whose plugin lies in each directory of the repository.
    by_directory: FxHashMap<String, Vec<usize>>,
}

impl Marketplace {
    /// Each host's own, in `root`.
    pub(crate) fn all_in(files: &dyn Files, root: &str) -> Vec<Arc<Self>> {
        let of_host = |&host| Self::of(files, host, root);
        Host::ALL.iter().filter_map(of_host).collect()
    }

    pub(crate) fn of(files: &dyn Files, host: Host, root: &str) -> Option<Arc<Self>> {
        let relative = match host {
            Host::ClaudeCode => MARKETPLACE_FILE,
            _ => host.profile().marketplace().filter(|it| !it.is_visit)?.path,
        };
        if !files.has(root, relative) {
            return None;
        }
        let known = files.memo().of(&paths::join(root, relative), || {
            let mut marketplace = Self {
                file: Manifest::read(files, root, relative)?,
                host,
                root: root.to_owned(),
                by_directory: FxHashMap::default(),
            };
            let file = Arc::clone(&marketplace.file);
            for (place, entry) in catalogue::entries(&file.tree).iter().enumerate() {
                if let Some(dir) = marketplace.directory_of(entry) {
                    marketplace.by_directory.entry(dir).or_default().push(place);
                }
            }
            Some(Arc::new(marketplace))
        });
        Option::clone(&known)
    }

    /// If not, what it lists is unknown, and the format rules say why.
    pub(crate) fn has_a_list(&self) -> bool {
        self.file
            .tree
            .get("plugins")
            .is_some_and(|it| matches!(it.value, Value::List(_)))
    }

    pub(crate) fn entries(&self) -> &[Node] {
        catalogue::entries(&self.file.tree)
    }

    /// The places of the entries whose plugin is `dir`.
    pub(crate) fn places_of(&self, dir: &str) -> &[usize] {
        self.by_directory.get(dir).map_or(&[], Vec::as_slice)
    }

    /// The directories of its plugins, in no order.
    pub(crate) fn directories(&self) -> impl Iterator<Item = &str> {
        self.by_directory.keys().map(String::as_str)
    }

    /// `None` if the entry's plugin lies outside the repository.
    pub(crate) fn directory_of(&self, entry: &Node) -> Option<String> {
        let tree = &self.file.tree;
        let relative = match self.host {
            Host::ClaudeCode => json_files::local_source(
                json_files::plugin_root(tree),
                entry.get("source")?.as_str()?,
            ),
            _ => catalogue::directory(tree, entry),
        };
        Some(paths::join(&self.root, &relative?))
    }
}
