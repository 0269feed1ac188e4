//! Where a host finds the manifest and the components of a plugin, and what it minds in the paths that name them.

use std::sync::Arc;

use super::file_reader::{FileReader, local_path};
use super::host_file::HostFile;
use super::server_table::{self, ServerDialect};
use super::{agent_plugins, file_loading};
use crate::hosts::loadout::{Search, SearchRoot};
use crate::hosts::{Host, Readers};
use crate::model::files::Files;
use crate::model::loadout::{Outcome, Place};
use crate::model::objection::{Ground, Response};
use crate::model::unit::{Kind, Unit, UnitId};
use crate::syntax::{Node, one_or_many};
use crate::text::paths;
use crate::text::phrase::code;

pub(crate) struct PluginLayout {
    /// The first that is there counts.
    pub(crate) manifests: &'static [HostFile],
    pub(crate) components: &'static [Component],
    /// Whether the manifest's `skills` can name more of them.
    pub(in crate::hosts) names_skills: bool,
    /// Whether it ignores a path that does not start with `./`.
    pub(in crate::hosts) needs_dot: bool,
}

pub(crate) struct Component {
    /// The manifest's key for it. Empty if it has none.
    pub(in crate::hosts) key: &'static str,
    /// Where it lies by default. The first also says how to read a file that the manifest names.
    pub(crate) files: &'static [HostFile],
    /// Whether the key takes the place of the default.
    pub(in crate::hosts) replaces: bool,
    /// Whether what the manifest holds itself counts only inside a second key of the same name.
    pub(in crate::hosts) is_wrapped: bool,
}

impl Component {
    pub(in crate::hosts) const fn fixed(files: &'static [HostFile]) -> Self {
        Self::added_by("", files)
    }

    pub(in crate::hosts) const fn added_by(key: &'static str, files: &'static [HostFile]) -> Self {
        Self {
            key,
            files,
            replaces: false,
            is_wrapped: false,
        }
    }

    pub(in crate::hosts) const fn replaced_by(
        key: &'static str,
        files: &'static [HostFile],
    ) -> Self {
        Self {
            key,
            files,
            replaces: true,
            is_wrapped: false,
        }
    }
}

impl PluginLayout {
    fn manifest(&'static self, files: &dyn Files, dir: &str) -> Option<&'static HostFile> {
        // The cross-vendor manifest has a layout of its own.
        let is_own = |manifest: &&HostFile| {
            manifest.path != agent_plugins::MANIFEST.path
                || std::ptr::eq(self, &raw const agent_plugins::LAYOUT)
                    == agent_plugins::is_at(files, dir)
        };
        self.manifests
            .iter()
            .filter(|manifest| files.has(dir, manifest.path))
            .find(is_own)
    }

    /// The paths at `key` that the host follows, from the plugin's directory.
    fn listed<'n>(
        &self,
        manifest: Option<&'n Node>,
        key: &str,
    ) -> impl Iterator<Item = String> + use<'n> {
        let needs_dot = self.needs_dot;
        let items = manifest
            .and_then(|manifest| manifest.get(key))
            .into_iter()
            .flat_map(one_or_many);
        let written = items
            .filter_map(Node::as_str)
            .filter(move |path| !needs_dot || path.starts_with("./"));
        written.filter_map(|path| paths::normalise("", path.split('*').next().unwrap_or(path)))
    }
}

/// The layouts by which `host` reads the plugin in `dir`.
fn layouts(
    files: &dyn Files,
    host: Host,
    dir: &str,
) -> impl Iterator<Item = &'static PluginLayout> {
    let profile = host.profile();
    let is_shared = profile.takes_agent_plugins && agent_plugins::is_at(files, dir);
    let has_own =
        |layout: &&'static PluginLayout| layout.manifest(files, dir).is_some_and(|it| !it.is_visit);
    let own = profile
        .plugin
        .filter(|layout| !is_shared || has_own(layout));
    is_shared
        .then_some(&agent_plugins::LAYOUT)
        .into_iter()
        .chain(own)
}

/// Whether `host` loads the plugin's `skills`. Those that a manifest names take its place.
fn takes_default_skills(files: &dyn Files, host: Host, dir: &str) -> bool {
    let names_others = |layout: &'static PluginLayout| {
        let peeked = layout
            .manifest(files, dir)
            .and_then(|it| it.peek(files, &paths::join(dir, it.path)));
        let listed: Vec<_> = layout
            .listed(peeked.as_ref().map(|(_, tree)| &**tree), "skills")
            .collect();
        layout.names_skills
            && !listed.is_empty()
            && listed.iter().all(|path| !matches!(&**path, "" | "skills"))
    };
    let mut all = layouts(files, host, dir).peekable();
    all.peek().is_none() || !all.all(names_others)
}

