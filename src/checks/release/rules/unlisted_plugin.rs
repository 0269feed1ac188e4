use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;

use crate::checks::release::insertion::{self, quoted};
use crate::checks::release::survey::MarketplaceChange;
use crate::checks::release::{bots, habit};
use crate::checks::{Check, Fix, ForeignEdit, Reporter, Rule, RunContext};
use crate::hosts::Host;
use crate::hosts::common::published::{self, Marketplace};
use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files};
use crate::model::finding::Level;
use crate::model::unit::Location;
use crate::syntax::Node;
use crate::text::paths;
use crate::text::phrase::{code, conjugated, list};

pub(super) const RULE: Rule = Rule::new(
    "release/unlisted-plugin",
    Level::Warning,
    include_str!("unlisted_plugin.md"),
    Check::Run(check),
);

/// What makes a plugin of a directory that has no manifest.
const PARTS: [&str; 5] = [ENTRY_FILE, "skills", "agents", "commands", ".mcp.json"];

/// How many entries a bad merge may lose.
const MOST_LOST: usize = 3;

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let Some(change) = run.change else { return };
    let mut missing = BTreeMap::<_, Vec<_>>::new();
    for both in run
        .facts
        .publishing
        .marketplaces
        .iter()
        .filter(|it| run.config.is_for(it.new.host))
    {
        for dir in unlisted(both, change, &run.facts.publishing.added) {
            missing.entry(dir).or_default().push(both);
        }
    }
    for (dir, marketplaces) in missing {
        let (name, location) = name_and_place(change.head(), dir);
        let files = list(marketplaces.iter().map(|it| code(&it.new.file.path)));
        let was_listed = marketplaces
            .iter()
            .any(|it| !it.old.places_of(dir).is_empty());
        let (message, help) = match was_listed {
            true => (
                format!(
                    "This change takes {} out of {files} and leaves {} behind, so nobody can install or update it from there.",
                    code(&name),
                    code(dir)
                ),
                "Restore the entry. To retire the plugin, delete its folder, and give it `null` in `renames` of a marketplace for `claude-code`.",
            ),
            false => (
                format!(
                    "{} is not in {files}, which {} the plugins beside it, so nobody can install it from there.",
                    code(&name),
                    conjugated("list[s]", marketplaces.len())
                ),
                "Add an entry for it.",
            ),
        };
        let edits = marketplaces
            .iter()
            .filter_map(|both| entry_for(both, dir, &name));
        // To publish is a decision, and an entry needs its description.
        let fix = edits.fold(Fix::titled("List the plugin").only_if(false), Fix::and_in);
        report
            .location(location, message)
            .subject(dir)
            .help(help)
            .data("plugin", name)
            .data(
                "marketplaces",
                Vec::from_iter(marketplaces.iter().map(|it| it.new.file.path.as_str())),
            )
            .fix((!fix.elsewhere.is_empty()).then_some(fix));
    }
}

/// Whether this rule reports the plugin in `dir`, whose entry is gone.
pub(super) fn is_left_behind(
    both: &MarketplaceChange,
    change: &dyn Changes,
    dir: Option<&str>,
) -> bool {
    dir.is_some_and(|dir| {
        both.new.places_of(dir).is_empty()
            && (both.old.places_of(dir).is_empty() || !is_curated(both, change))
            && is_plugin(change.head(), dir)
            && is_expected(both, change, dir)
    })
}

/// Whether the change drops so many entries that it must mean to.
fn is_curated(both: &MarketplaceChange, change: &dyn Changes) -> bool {
    struct IsCurated(bool);
    let known = change.head().memo().of(&both.new.file.path, || {
        let dropped = both
            .old
            .directories()
            .filter(|dir| both.new.places_of(dir).is_empty());
        IsCurated(dropped.filter(|dir| change.head().exists(dir)).count() > MOST_LOST)
    });
    known.0
}

