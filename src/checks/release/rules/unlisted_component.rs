use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::checks::release::insertion::{self, quoted};
use crate::checks::release::plugin::{LISTS, Plugin, listed_paths};
use crate::checks::release::{bots, habit, shelves};
use crate::checks::{Check, Fix, Reporter, Rule, RunContext};
use crate::hosts::common::agent::is_named_as_documentation;
use crate::hosts::common::published::Manifest;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::syntax::Node;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "release/unlisted-component",
    Level::Warning,
    include_str!("unlisted_component.md"),
    Check::Run(check),
);

/// What one file lists under one key for one directory. A marketplace may share that out among several entries.
struct Listing<'a> {
    file: &'a Arc<Manifest>,
    /// Whether it is a marketplace whose root is the plugin's directory too.
    is_at_its_root: bool,
    is_entry: bool,
    /// In the base and in the head.
    paths: [BTreeSet<String>; 2],
    lists: Vec<&'a Node>,
}

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let Some(change) = run.change else { return };
    let publishing = &run.facts.publishing;
    let mut listings = BTreeMap::new();
    for (old, new) in publishing.plugins.iter().filter_map(|it| it.sides()) {
        add(&mut listings, new, 1);
        add(&mut listings, old, 0);
    }
    // A plugin that the change brings may take its share of a directory.
    for plugin in publishing
        .plugins
        .iter()
        .filter(|it| it.old.is_none())
        .flat_map(|it| &it.new)
    {
        add(&mut listings, plugin, 1);
    }
    for ((dir, _, key), listing) in &listings {
        let from = publishing
            .added
            .partition_point(|path| path.as_str() < *dir);
        let added = publishing.added[from..]
            .iter()
            .take_while(|path| path.starts_with(dir));
        for item in listing.left_out(change, key, added) {
            listing.report(change, dir, key, &item, report);
        }
    }
}

/// `side` is 0 for the base.
fn add<'a>(
    listings: &mut BTreeMap<(&'a str, &'a str, &'static str), Listing<'a>>,
    plugin: &'a Plugin,
    side: usize,
) {
    let own = plugin.manifests.iter().map(|it| (it, &*it.tree, None));
    let listed = plugin
        .entries
        .iter()
        .map(|it| (&it.marketplace.file, it.node(), Some(&it.marketplace.root)));
    for (file, holder, root) in own.chain(listed) {
        for key in LISTS {
            let Some(list) = holder.get(key) else {
                continue;
            };
            let listing = listings
                .entry((&plugin.dir, &file.path, key))
                .or_insert_with(|| Listing {
                    file,
                    is_at_its_root: root == Some(&plugin.dir),
                    is_entry: root.is_some(),
                    paths: Default::default(),
                    lists: Vec::new(),
                });
            listing.paths[side]
                .extend(listed_paths(holder, key, &plugin.dir).map(|(_, path)| path));
            if side == 1 && !list.items().is_empty() {
                listing.file = file;
                listing.lists.push(list);
            }
        }
    }
}

