//! The plugins that a marketplace takes from other git repositories.

use std::sync::Arc;

use super::{Install, Installer, origin};
use crate::model::unit::Location;
use crate::syntax::{Node, Source};
use crate::text::digest::is_hex_of;

pub(crate) fn installs(source: &Arc<Source>, tree: &Node) -> Vec<Install> {
    tree.get("plugins")
        .into_iter()
        .flat_map(Node::items)
        .filter_map(|entry| install(source, entry))
        .collect()
}

fn install(source: &Arc<Source>, entry: &Node) -> Option<Install> {
    let from = entry.get("source")?;
    let repository = match from.text("source")? {
        "github" => from.get("repo")?,
        "url" | "git-subdir" => from.get("url")?,
        _ => return None,
    };
    let at = |node: &Node| Location::Text(Arc::clone(source), node.span);
    let mut install = Install::new(Installer::Marketplace, entry.text("name")?, at(repository))
        .pinned_by(source, from);
    install.origin = Some(origin(repository.as_str()?));
    // `sha` wins over both, so beside one they do no harm.
    if install.pin.is_none() {
        let commit_as_ref = from
            .get("ref")
            .filter(|name| name.as_str().is_some_and(|name| is_hex_of(name, 40)));
        let fault = match (commit_as_ref, from.get("commit")) {
            (Some(name), _) => Some((
                at(name),
                "has a commit id in `ref`, which takes a branch or a tag, so it can fail to install",
            )),
            (_, Some(commit)) => Some((
                at(commit),
                "has its commit under `commit`, which is not a documented key, so it is not pinned",
            )),
            _ => None,
        };
        install
            .faults
            .extend(fault.map(|(location, fault)| (location, fault.to_owned())));
    }
    Some(install)
}