/// The plugins that the change adds, or whose entry it removes, among listed siblings.
fn unlisted<'a>(
    both: &'a MarketplaceChange,
    change: &dyn Changes,
    added: &'a [String],
) -> BTreeSet<&'a str> {
    let MarketplaceChange { old, new } = both;
    let folders: FxHashSet<_> = old
        .directories()
        .filter(|dir| *dir != old.root)
        .map(paths::parent)
        .collect();
    let above = added.iter().flat_map(|path| paths::ancestors(path));
    let mut dirs: BTreeSet<_> = above
        .filter(|dir| *dir != old.root && folders.contains(paths::parent(dir)))
        .collect();
    dirs.retain(|dir| !is_plugin(change.base(), dir));
    // With this key, to drop the entry is how a plugin is retired.
    if new
        .file
        .tree
        .get("forceRemoveDeletedPlugins")
        .and_then(Node::as_bool)
        != Some(true)
    {
        dirs.extend(old.directories());
    }
    dirs.retain(|dir| is_left_behind(both, change, Some(dir)));
    if dirs.is_empty() {
        return dirs;
    }
    // An entry may take the plugin from elsewhere now, or still have its old path, which is another rule's.
    let renames = new
        .file
        .tree
        .get("renames")
        .map_or(&[][..], Node::fields)
        .iter();
    let listed = new.entries().iter().filter_map(|it| it.text("name"));
    let known: FxHashSet<_> = listed.chain(renames.map(|it| it.key.as_str())).collect();
    dirs.retain(|dir| {
        let former = old
            .places_of(dir)
            .iter()
            .filter_map(|&place| old.entries()[place].text("name"));
        let own = name_and_place(change.head(), dir).0;
        !former
            .chain([own.as_str()])
            .any(|name| known.contains(name))
    });
    dirs
}

/// Whether the base lists the plugins beside `dir`, and no bot writes the list.
fn is_expected(both: &MarketplaceChange, change: &dyn Changes, dir: &str) -> bool {
    struct IsListed(bool);
    let (base, folder, path) = (change.base(), paths::parent(dir), &both.old.file.path);
    let is_listed = base.memo().of(&format!("{path}\0{folder}"), || {
        let entries = base.list(folder);
        let siblings = entries
            .iter()
            .filter(|it| it.kind == EntryKind::Directory && !habit::is_draft(&it.name));
        let siblings = siblings.map(|it| paths::join(folder, &it.name));
        let judged = siblings.filter_map(|dir| match both.old.places_of(&dir) {
            [] => is_plugin(base, &dir).then_some(false),
            _ => Some(true),
        });
        IsListed(habit::holds(judged))
    });
    // A marketplace may be for the plugins that have its host's manifest, and a plugin may be for another host alone.
    let (head, host) = (change.head(), both.new.host);
    let is_anothers = || {
        let is_usual = host == Host::ClaudeCode
            || both
                .old
                .directories()
                .any(|it| published::has_manifest_for(base, it, host));
        is_usual
            && !published::has_manifest_for(head, dir, host)
            && !published::manifests(head, dir).is_empty()
    };
    dir != both.old.root
        && !habit::is_draft(paths::name(dir))
        && is_listed.0
        && !is_anothers()
        && !bots::keep_up(base, path, &["marketplace"])
}

fn is_plugin(files: &dyn Files, dir: &str) -> bool {
    !paths::name(dir).starts_with('.')
        && (PARTS.iter().any(|part| files.has(dir, part))
            || !published::manifests(files, dir).is_empty())
}

fn name_and_place(head: &dyn Files, dir: &str) -> (String, Location) {
    let manifests = published::manifests(head, dir);
    let named = manifests.iter().find_map(|it| {
        let node = it.tree.get("name")?;
        Some((
            node.as_str()?.to_owned(),
            Location::Text(it.source.clone(), node.span),
        ))
    });
    named.unwrap_or_else(|| {
        let first = head
            .walk(dir, &|_| true)
            .into_iter()
            .next()
            .map(|(path, _)| path);
        (
            paths::name(dir).to_owned(),
            super::top_of(head, first.as_deref().unwrap_or(dir)),
        )
    })
}

/// The entry that the base had, or else one whose `source` is written as a sibling's is.
fn entry_for(both: &MarketplaceChange, dir: &str, name: &str) -> Option<ForeignEdit> {
    let MarketplaceChange { old, new } = both;
    let item = match old.places_of(dir).first() {
        Some(&place) => old.file.source.slice(old.entries()[place].span).to_owned(),
        None => format!(
            "{{\"name\": {}, \"source\": {}}}",
            quoted(name),
            source_for(new, dir)?
        ),
    };
    let others = new
        .entries()
        .iter()
        .map(|it| (it.text("name").unwrap_or_default(), it.span));
    insertion::among(&new.file.source, &Vec::from_iter(others), name, &item)
}

fn source_for(marketplace: &Marketplace, dir: &str) -> Option<String> {
    marketplace.entries().iter().find_map(|entry| {
        let sibling = marketplace
            .directory_of(entry)
            .filter(|it| paths::parent(it) == paths::parent(dir))?;
        let written = marketplace.file.source.slice(entry.get("source")?.span);
        let (before, after) = written.rsplit_once(paths::name(&sibling))?;
        let own = quoted(paths::name(dir));
        Some(format!("{before}{}{after}", &own[1..own.len() - 1]))
    })
}
