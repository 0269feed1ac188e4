//! The names of skills, agents and commands that no unit has any more.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Claimed, Search};
use crate::checks::stale::formats::definitions;
use crate::checks::stale::formats::invocations::{self, Form, Invocation};
use crate::checks::stale::loss::{Kind, Loss, Rewrite, StaleMention};
use crate::checks::stale::naming::{Name, Named, declared_name};
use crate::checks::stale::owner::Owner;
use crate::checks::stale::page::Page;
use crate::checks::stale::removal::Removal;
use crate::checks::stale::trees::{Side, Trees};
use crate::hosts::claude_code::json_files::PLUGIN_FILE;
use crate::hosts::claude_code::plugins;
use crate::hosts::loadout::{Filter, Found, LoadoutEntry, Loadouts, Reach};
use crate::model::unit::Kind as UnitKind;
use crate::syntax::outline::BlockKind;
use crate::syntax::patterns::Patterns;
use crate::syntax::{Span, json};
use crate::text::paths;
use crate::text::phrase::lists;

const NAMED_KINDS: [UnitKind; 3] = [UnitKind::Skill, UnitKind::Agent, UnitKind::Command];
/// A line with one of these gives a name as a credit, or as something to fetch from elsewhere.
const NOT_CALLS: [&str; 8] = [
    "licen",
    "copyright",
    "adapted from",
    "inspired by",
    "/plugin ",
    "skills add",
    "skill install",
    "plugin install",
];

/// Words beside a `/name` that make it a place.
const OF_ROUTES: &str =
    "directory endpoint endpoints folder mounted navigate page path route routes served url visit";

pub(super) struct Names<'a> {
    trees: &'a Trees<'a>,
    head: &'a [Found],
    /// The base's entries that lose each name.
    lost: FxHashMap<Name, Vec<&'a LoadoutEntry>>,
    /// Those names as they are written.
    words: FxHashSet<String>,
}

impl<'a> Names<'a> {
    pub(super) fn new(trees: &'a Trees<'a>, base: &'a [Found], head: &'a [Found]) -> Self {
        let mut names = Self {
            trees,
            head,
            lost: FxHashMap::default(),
            words: FxHashSet::default(),
        };
        let units = base
            .par_iter()
            .filter(|found| NAMED_KINDS.contains(&found.id.kind) && !found.is_sample);
        let lost: Vec<_> = units.flat_map_iter(|found| names.lost_by(found)).collect();
        for (name, entry) in lost {
            names.words.insert(name.text().to_owned());
            names.lost.entry(name).or_default().push(entry);
        }
        names
    }

