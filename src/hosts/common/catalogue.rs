//! A marketplace of any host but Claude Code: the plugins of the repository that it lists, and those from elsewhere.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::file_reader::{FileReader, local_path};
use super::host_file::HostFile;
use super::{plugin_layout, sources};
use crate::hosts::Host;
use crate::hosts::loadout::{Search, SearchRoot};
use crate::model::files::Files;
use crate::model::objection::Response;
use crate::syntax::Node;
use crate::text::paths;

/// The directories that a marketplace lists, from its root.
struct Listed(BTreeSet<String>);

pub(in crate::hosts) fn entries(marketplace: &Node) -> &[Node] {
    marketplace.get("plugins").map_or(&[], Node::items)
}

/// The path in an entry's `source`, if the plugin lies in the repository.
pub(in crate::hosts) fn local_source(entry: &Node) -> Option<&Node> {
    let source = entry.get("source")?;
    let path = match source.text("source") {
        Some("local") => source.get("path")?,
        Some(_) => source
            .get("url")
            .filter(|url| url.as_str().is_some_and(|url| url.starts_with('.')))?,
        None => source
            .get("path")
            .filter(|_| source.fields().len() == 1)
            .unwrap_or(source),
    };
    path.as_str()
        .filter(|path| !path.contains(':'))
        .map(|_| path)
}

/// The directory that `written` starts from, below the marketplace's root.
fn origin<'n>(marketplace: &'n Node, written: &str) -> &'n str {
    let prefix = marketplace
        .at(&["metadata", "pluginRoot"])
        .and_then(Node::as_str);
    let is_below = |prefix: &&str| {
        let [prefix, path] =
            [prefix, written].map(|path| paths::normalise("", path).unwrap_or_default());
        paths::within(&prefix, &path)
    };
    prefix
        .filter(|prefix| !is_below(prefix))
        .unwrap_or_default()
}

/// The directory of an entry's plugin from the marketplace's root, if it lies there.
pub(super) fn directory(marketplace: &Node, entry: &Node) -> Option<String> {
    let written = local_source(entry)?.as_str()?;
    local_path(origin(marketplace, written), written)
}

fn listed(files: &dyn Files, format: &HostFile, dir: &str) -> Option<Arc<Listed>> {
    if !files.has(dir, format.path) {
        return None;
    }
    let path = paths::join(dir, format.path);
    let (_, tree) = format.peek(files, &path)?;
    Some(files.memo().of(&path, || {
        let all = entries(&tree).iter();
        Listed(all.filter_map(|entry| directory(&tree, entry)).collect())
    }))
}

/// Whether a marketplace of `format` at or above `dir` lists it.
pub(in crate::hosts) fn lists(files: &dyn Files, format: &HostFile, dir: &str) -> bool {
    paths::upwards(dir).any(|root| {
        let listed = listed(files, format, root).zip(paths::below(root, dir));
        listed.is_some_and(|(listed, relative)| listed.0.contains(relative))
    })
}

/// Adds the plugins that the project's marketplace lists.
pub(in crate::hosts) fn search(
    search: &mut Search<'_>,
    host: Host,
    project: &SearchRoot,
    format: &HostFile,
) {
    let listed = listed(search.files(), format, &project.place.real);
    for relative in listed.iter().flat_map(|listed| &listed.0) {
        if let Some(place) = search.directory(project, relative) {
            plugin_layout::search(search, host, &place);
        }
    }
}

/// Notes where each plugin comes from.
pub(in crate::hosts) fn read(file: &mut FileReader<'_>) {
    let all = entries(file.tree);
    for path in all.iter().filter_map(local_source) {
        let written = path.as_str().unwrap_or_default();
        if let Some(dir) = paths::normalise(file.root(), origin(file.tree, written)) {
            file.refer(
                path.span,
                written,
                &dir,
                Response::skips("fail[s] to install the plugin"),
            );
        }
    }
    let (remote, commands) = (
        all.iter().filter(|entry| local_source(entry).is_none()),
        file.commands(),
    );
    sources::add(&mut file.grants, file.source, remote, &commands);
}
