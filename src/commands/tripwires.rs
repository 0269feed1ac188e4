//! `skillwire tripwires`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::checks::lookup;
use crate::checks::tripwire::{self, Listing, spanning};
use crate::config;
use crate::model::error::Result;
use crate::model::files::{EntryKind, Files};
use crate::repo::Workspace;
use crate::text::paths;

pub(crate) struct Request<'a> {
    pub(crate) paths: &'a [PathBuf],
    /// The revision whose wires are read, in place of the working tree's.
    pub(crate) base: Option<&'a str>,
    pub(crate) config: Option<&'a Path>,
    pub(crate) lookups: lookup::Settings,
}

pub(crate) fn list(workspace: &Workspace, request: &Request<'_>) -> Result<Listing> {
    let side = request
        .base
        .map_or_else(|| workspace.working_tree(), |base| workspace.commit(base))?;
    let config = match (request.base, &request.lookups.gate.config) {
        (Some(_), Some(path)) if request.config.is_none() || side.exists(path) => {
            config::in_snapshot(&side, path)?.unwrap_or_default()
        }
        _ => config::load(request.config, &side)?,
    };
    let is_trusted = match &request.lookups.gate.config {
        Some(path) => request.base.is_some() && side.exists(path),
        None => true,
    };
    let named = request
        .paths
        .iter()
        .map(|path| named(workspace, path))
        .collect::<Result<Vec<_>>>()?;
    let found =
        tripwire::wires_of_snapshot(&side, &config.governance, is_trusted, &request.lookups);
    side.intact()?;

    let wires = found.facts.tripwires.wires();
    let paths: BTreeSet<_> = named
        .iter()
        .filter(|_| !wires.is_empty())
        .flat_map(|path| probes(&side, path))
        .collect();
    let paths: Vec<_> = paths.iter().map(String::as_str).collect();
    let spans = wires.iter().zip(spanning(&wires, &paths));
    let spans = spans.map(|(&wire, at)| {
        (
            wire.clone(),
            at.into_iter()
                .map(|at| paths[at].to_owned())
                .collect::<Vec<_>>(),
        )
    });
    let (mut listed, rest): (Vec<_>, _) =
        spans.partition(|(_, files)| named.is_empty() || !files.is_empty());
    listed
        .sort_by(|(a, _), (b, _)| (b.demand(), &a.name, &a.id).cmp(&(a.demand(), &b.name, &b.id)));
    let mut gaps = found.gaps;
    gaps.extend(
        rest.iter()
            .flat_map(|(wire, _)| tripwire::defect_gaps(wire)),
    );
    Ok(Listing {
        paths: named,
        total: wires.len(),
        wires: listed,
        gaps,
        sources: found.sources,
    })
}

/// An argument as a path from the root. It need not exist, so a closing `/` is kept to mark a directory.
fn named(workspace: &Workspace, argument: &Path) -> Result<String> {
    let path = workspace.inside(argument)?;
    let is_marked = argument.as_os_str().as_encoded_bytes().ends_with(b"/");
    Ok(match path.as_str() {
        "" => ".".to_owned(),
        _ if is_marked => format!("{path}/"),
        _ => path,
    })
}

/// The paths that an edit of `named` can touch. `dir/` stands for the files that a directory may gain.
fn probes(files: &dyn Files, named: &str) -> Vec<String> {
    let written = if named == "." {
        ""
    } else {
        named.trim_end_matches('/')
    };
    let mut probes = Vec::new();
    for path in BTreeSet::from([written.to_owned(), through_links(files, written)]) {
        if files.kind(&path) == Some(EntryKind::Directory) || named.ends_with('/') {
            probes.extend(
                files
                    .walk(&path, &|_| true)
                    .into_iter()
                    .map(|(file, _)| file),
            );
            probes.extend((!path.is_empty()).then(|| format!("{path}/")));
        } else {
            probes.push(path);
        }
    }
    probes
}

/// Where git would see a write to `path`, which may not exist yet.
fn through_links(files: &dyn Files, path: &str) -> String {
    let mut starts = paths::upwards(path);
    let real = starts.find_map(|start| {
        let rest = paths::below(start, path).unwrap_or_default();
        paths::normalise(&files.resolve(start).ok()?.path, rest)
    });
    real.unwrap_or_else(|| path.to_owned())
}
