//! OpenCode's instruction files: `AGENTS.md` or else `CLAUDE.md`, and those that `instructions` lists.

use globset::{GlobBuilder, GlobSetBuilder};

use super::config;
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::{FileReader, local_path};
use crate::hosts::common::host_file::HostFile;
use crate::hosts::common::instructions;
use crate::hosts::loadout::{Search, SearchRoot};
use crate::model::grant::SettingItem;
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::syntax::Node;
use crate::text::paths::{self, FOREIGN};

pub(super) const FILE: HostFile = HostFile::text("AGENTS.md", Kind::Instructions);
pub(super) const FALLBACK: HostFile = HostFile::instructions("CLAUDE.md", fallback).visited();

fn fallback(file: &mut FileReader<'_>) {
    let is_in_use = file.host.has_files_in(file.files) || !config::all(file.files, "").is_empty();
    instructions::give_way(file, &[FILE.path], is_in_use);
}

/// The entries of `instructions` that lie outside the repository.
pub(super) fn outside(fields: &Fields<'_>) -> Vec<SettingItem> {
    let dir = paths::parent(&fields.source.path);
    let leaves = |path: &str| path.starts_with(['~', '/']) || paths::normalise(dir, path).is_none();
    let entries = fields
        .strings("instructions")
        .filter(|(_, path)| leaves(path));
    entries
        .map(|(span, path)| fields.item(span, path))
        .collect()
}

/// The host also looks in the directories above, so a path counts as broken only when a change takes its file away.
pub(super) fn refer(file: &mut FileReader<'_>) {
    let (fields, root, known) = (file.fields(), file.root(), file.unit.references.len());
    for (span, path) in fields.strings("instructions") {
        file.refer(
            span,
            path,
            root,
            Response::skips("leave[s] it out without a message"),
        );
    }
    file.unit.references[known..]
        .iter_mut()
        .for_each(|it| it.is_certain = false);
}

pub(super) fn search_named(search: &mut Search<'_>, origin: &SearchRoot) {
    let mut globs = GlobSetBuilder::new();
    // The directory that holds what all the globs can match.
    let mut top: Option<String> = None;
    for (_, tree) in config::all(search.files(), &origin.place.real) {
        for written in tree
            .get("instructions")
            .map_or(&[][..], Node::items)
            .iter()
            .filter_map(Node::as_str)
        {
            let written = written.trim_start_matches("./");
            if let Some(path) = local_path("", written) {
                search.host_files_at(origin, &path, &FILE);
            } else if !written.contains(':')
                && let Ok(glob) = GlobBuilder::new(written).literal_separator(true).build()
            {
                let fixed = paths::parent(written.split(['*', '{']).next().unwrap_or_default());
                let mut shared = paths::upwards(fixed);
                let shared =
                    shared.find(|dir| top.as_ref().is_none_or(|top| paths::within(dir, top)));
                top = shared.map(str::to_owned);
                globs.add(glob);
            }
        }
    }
    if let Some((top, globs)) = top.zip(globs.build().ok()) {
        let takes = |path: &str| {
            globs.is_match(paths::join(&top, path))
                && !path.split('/').any(|name| FOREIGN.contains(&name))
        };
        search.below(origin, &top, &FILE, &takes);
    }
}
