//! `apm.lock.yaml`, which the Agent Package Manager writes.

use std::sync::Arc;

use super::{Folder, Install, Installer, LineEnds, origin};
use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::unit::Location;
use crate::syntax::{Node, Source, Span, SyntaxError, Value, yaml};
use crate::text::digest::{is_hex_of, sha256};
use crate::text::paths;
use crate::text::phrase::code;

/// The name of the entry for the files that the project deploys from its own sources.
const OWN: &str = ".apm";

pub(super) fn parse(source: &Arc<Source>, root: &str) -> Result<Vec<Install>, SyntaxError> {
    let documents = yaml::parse(source)?;
    let Some(tree) = documents.first().filter(|tree| tree.is_map()) else {
        return Err(SyntaxError::new(
            Span::point(source.content().start),
            "it holds no map of keys",
        ));
    };
    let dependencies = tree.get("dependencies").filter(|list| !list.is_null());
    let is_list =
        |list: &Node| matches!(list.value, Value::List(_)) && list.items().iter().all(Node::is_map);
    if let Some(other) = dependencies.filter(|list| !is_list(list)) {
        return Err(SyntaxError::new(
            other.span,
            "`dependencies` is not a list of maps",
        ));
    }
    let mut installs: Vec<_> = dependencies
        .into_iter()
        .flat_map(Node::items)
        .map(|entry| dependency(source, root, entry))
        .collect();
    if let Some(hashes) = tree.field("local_deployed_file_hashes") {
        let own = Install::new(
            Installer::Apm,
            OWN,
            Location::Text(Arc::clone(source), hashes.key_span),
        );
        installs.push(deployed(
            own,
            source,
            root,
            tree.get("local_deployed_files"),
            Some(&hashes.value),
        ));
    }
    Ok(installs)
}

fn dependency(source: &Arc<Source>, root: &str, entry: &Node) -> Install {
    let repository = entry.text("repo_url").unwrap_or_default();
    let name = paths::join(repository, entry.text("virtual_path").unwrap_or_default());
    let location = Location::Text(
        Arc::clone(source),
        entry.get("repo_url").unwrap_or(entry).span,
    );
    let mut install = Install::new(Installer::Apm, &name, location).pinned_by(source, entry);
    // Only a package from git has a commit.
    if !matches!(entry.text("source"), Some("local" | "registry")) {
        install.origin = Some(origin(&paths::join(
            entry.text("host").unwrap_or_default(),
            repository,
        )));
    }
    deployed(
        install,
        source,
        root,
        entry.get("deployed_files"),
        entry.get("deployed_file_hashes"),
    )
}

fn deployed(
    mut install: Install,
    source: &Arc<Source>,
    root: &str,
    listed: Option<&Node>,
    hashes: Option<&Node>,
) -> Install {
    // The lists also hold addresses, and paths in the user's home.
    let in_project = |written: &str| {
        let is_relative = !written.starts_with(['/', '~']) && !written.contains(':');
        paths::normalise(root, &written.replace('\\', "/"))
            .filter(|path| is_relative && path != root)
    };
    for field in hashes.into_iter().flat_map(Node::fields) {
        let digest = field
            .value
            .as_text()
            .map(|digest| digest.trim_start_matches("sha256:"));
        match digest.filter(|digest| is_hex_of(digest, 64)) {
            Some(digest) => install.files.extend(in_project(&field.key).map(|path| (path, digest.to_ascii_lowercase()))),
            None => install.faults.push((
                Location::Text(Arc::clone(source), field.value.span),
                format!("has a digest of {} that is not `sha256:` and 64 hexadecimal digits, so that file cannot be checked", code(&field.key)),
            )),
        }
    }
    let folder = |path: String| Folder {
        at: path.clone(),
        real: path,
    };
    install.copies = if hashes.is_some() {
        let skills = install
            .files
            .iter()
            .filter(|(path, _)| paths::name(path) == ENTRY_FILE);
        skills
            .map(|(path, _)| folder(paths::parent(path).to_owned()))
            .collect()
    } else {
        listed
            .into_iter()
            .flat_map(Node::items)
            .filter_map(|item| in_project(item.as_str()?))
            .map(folder)
            .collect()
    };
    install
}

/// APM hashes text with LF line ends. Its older versions hash what is on the disk, which on Windows is CRLF.
pub(crate) fn file_matches(bytes: &[u8], digests: &[&str]) -> bool {
    LineEnds::ALL
        .iter()
        .any(|ends| digests.contains(&sha256([ends.applied(bytes)]).as_str()))
}
