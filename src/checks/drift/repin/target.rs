//! What a pin moves to.

use std::collections::{BTreeMap, BTreeSet};

use super::Request;
use crate::checks::drift::formats::pin::Pin;
use crate::checks::drift::lookup::{OpenedSource, content_id};
use crate::checks::drift::pinned::{Origin, Pinning};
use crate::checks::lookup::Lookup;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::repo::{Snapshot, Workspace};
use crate::text::phrase::code;

const DEFAULT_BRANCHES: [&str; 5] = [
    "origin/HEAD",
    "origin/main",
    "origin/master",
    "main",
    "master",
];

/// The source of `pin`, with the tree that it moves to as the compared one.
pub(super) fn aimed(
    lookup: &Lookup<'_>,
    pinning: &Pinning,
    pin: &Pin,
    tree: &Snapshot,
    request: &Request<'_>,
) -> Result<OpenedSource> {
    let mut source = lookup.open_source(pinning, pin, tree);
    let mut gap = source.gap.clone();
    if let Some(revision) = request.to {
        let at = lookup.open_source(
            pinning,
            &Pin {
                commit: revision.to_owned(),
                ..pin.clone()
            },
            tree,
        );
        if at.then.is_none() && at.now.is_some() {
            return Err(Error::Usage(format!(
                "{} does not name exactly one commit of {}. Check --to, or fetch it.",
                code(revision),
                pin.source_name()
            )));
        }
        (source.now, gap) = (at.then, at.gap);
    }
    if pin.commit.is_empty() {
        source.then = source.now.clone();
    }
    match gap.filter(|_| source.now.is_none()) {
        Some(gap) => Err(unavailable(
            &gap,
            if source.compared.origin == Origin::Nowhere {
                "Pass --source or --online."
            } else {
                "Get it first."
            },
        )),
        None => Ok(source),
    }
}

pub(super) fn unavailable(gap: &Gap, remedy: &str) -> Error {
    let command = gap
        .command
        .as_deref()
        .map(|command| format!(" To check it: {command}"))
        .unwrap_or_default();
    Error::Analysis(format!(
        "{}. Nothing was written. {remedy}{command}",
        gap.reason
    ))
}

/// The commit that pins the `cited` paths of the working tree, and their ids if a squash merge may drop it.
pub(super) fn in_own_repository(
    workspace: &Workspace,
    pinning: &Pinning,
    tree: &Snapshot,
    cited: &BTreeSet<String>,
    base: Option<&str>,
) -> Result<(String, BTreeMap<String, String>)> {
    let head = workspace.commit("HEAD").map_err(|_| {
        Error::Usage(
            "there is no commit here to pin. Commit the source first, or name its repository with --repo."
                .into(),
        )
    })?;
    let id = |path: &String| {
        // A checkout may have other line ends than the blob that will be committed.
        let text = |side: &Snapshot| {
            side.text(path)
                .ok()
                .map(|file| file.text.replace("\r\n", "\n"))
        };
        let side = if text(tree).is_some() && text(tree) == text(&head) {
            &head
        } else {
            tree
        };
        Some((path.clone(), content_id(pinning, side, path)?))
    };
    let ids: BTreeMap<_, _> = cited.iter().filter_map(id).collect();
    let fork = match base {
        Some(base) => Some(workspace.merge_base(base, "HEAD")?),
        None => DEFAULT_BRANCHES
            .iter()
            .find_map(|branch| workspace.merge_base(branch, "HEAD").ok()),
    };
    if let Some(fork) = fork {
        let there = workspace.commit(&fork)?;
        if cited
            .iter()
            .all(|path| content_id(pinning, &there, path).as_ref() == ids.get(path))
        {
            return Ok((fork, BTreeMap::new()));
        }
    }
    Ok((head.commit().unwrap_or_default().to_owned(), ids))
}