/// Adds what `host` loads from the plugin at `place`.
pub(in crate::hosts) fn search(search: &mut Search<'_>, host: Host, place: &Place) {
    let (files, dir) = (search.files(), &place.real);
    if takes_default_skills(files, host, dir) {
        search.skills(
            &SearchRoot::plugin(place.clone(), Readers::new(&[host], &[])),
            "skills",
        );
    }
    for layout in layouts(files, host, dir) {
        let manifest = layout.manifest(files, dir);
        let readers = match manifest.is_some_and(|manifest| manifest.is_visit) {
            true => Readers::new(&[], &[host]),
            false => Readers::new(&[host], &[]),
        };
        let origin = SearchRoot::plugin(place.clone(), readers);
        let tree = manifest.and_then(|manifest| {
            search.host_files(&origin, manifest);
            Some(manifest.peek(files, &paths::join(dir, manifest.path))?.1)
        });
        for path in layout
            .listed(tree.as_deref().filter(|_| layout.names_skills), "skills")
            .filter(|path| path != "skills")
        {
            search.listed_skills(&origin, &path);
        }
        for component in layout.components {
            let mut is_named = tree
                .as_ref()
                .and_then(|tree| tree.get(component.key))
                .is_some_and(|inline| {
                    inline.is_map()
                        && (!component.is_wrapped || inline.get(component.key).is_some())
                });
            for path in layout.listed(tree.as_deref(), component.key) {
                search.host_files_at(&origin, &path, &component.files[0]);
                is_named = true;
            }
            for file in component
                .files
                .iter()
                .filter(|_| !(is_named && component.replaces))
            {
                search.host_files(&origin, file);
            }
        }
    }
}

/// The objects that a manifest has at `key` in the place of paths.
pub(in crate::hosts) fn inline<'a>(
    file: &FileReader<'a>,
    key: &str,
) -> impl Iterator<Item = &'a Node> + use<'a> {
    file.tree
        .get(key)
        .map_or(&[][..], one_or_many)
        .iter()
        .filter(|node| node.is_map())
}

/// Reads the servers that a manifest declares itself.
pub(in crate::hosts) fn read_inline_servers(
    file: &mut FileReader<'_>,
    key: &str,
    dialect: &ServerDialect,
) {
    for table in inline(file, key) {
        server_table::read(file, table.get(key).unwrap_or(table), dialect);
    }
}

/// Notes each path that the manifest names, or why the host does not follow it.
pub(in crate::hosts) fn check_paths(file: &mut FileReader<'_>, layout: &PluginLayout) {
    let keys = layout
        .components
        .iter()
        .map(|component| component.key)
        .chain(["skills"]);
    for key in keys.filter(|key| !key.is_empty()) {
        for (span, written) in file
            .fields()
            .strings(key)
            .filter(|(_, path)| !path.contains([':', '*']))
        {
            let (what, help) = if written.starts_with('/')
                || paths::normalise("", written).is_none()
            {
                (
                    "leads out of the plugin",
                    "Move what it names into the plugin.",
                )
            } else if layout.needs_dot && !written.starts_with("./") {
                ("does not start with `./`", "Put `./` before it.")
            } else {
                // A publishing step often copies a plugin's parts from the top of the repository.
                let top = local_path("", written).filter(|_| !file.root().is_empty());
                let is_assembled = top.is_some_and(|path| is_kept_at_the_top(file.files, &path));
                let response = Response::skips("load[s] the plugin without it");
                if file.refer(span, written, file.root(), response).is_some()
                    && let Some(reference) = file.unit.references.last_mut()
                {
                    reference.is_certain = !is_assembled;
                }
                continue;
            };
            let what = format!("The path {} {what}.", code(written));
            file.object(Ground::Path, span, what, Response::IGNORES)
                .about(written)
                .help(help);
        }
    }
}

fn is_kept_at_the_top(files: &dyn Files, path: &str) -> bool {
    let as_agent = path
        .strip_suffix(".md")
        .map(|stem| format!("{stem}.agent.md"));
    files.exists(path) || as_agent.is_some_and(|path| files.exists(&path))
}

/// The manifest of the plugin in `dir` that `host` goes by.
fn manifest(files: &dyn Files, host: Host, dir: &str) -> Option<&'static HostFile> {
    layouts(files, host, dir).find_map(|layout| layout.manifest(files, dir))
}

/// The path of that manifest, and the name in it.
pub(in crate::hosts) fn declared_name(
    files: &dyn Files,
    host: Host,
    dir: &str,
) -> Option<(String, String)> {
    let format = manifest(files, host, dir)?;
    let path = paths::join(dir, format.path);
    let name = format.peek(files, &path)?.1.text("name")?.to_owned();
    Some((path, name))
}

pub(in crate::hosts) fn has_manifest(files: &dyn Files, host: Host, dir: &str) -> bool {
    manifest(files, host, dir).is_some()
}

/// The same name, or else the directory's.
pub(crate) fn name(files: &dyn Files, host: Host, dir: &str) -> Option<String> {
    let name = declared_name(files, host, dir)
        .map_or_else(|| paths::name(dir).to_owned(), |(_, name)| name);
    (!name.is_empty()).then_some(name)
}

/// Has the snapshot remember what a search asks about the plugin in `dir`.
pub(in crate::hosts) fn read_ahead(files: &dyn Files, host: Host, dir: &str) {
    takes_default_skills(files, host, dir);
    is_refused(files, host, dir);
}

/// Whether `host` loads nothing of the plugin in `dir`, for a fault of its manifest.
pub(in crate::hosts) fn is_refused(files: &dyn Files, host: Host, dir: &str) -> bool {
    struct IsRefused(bool);
    let Some(format) = manifest(files, host, dir) else {
        return false;
    };
    let known: Arc<IsRefused> = files.memo().of(&format!("{}/{dir}", host.name()), || {
        let origin = SearchRoot::plugin(Place::plain(dir), Readers::new(&[host], &[]));
        let entry = origin.entry_of(format, origin.place.join(format.path));
        let mut unit = Unit::unread(&UnitId {
            path: entry.place.real.clone(),
            kind: Kind::Plugin,
        });
        file_loading::load(files, host, &entry, format, &mut unit);
        IsRefused(
            unit.readings
                .iter()
                .any(|reading| matches!(reading.outcome, Outcome::Dropped { .. })),
        )
    });
    known.0
}
