//! Claude Code's JSON files: plugin and marketplace manifests, hooks, servers, monitors and settings.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::schema::{self, Defect};
use crate::model::files::Files;
use crate::model::loadout::{Place, Root};
use crate::model::unit::{Kind, Unit};
use crate::syntax::one_or_many;
use crate::syntax::{Field, Node, ReadError, Source, SyntaxError, Value, json};
use crate::text::paths;

pub(crate) const PLUGIN_FILE: &str = ".claude-plugin/plugin.json";
pub(crate) const MARKETPLACE_FILE: &str = ".claude-plugin/marketplace.json";
pub(crate) const HOOKS_FILE: &str = "hooks/hooks.json";

/// The files of a project whose grants hold for all of it, from its root.
pub(super) const PROJECT_FILES: [(&str, Kind); 3] = [
    (".claude/settings.json", Kind::Settings),
    (".claude/settings.local.json", Kind::Settings),
    (".mcp.json", Kind::Mcp),
];

/// The files that a plugin has without naming them, from its root.
pub(crate) const PLUGIN_FILES: [(&str, Kind); 6] = [
    (PLUGIN_FILE, Kind::Plugin),
    (HOOKS_FILE, Kind::Hooks),
    (".mcp.json", Kind::Mcp),
    (".lsp.json", Kind::Lsp),
    ("monitors/monitors.json", Kind::Monitors),
    ("settings.json", Kind::Settings),
];

/// The keys of a plugin that hold one path or several.
pub(crate) const PATH_KEYS: [&str; 5] =
    ["skills", "commands", "agents", "workflows", "outputStyles"];

/// The keys of a plugin that hold configuration, or the paths of files that do.
pub(crate) const CONFIG_KEYS: [(&[&str], Kind); 5] = [
    (&["hooks"], Kind::Hooks),
    (&["mcpServers"], Kind::Mcp),
    (&["lspServers"], Kind::Lsp),
    (&["monitors"], Kind::Monitors),
    (&["experimental", "monitors"], Kind::Monitors),
];

#[derive(Debug)]
pub(crate) struct ConfigFiles {
    pub(crate) file: JsonFile,
    /// The files of hooks and servers that it names, but for those that are units of their own.
    pub(crate) parts: Vec<JsonFile>,
    /// Each of those under the path that names it.
    pub(super) part_places: Vec<Place>,
    /// Those that exist and cannot be read.
    pub(super) unread_parts: Vec<(String, ReadError)>,
}

/// Reads the file at `path`, and the files of hooks and servers that it names.
pub(super) fn read(
    files: &dyn Files,
    path: &str,
    kind: Kind,
    root: &Root,
) -> Result<ConfigFiles, ReadError> {
    let file = JsonFile::parse(kind, root.clone(), files.text(path)?);
    let (mut parts, mut part_places, mut unread_parts) = (Vec::new(), Vec::new(), Vec::new());
    let mut seen = FxHashSet::default();
    for plugin in file.plugins() {
        let Some(root) = &plugin.root else { continue };
        for (kind, node) in plugin.configuration() {
            let Some(path) = plugin.locate(node) else {
                continue;
            };
            let is_unit = PLUGIN_FILES
                .iter()
                .any(|&own| Some(own) == paths::below(root, &path).zip(Some(kind)));
            let is_bundle = matches!(paths::extension(&path), Some("mcpb" | "dxt"));
            if is_unit || is_bundle || !seen.insert((path.clone(), kind)) {
                continue;
            }
            match files.text(&path) {
                Ok(source) => {
                    part_places.push(Place {
                        seen: path,
                        real: source.path.clone(),
                    });
                    parts.push(JsonFile::parse(kind, Root::plugin(root), source));
                }
                Err(ReadError::Missing | ReadError::NotAFile | ReadError::InSubmodule) => {}
                Err(error) => unread_parts.push((path, error)),
            }
        }
    }
    Ok(ConfigFiles {
        file,
        parts,
        part_places,
        unread_parts,
    })
}

impl Unit {
    pub(crate) fn config(&self) -> Option<&ConfigFiles> {
        self.document()
    }
}

#[derive(Debug)]
pub(crate) struct JsonFile {
    pub(crate) kind: Kind,
    pub(crate) root: Root,
    pub(crate) source: Arc<Source>,
    pub(crate) tree: Result<Node, SyntaxError>,
    /// Those inside its hooks and servers are left to its `sections`.
    pub(crate) defects: Vec<Defect>,
}