impl Listing<'_> {
    /// The skills' directories, or the files, that the change adds or stops listing among listed siblings.
    fn left_out<'p>(
        &self,
        change: &dyn Changes,
        key: &str,
        added: impl Iterator<Item = &'p String>,
    ) -> Vec<String> {
        let [before, now] = &self.paths;
        // A first list of Claude Code's agents or commands takes the place of the default folder, which had them all.
        let is_first =
            before.is_empty() && self.file.is_claudes && !self.is_entry && key != "skills";
        let by_default = is_first.then(|| {
            let folder = paths::join(paths::parent(paths::parent(&self.file.path)), key);
            change
                .base()
                .list(&folder)
                .iter()
                .map(|it| paths::join(&folder, &it.name))
                .collect()
        });
        let before = by_default.as_ref().unwrap_or(before);
        // With no list left, the default folder counts again.
        if now.is_empty() {
            return Vec::new();
        }
        let item_of = |path: &'p String| match key {
            "skills" => (paths::name(path) == ENTRY_FILE).then(|| paths::parent(path)),
            _ => Some(path.as_str()),
        };
        let folders: FxHashSet<_> = before.iter().map(|it| paths::parent(it)).collect();
        let mut items: BTreeSet<_> = added
            .filter_map(item_of)
            .filter(|it| !habit::is_draft(paths::name(it)))
            .map(str::to_owned)
            .collect();
        items.extend(before.difference(now).cloned());
        items.retain(|item| {
            folders.contains(paths::parent(item))
                && !covers(now, item)
                && is_item(change.head(), key, item)
        });
        items.retain(|item| before.contains(item) || !habit::is_internal(change.head(), item));
        if items.is_empty()
            || bots::keep_up(change.base(), &self.file.path, &["manifest", "marketplace"])
        {
            return Vec::new();
        }
        // A listed path that has moved is a broken reference, with a fix of its own.
        for dead in now.iter().filter(|it| !change.head().exists(it)) {
            if let Some(path) = change.moved_to(dead) {
                items.remove(&path);
            }
        }
        let mut habits = BTreeMap::new();
        let mut is_listed = |folder: &str| {
            *habits.entry(folder.to_owned()).or_insert_with(|| {
                let entries = change.base().list(folder);
                let siblings = entries
                    .iter()
                    .filter(|it| !habit::is_draft(&it.name))
                    .map(|it| paths::join(folder, &it.name));
                habit::holds(
                    siblings
                        .filter(|it| is_item(change.base(), key, it))
                        .map(|it| covers(before, &it)),
                )
            })
        };
        items
            .into_iter()
            .filter(|item| is_listed(paths::parent(item)))
            .collect()
    }

    fn report(
        &self,
        change: &dyn Changes,
        dir: &str,
        key: &str,
        item: &str,
        report: &mut Reporter,
    ) {
        let (folder, name) = (paths::parent(item), paths::name(item));
        // Claude Code's lists add to the default folder, but for a manifest's agents and commands, and for the
        // skills of a plugin that is the whole marketplace.
        let is_loaded = self.file.is_claudes
            && folder == paths::join(dir, key)
            && match key {
                "skills" => !self.is_at_its_root,
                _ => self.is_entry,
            };
        let outcome = match is_loaded {
            true => "`claude-code` loads it all the same",
            false => "Those who install the plugin do not get it",
        };
        let message = format!(
            "{} is not in {} of {}, which lists the others in its folder. {outcome}.",
            code(name),
            code(key),
            code(&self.file.path)
        );
        let entry = if key == "skills" {
            shelves::entry_file(folder, name)
        } else {
            item.to_owned()
        };
        report
            .location(super::top_of(change.head(), &entry), message)
            .level(if is_loaded {
                Level::Note
            } else {
                Level::Warning
            })
            .subject(format!("{} {item}", self.file.path))
            .help("Add it to the list, or move it out of this folder.")
            .data("manifest", self.file.path.as_str())
            .data("component", item)
            .fix(self.fix(dir, item));
    }

    /// Among several lists it would be a guess which one.
    fn fix(&self, dir: &str, item: &str) -> Option<Fix> {
        let [list] = self.lists[..] else { return None };
        let others: Vec<_> = list
            .items()
            .iter()
            .filter_map(|it| Some((it.as_str()?, it.span)))
            .collect();
        let (model, _) = others.last()?;
        let dot = if model.starts_with("./") { "./" } else { "" };
        let slash = if model.ends_with('/') && paths::extension(item).is_none() {
            "/"
        } else {
            ""
        };
        let written = format!("{dot}{}{slash}", paths::below(dir, item)?);
        let edit = insertion::among(&self.file.source, &others, &written, &quoted(&written))?;
        Some(
            Fix::titled(format!("List {}", code(&written)))
                .only_if(false)
                .and_in(edit),
        )
    }
}

fn covers(listed: &BTreeSet<String>, item: &str) -> bool {
    paths::upwards(item).any(|path| !path.is_empty() && listed.contains(path))
        || listed.contains(paths::parent(item))
}

fn is_item(files: &dyn Files, key: &str, path: &str) -> bool {
    match (key, paths::stem_and_extension(path)) {
        ("skills", _) => files.exists(&paths::join(path, ENTRY_FILE)),
        (_, (stem, Some("md"))) => !is_named_as_documentation(stem) && files.exists(path),
        _ => false,
    }
}
