use std::slice;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::checks::release::insertion::{self, quoted};
use crate::checks::release::plugin::origin;
use crate::checks::release::survey::MarketplaceChange;
use crate::checks::{Check, Fix, Reporter, Rule, RunContext};
use crate::hosts::Host;
use crate::hosts::common::published::Marketplace;
use crate::model::change::Changes;
use crate::model::finding::Level;
use crate::syntax::{Field, Node, Span};
use crate::text::paths;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "release/missing-rename",
    Level::Warning,
    include_str!("missing_rename.md"),
    Check::Run(check),
);

/// A longer chain of `renames` is taken for a cycle.
const LONGEST_CHAIN: usize = 32;

/// The names by which a marketplace's users may have a plugin installed.
struct Names<'a> {
    listed: FxHashSet<&'a str>,
    renames: FxHashMap<&'a str, &'a Field>,
}

impl<'a> Names<'a> {
    fn of(marketplace: &'a Marketplace) -> Self {
        Self {
            listed: marketplace
                .entries()
                .iter()
                .filter_map(|it| it.text("name"))
                .collect(),
            renames: marketplace
                .file
                .tree
                .get("renames")
                .map(Node::index)
                .unwrap_or_default(),
        }
    }

    /// The name at which the chain from `name` breaks off. `None` if it ends at a listed plugin or at `null`.
    fn dead_end(&self, mut name: &'a str) -> Option<&'a str> {
        for _ in 0..LONGEST_CHAIN {
            if self.listed.contains(name) {
                return None;
            }
            match self.renames.get(name) {
                Some(field) => name = field.value.as_str()?,
                None => break,
            }
        }
        Some(name)
    }
}

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let Some(change) = run.change.filter(|_| run.config.is_for(Host::ClaudeCode)) else {
        return;
    };
    for both in &run.facts.publishing.marketplaces {
        if both.new.host == Host::ClaudeCode && change.file(&both.new.file.source.path).is_some() {
            marketplace(both, change, report);
        }
    }
}