    fn entries_at(&self, path: &str) -> impl Iterator<Item = &'a LoadoutEntry> {
        let rest = &self.head[self.head.partition_point(|found| *found.id.path < *path)..];
        let units = &rest[..rest.partition_point(|found| found.id.path == path)];
        units
            .iter()
            .filter(|found| NAMED_KINDS.contains(&found.id.kind))
            .flat_map(|found| &found.entries)
    }

    fn lost_by(&self, found: &'a Found) -> Vec<(Name, &'a LoadoutEntry)> {
        let change = self.trees.change;
        let has_another_manifest = |entry: &LoadoutEntry| {
            entry.root.is_plugin
                && change
                    .file(&paths::join(&entry.root.path, PLUGIN_FILE))
                    .is_some()
                && plugins::name(change.base(), &entry.root.path)
                    != plugins::name(change.head(), &entry.root.path)
        };
        let is_as_it_was = change.file(&found.id.path).is_none()
            && self.entries_at(&found.id.path).next().is_some()
            && !found.entries.iter().any(has_another_manifest);
        if is_as_it_was {
            return Vec::new();
        }
        let now = distinct(self.entries_at(&found.id.path));
        let kept: FxHashSet<_> = now
            .flat_map(|entry| Named::of(change.head(), entry).all())
            .collect();
        let mut lost = Vec::new();
        for entry in distinct(found.entries.iter()) {
            let names: FxHashSet<_> = Named::of(change.base(), entry).all().into_iter().collect();
            lost.extend(
                names
                    .into_iter()
                    .filter(|name| !kept.contains(name))
                    .map(|name| (name, entry)),
            );
        }
        lost
    }

    fn stale(&self, page: &Page<'_>, called: Invocation<'_>, entry: &LoadoutEntry) -> StaleMention {
        let (base, head, path) = (
            self.trees.change.base(),
            self.trees.change.head(),
            &entry.place.real,
        );
        let old = Named::of(base, entry);
        let successor = self
            .trees
            .successor(path)
            .and_then(|path| self.entries_at(path).max_by_key(|it| it.root == entry.root));
        let new = successor.map(|entry| Named::of(head, entry));
        let rewrite = new.as_ref().zip(successor).map(|(new, successor)| Rewrite {
            text: if old.is_bare(called.name) && called.form != Form::Dispatch {
                new.usual().to_owned()
            } else {
                new.in_full()
            },
            is_certain: successor.kind == entry.kind
                && new
                    .usual()
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_-:.".contains(c)),
        });
        let stays = head.kind(path).is_some() && new.as_ref().is_some_and(|new| new.own == old.own);
        let loss = match self.renamed_plugin(&entry.root.path).filter(|_| stays) {
            Some(loss) => loss,
            None => {
                let successor = new
                    .as_ref()
                    .zip(rewrite.as_ref())
                    .map(|(new, rewrite)| Rewrite {
                        text: new.in_full(),
                        ..*rewrite
                    });
                let removal = Removal {
                    successor,
                    ..self.removal(entry)
                };
                Loss::new(Kind::Name, &old.in_full(), removal).of(entry.kind.name(), None)
            }
        };
        page.stale(&Arc::new(loss), called.span, "still calls for it")
            .rewritten(rewrite)
    }

    /// On the line of its `name` if that changes, and otherwise on its file.
    fn removal(&self, entry: &LoadoutEntry) -> Removal {
        let path = &entry.place.real;
        let old = self.trees.text(Side::Base, path);
        let of_name =
            old.and_then(|old| Some(self.trees.removal_of_name(&old, declared_name(&old)?)));
        let of_path = || self.trees.removal_of_path(path);
        match of_name {
            Some(removal)
                if self
                    .trees
                    .change
                    .file(path)
                    .is_some_and(|file| !file.is_gone()) =>
            {
                removal
            }
            Some(Removal {
                location,
                successor: Some(_),
                ..
            }) => Removal {
                location,
                ..of_path()
            },
            _ => of_path(),
        }
    }

    fn renamed_plugin(&self, root: &str) -> Option<Loss> {
        let manifest = self
            .trees
            .text(Side::Base, &paths::join(root, PLUGIN_FILE))?;
        let name = manifest
            .slice(json::parse(&manifest).ok()?.get("name")?.span)
            .trim_matches('"');
        let mut removal = self
            .trees
            .removal_of_name(&manifest, Span::of(name, &manifest.text));
        removal.successor = plugins::name(self.trees.change.head(), root).map(|text| Rewrite {
            text,
            is_certain: true,
        });
        Some(Loss::new(Kind::Name, name, removal).of("plugin", None))
    }

    /// Whether the plugin of `entry` has left the repository, and its marketplace still offers it from elsewhere.
    fn is_offered_elsewhere(&self, entry: &LoadoutEntry) -> bool {
        let root = &entry.root;
        let lists_it = |dir: &str| {
            let name = plugins::name(self.trees.change.base(), &root.path)?;
            let catalogue = self.trees.text(
                Side::Head,
                &paths::join(dir, ".claude-plugin/marketplace.json"),
            )?;
            let tree = json::parse(&catalogue).ok()?;
            let mut listed = tree.get("plugins")?.items().iter();
            Some(listed.any(|it| {
                it.text("name") == Some(&name) && it.get("source").is_some_and(|it| it.is_map())
            }))
        };
        root.is_plugin
            && self.trees.is_gone(&root.path)
            && paths::ancestors(&root.path).any(|dir| lists_it(dir) == Some(true))
    }
}

/// Five hosts that come to one skill in one way give it one name.
fn distinct<'e>(
    entries: impl Iterator<Item = &'e LoadoutEntry>,
) -> impl Iterator<Item = &'e LoadoutEntry> {
    let mut seen = FxHashSet::default();
    entries.filter(move |entry| seen.insert((&entry.place.seen, &entry.root)))
}

