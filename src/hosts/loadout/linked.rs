//! The paths under which hosts see files that really lie elsewhere. A tripwire spans those too.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Filter, Found, Loadouts, Reach, load, walk};
use crate::hosts::common::bundle;
use crate::model::files::{EntryKind, Files};
use crate::model::loadout::Place;
use crate::model::unit::Kind;
use crate::syntax::patterns::Patterns;
use crate::text::paths;

/// Each path by which some host comes to a file through a link, whatever the configuration excludes.
pub(crate) fn linked_paths(files: &dyn Files) -> BTreeSet<String> {
    let filter = Filter {
        exclude: &Patterns::default(),
        paths: &[],
        kinds: &[],
    };
    let reach = Reach::whole(files, &filter);
    let with_links = walk(
        files,
        |_| true,
        |_, items| {
            items
                .iter()
                .find(|item| item.kind == EntryKind::Link)
                .map(drop)
        },
    );
    if with_links.is_empty() {
        return BTreeSet::new();
    }
    let loadouts = Loadouts::find(&reach);
    let mut seen: BTreeSet<_> = loadouts
        .units
        .par_iter()
        .flat_map_iter(|found| seen_paths(files, found))
        .collect();
    seen.extend(
        loadouts
            .unread(&reach)
            .files
            .into_iter()
            .map(|file| file.place.seen),
    );
    seen.retain(|path| files.kind(path) != Some(EntryKind::File));
    seen
}

/// All the files of a unit, as hosts see them.
fn seen_paths(files: &dyn Files, found: &Found) -> Vec<String> {
    let mut seen: Vec<_> = found
        .entries
        .iter()
        .map(|entry| entry.place.seen.clone())
        .collect();
    match found.id.kind {
        Kind::Submodule => {}
        Kind::Skill => {
            let bundle = bundle::list(files, &found.id.path, found.is_installed());
            for entry in &found.entries {
                let dir = Place {
                    seen: paths::parent(&entry.place.seen).to_owned(),
                    real: paths::parent(&found.id.path).to_owned(),
                };
                seen.extend(
                    bundle
                        .files
                        .iter()
                        .filter_map(|file| dir.view_of(&file.seen)),
                );
            }
        }
        _ => seen.extend(
            load(files, found)
                .places
                .into_iter()
                .map(|place| place.seen),
        ),
    }
    seen
}