fn marketplace(both: &MarketplaceChange, change: &dyn Changes, report: &mut Reporter) {
    let MarketplaceChange { old, new } = both;
    let (before, now) = (Names::of(old), Names::of(new));
    let (source, tree) = (&new.file.source, &new.file.tree);
    let arrivals = new.entries().iter().filter(|it| {
        it.text("name")
            .is_some_and(|name| !before.listed.contains(name))
    });
    let arrivals: FxHashMap<_, _> = arrivals
        .filter_map(|it| Some((origin(new, it)?, it.get("name")?)))
        .collect();
    let is_forced = tree
        .get("forceRemoveDeletedPlugins")
        .and_then(Node::as_bool)
        == Some(true);

    let (mut removed, mut is_own) = (Vec::new(), false);
    for entry in old.entries() {
        let Some(name) = entry
            .text("name")
            .filter(|name| now.dead_end(name).is_some())
        else {
            continue;
        };
        let dir = old.directory_of(entry);
        let moved_to = || arrivals.get(&new_place(change, dir.as_deref()?)?);
        let same_source = origin(old, entry).and_then(|it| arrivals.get(&it));
        let (has_the_same_source, successor) =
            (same_source.is_some(), same_source.or_else(moved_to));
        if let Some(field) = now.renames.get(name) {
            let message = format!(
                "`renames` leads from {} to no listed plugin, so every install of it in `claude-code` stops loading with an error.",
                code(name)
            );
            report
                .at(source, field.span(), message)
                .subject(name)
                .data("plugins", [name])
                .help("End the chain at a listed plugin, or at `null`.");
        } else if let Some((node, successor)) = successor.and_then(|it| Some((it, it.as_str()?))) {
            let message = format!(
                "This change renames {} to {} with no entry in `renames`, so every install of it in `claude-code` stops loading with an error.",
                code(name),
                code(successor)
            );
            let item = format!("{}: {}", quoted(name), quoted(successor));
            // A plugin that takes an old name back has to lose that name's entry, or the two form a cycle.
            let fix = match now.renames.get(successor) {
                Some(back) => Some(Fix::safe(
                    "Reverse the entry in `renames`",
                    back.span(),
                    &item,
                )),
                None => added(new, slice::from_ref(&item)),
            };
            report
                .at(source, node.span, message)
                .subject(name)
                .data("plugins", [name])
                .help(format!(
                    "Add {} to `renames`, or keep the name and set `displayName`.",
                    code(&item)
                ))
                .fix(fix.map(|fix| fix.only_if(has_the_same_source)));
        } else if !is_forced
            && !super::unlisted_plugin::is_left_behind(both, change, dir.as_deref())
        {
            removed.push(name);
            is_own |= dir.is_some();
        }
    }
    let place = tree
        .field("renames")
        .or(tree.field("plugins"))
        .map_or(Span::point(0), |it| it.key_span);
    if !removed.is_empty() {
        // A catalogue of other people's plugins drops one every day, and may not mean to keep track.
        let retires = before.renames.values().any(|it| it.value.is_null());
        let message = format!(
            "This change removes {} with no entry in `renames`, so those who have {} installed in `claude-code` are left with an error.",
            short_list(removed.iter().map(|it| code(it)), 5),
            if removed.len() == 1 { "it" } else { "one" }
        );
        let items: Vec<_> = removed
            .iter()
            .map(|name| format!("{}: null", quoted(name)))
            .collect();
        report
            .at(source, place, message)
            .level(if is_own || retires {
                Level::Warning
            } else {
                Level::Note
            })
            .subject(removed.join(" "))
            .help(format!(
                "Add {} to `renames`, with its successor's name in place of `null` if it has one.",
                code(&items[0])
            ))
            .data("plugins", removed)
            .fix(added(new, &items).map(|fix| fix.only_if(false)));
    }

    let mut forgotten: Vec<_> = before.renames.keys().copied().collect();
    forgotten.retain(|name| {
        before.dead_end(name).is_none()
            && now
                .dead_end(name)
                .is_some_and(|end| !before.listed.contains(end))
    });
    forgotten.retain(|name| !before.listed.contains(name));
    forgotten.sort_unstable();
    if !forgotten.is_empty() && !is_forced {
        let message = format!(
            "After this change `renames` no longer migrates {}, so those who have not updated since get an error in `claude-code`.",
            short_list(forgotten.iter().map(|it| code(it)), 5)
        );
        report
            .at(source, place, message)
            .subject(forgotten.join(" "))
            .data("plugins", forgotten)
            .help("Keep the old entries, and end each chain at a listed plugin or at `null`.");
    }
}

/// Where the plugin in `dir` went. Any two manifests are much alike, so most of its other files must have gone there too.
fn new_place(change: &dyn Changes, dir: &str) -> Option<String> {
    let parts = change
        .below(dir)
        .iter()
        .filter(|it| paths::name(&it.path) != "plugin.json");
    let (moved, gone): (Vec<_>, Vec<_>) =
        parts.partition(|it| change.renamed_to(&it.path).is_some());
    change
        .moved_to(dir)
        .filter(|_| moved.len() >= gone.len().max(1))
}

/// Adds `items` to `renames`.
fn added(marketplace: &Marketplace, items: &[String]) -> Option<Fix> {
    let (source, tree) = (&marketplace.file.source, &marketplace.file.tree);
    let title = "Add to `renames`";
    let Some(renames) = tree.get("renames") else {
        let plugins = tree.field("plugins")?.key_span;
        let text = format!(
            "\"renames\": {{{}}},{}",
            items.join(", "),
            insertion::gap(source, plugins)
        );
        return Some(Fix::safe(title, Span::point(plugins.start), text));
    };
    let Some(last) = renames.fields().last() else {
        return Some(
            Fix::safe(title, renames.span, format!("{{{}}}", items.join(", ")))
                .only_if(renames.is_map()),
        );
    };
    let separator = format!(",{}", insertion::gap(source, last.span()));
    let edit = insertion::after(source, last.span(), &items.join(&separator));
    Some(Fix::safe(title, edit.span, edit.text))
}
