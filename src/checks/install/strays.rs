//! The files that are at fault by their path alone. No host loads them, so they belong to no unit.
//!
//! A diff looks at the paths that it adds, and a full scan at all.

use std::collections::BTreeSet;

use super::windows;
use crate::hosts::common::package;
use crate::hosts::common::published::Marketplace;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::hosts::loadout::{self, Filter, Reach};
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files};
use crate::text::paths;

/// What a plugin keeps at its top, and people put beside its manifest.
pub(super) const PARTS: [&str; 6] = [
    ".lsp.json",
    ".mcp.json",
    "agents",
    "commands",
    "hooks",
    "hooks.json",
];

#[derive(Debug, Default)]
pub(crate) struct Strays {
    /// Files that look like a part of a plugin or a marketplace, and lie where no host looks.
    pub(super) suspects: Vec<String>,
    /// Files and directories that are published, and that Windows cannot create.
    pub(super) unportable: BTreeSet<String>,
}

impl Strays {
    pub(crate) fn find(
        head: &dyn Files,
        change: Option<&dyn Changes>,
        filter: &Filter<'_>,
    ) -> Self {
        let reach = Reach::whole(head, filter);
        let mut paths = match change {
            Some(change) => {
                let added = change.files().iter().filter(|it| it.before.is_none());
                let is_odd = |path: &str| {
                    paths::upwards(path).any(|it| is_odd(paths::parent(it), paths::name(it)))
                };
                added
                    .filter(|it| is_odd(&it.path))
                    .map(|it| it.path.clone())
                    .collect()
            }
            None => loadout::walk(
                head,
                |dir| reach.enters(dir),
                |dir, entries| {
                    let odd = entries.iter().filter(|it| is_odd(dir, &it.name));
                    let paths = odd.map(|it| (paths::join(dir, &it.name), it.kind));
                    let files = paths.flat_map(|(path, kind)| match kind {
                        EntryKind::Directory => head.walk(&path, &|_| true),
                        _ => vec![(path, kind)],
                    });
                    Some(Vec::from_iter(files.map(|(path, _)| path)))
                },
            )
            .concat(),
        };
        paths.sort();
        paths.dedup();

        let mut strays = Self::default();
        for path in paths
            .into_iter()
            .filter(|it| filter.names(it) && !filter.is_excluded(it))
        {
            let unportable = paths::upwards(&path)
                .filter(|it| windows::objection(paths::name(it)).is_some())
                .last();
            let is_new =
                |name: &&str| change.is_none_or(|change| change.base().kind(name).is_none());
            if let Some(name) = unportable
                .filter(is_new)
                .filter(|_| is_published(head, &path))
            {
                strays.unportable.insert(name.to_owned());
            }
            if reach.is_live(&path) && !package::is_among_exhibits(head, paths::parent(&path)) {
                strays.suspects.push(path);
            }
        }
        strays
    }
}

/// A test that costs a full scan next to nothing.
fn is_odd(dir: &str, name: &str) -> bool {
    let is_misplaced = match paths::name(dir) {
        ".claude-plugin" => PARTS.contains(&name),
        "skills" => name.ends_with(".md") && name != ENTRY_FILE,
        _ => name == "marketplace.json",
    };
    is_misplaced || windows::objection(name).is_some()
}

/// An installer clones the whole repository, so a name anywhere below a marketplace or a plugin counts.
fn is_published(files: &dyn Files, path: &str) -> bool {
    package::holding(files, path).is_some()
        || paths::ancestors(path).any(|dir| {
            loadout::is_plugin(files, dir) || !Marketplace::all_in(files, dir).is_empty()
        })
}