impl JsonFile {
    pub(crate) fn parse(kind: Kind, root: Root, source: Arc<Source>) -> Self {
        // Claude Code takes an empty settings file for no settings.
        let is_blank = kind == Kind::Settings && source.slice(source.content()).trim().is_empty();
        let nothing = || Node {
            span: source.content(),
            value: Value::Map(Vec::new()),
        };
        let tree = if is_blank {
            Ok(nothing())
        } else {
            json::parse(&source)
        };
        let mut file = Self {
            kind,
            root,
            source,
            tree,
            defects: Vec::new(),
        };
        if let Ok(tree) = &file.tree {
            file.defects = schema::defects(&file, tree);
        }
        file
    }

    /// The plugins that it describes: itself, or a marketplace's entries.
    pub(crate) fn plugins(&self) -> Vec<Plugin<'_>> {
        match (&self.tree, self.kind) {
            (Ok(node), Kind::Plugin) => vec![Plugin {
                node,
                root: Some(self.root.path.clone()),
            }],
            (Ok(tree), Kind::Marketplace) => {
                let prefix = plugin_root(tree);
                let entry = |node| {
                    let written = Node::get(node, "source").and_then(Node::as_str);
                    let path = written.and_then(|written| local_source(prefix, written));
                    Plugin {
                        node,
                        root: path.map(|path| paths::join(&self.root.path, &path)),
                    }
                };
                tree.get("plugins")
                    .map_or(&[][..], Node::items)
                    .iter()
                    .map(entry)
                    .collect()
            }
            _ => Vec::new(),
        }
    }
}

impl ConfigFiles {
    /// Its own file, then its parts.
    pub(crate) fn files(&self) -> impl Iterator<Item = &JsonFile> {
        std::iter::once(&self.file).chain(&self.parts)
    }

    /// The tree of its own file, if that is a valid one of `kind`.
    pub(crate) fn tree_of(&self, kind: Kind) -> Option<&Node> {
        self.file
            .tree
            .as_ref()
            .ok()
            .filter(|_| self.file.kind == kind)
    }
}

/// A `plugin.json`, or an entry of a marketplace, which takes the same fields.
#[derive(Debug)]
pub(crate) struct Plugin<'a> {
    pub(crate) node: &'a Node,
    /// `None` if the plugin lies outside the repository.
    pub(crate) root: Option<String>,
}

impl<'a> Plugin<'a> {
    pub(crate) fn name(&self) -> Option<&'a str> {
        self.node.text("name")
    }

    /// The fields that add components.
    pub(crate) fn components(&self) -> impl Iterator<Item = &'a Field> + use<'a> {
        let node = self.node;
        let keys = PATH_KEYS
            .into_iter()
            .chain(["hooks", "mcpServers", "lspServers"]);
        keys.filter_map(|key| node.field(key))
    }

    /// Each path that it names, with its key.
    pub(crate) fn paths(&self) -> Vec<(&'a str, &'a Node)> {
        let written = |field: &'a Field| {
            one_or_many(&field.value)
                .iter()
                .map(|node| (&*field.key, node))
        };
        let is_path = |node: &Node| node.as_str().is_some_and(|text| !text.contains("://"));
        self.components()
            .flat_map(written)
            .filter(|(_, node)| is_path(node))
            .collect()
    }

    /// Where a path that it names lies in the repository, if that is inside the plugin.
    pub(crate) fn locate(&self, path: &Node) -> Option<String> {
        Some(paths::join(
            self.root.as_deref()?,
            &paths::normalise("", path.as_str()?)?,
        ))
    }

    /// Each value of its [`CONFIG_KEYS`]: a path, or the configuration itself.
    pub(crate) fn configuration(&self) -> impl Iterator<Item = (Kind, &'a Node)> + use<'a> {
        let node = self.node;
        let values = CONFIG_KEYS
            .into_iter()
            .filter_map(|(keys, kind)| Some((kind, node.at(keys)?)));
        values.flat_map(|(kind, value)| one_or_many(value).iter().map(move |node| (kind, node)))
    }
}

/// The directory that a marketplace's bare sources start from.
pub(crate) fn plugin_root(marketplace: &Node) -> Option<&str> {
    marketplace.at(&["metadata", "pluginRoot"])?.as_str()
}

/// The directory of a plugin from the marketplace's root, if the entry's `source` is inside that root.
pub(in crate::hosts) fn local_source(prefix: Option<&str>, source: &str) -> Option<String> {
    if source.starts_with('/') || source.contains(':') {
        return None;
    }
    let prefix = if source.starts_with('.') {
        None
    } else {
        prefix
    };
    paths::normalise(prefix.unwrap_or_default(), source)
}