/// Whether a name that is written in this way is one for the agent to call.
pub(crate) fn is_a_call(page: &Page<'_>, called: Invocation<'_>) -> bool {
    let before = page.before(called.span);
    let near = [before, page.after(called.span)].join(" ").to_lowercase();
    // `agent/broken-reference` reads the names that are fields of the frontmatter.
    let is_a_field = called.form == Form::Qualified && called.span.start < page.body.start;
    let is_a_task = called.form == Form::Qualified
        && ["run ", "pnpm ", "yarn ", "rake "]
            .iter()
            .any(|runner| before.ends_with(runner));
    !is_a_field
        && !is_a_task
        && !is_a_route(page, called)
        && !NOT_CALLS.iter().any(|cue| near.contains(cue))
}

/// Whether a `/name` with no prefix is a path or the address of a page.
fn is_a_route(page: &Page<'_>, called: Invocation<'_>) -> bool {
    if called.form != Form::Slash || called.name.contains(':') {
        return false;
    }
    let (at, outline) = (called.span.start, page.outline());
    let lead = page.before(called.span).trim_end_matches('/');
    let language = page.language_at(at);
    let is_program =
        language.is_some_and(|it| !lists(" bash console plaintext sh shell text txt zsh", it));
    let command = lead
        .rsplit('`')
        .next()
        .filter(|_| language.is_some() || outline.code_span_at(at).is_some());
    let is_an_operand = command
        .and_then(|it| it.split_whitespace().next())
        .is_some_and(|it| lists("cat curl ls mkdir open rm", it));
    let head = match outline.block_at(at).map(|block| &block.kind) {
        Some(BlockKind::Cell { head: Some(head) }) => page.source.slice(*head),
        _ => "",
    };
    let (before, after): (Vec<_>, Vec<_>) = (
        definitions::words(lead).collect(),
        definitions::words(page.after(called.span))
            .take(1)
            .collect(),
    );
    let mut neighbours = before
        .iter()
        .rev()
        .take(2)
        .chain(&after)
        .copied()
        .chain(definitions::words(head).take(2));
    is_program || is_an_operand || neighbours.any(|word| lists(OF_ROUTES, &word.to_lowercase()))
}

impl Search for Names<'_> {
    fn keywords(&self) -> Vec<String> {
        self.words.iter().cloned().collect()
    }

    fn concerns(&self, _: &Owner) -> bool {
        true
    }

    fn find(&self, page: &Page<'_>, _: Claimed<'_>) -> Vec<StaleMention> {
        let is_lost = |name: &str| self.words.contains(name) && !invocations::is_built_in(name);
        let mut mentions = Vec::new();
        for called in invocations::find(page.source, Span::new(0, page.body.end), is_lost) {
            let is_in_plugin = |entry: &&&LoadoutEntry| {
                entry.root.is_plugin && page.owner.plugin.as_ref() == Some(&entry.root.path)
            };
            let entries = self
                .lost
                .get(&Name::of(called))
                .map_or(&[][..], Vec::as_slice);
            let is_particular = page.owner.is_local || called.name.contains(['-', '_', ':']);
            let entry = entries
                .iter()
                .find(is_in_plugin)
                .or(entries.first().filter(|_| is_particular));
            if let Some(entry) =
                entry.filter(|entry| is_a_call(page, called) && !self.is_offered_elsewhere(entry))
            {
                mentions.push(self.stale(page, called, entry));
            }
        }
        mentions
    }

    /// A unit that the run leaves out keeps a name too, so the tree is searched anew.
    fn confirm(&self, mentions: &mut Vec<StaleMention>) {
        if !mentions
            .iter()
            .any(|mention| mention.loss.kind == Kind::Name)
        {
            return;
        }
        let head = self.trees.change.head();
        let filter = Filter {
            exclude: &Patterns::default(),
            paths: &[],
            kinds: &NAMED_KINDS,
        };
        let units = Loadouts::find(&Reach::whole(head, &filter)).units;
        let entries = units
            .par_iter()
            .flat_map_iter(|found| distinct(found.entries.iter()));
        let names = entries.flat_map_iter(|entry| Named::of(head, entry).all());
        let kept: FxHashSet<_> = names.filter(|name| self.lost.contains_key(name)).collect();
        let is_kept = |it: &StaleMention| {
            invocations::find(&it.page, it.span, |_| true)
                .any(|called| kept.contains(&Name::of(called)))
        };
        mentions.retain(|it| it.loss.kind != Kind::Name || !is_kept(it));
    }
}
