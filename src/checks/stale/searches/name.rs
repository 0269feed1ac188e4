//! The names of skills, agents and commands that no unit has any more.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Claimed, Search};
use crate::checks::stale::calls::is_a_call;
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
use crate::syntax::patterns::Patterns;
use crate::syntax::{Span, json};
use crate::text::paths;

const NAMED_KINDS: [UnitKind; 3] = [UnitKind::Skill, UnitKind::Agent, UnitKind::Command];

pub(super) struct Names<'a> {
    trees: &'a Trees<'a>,
    head: &'a [Found],
    /// The base's entries that lose each name.
    lost: FxHashMap<Name, Vec<&'a LoadoutEntry>>,
    /// Those names as they are written.
    words: FxHashSet<String>,
}

/// What became of a unit that loses a name.
struct Fate {
    loss: Arc<Loss>,
    old: Named,
    new: Option<Named>,
    is_certain: bool,
    is_offered_elsewhere: bool,
}

impl Fate {
    /// A call keeps its prefix or its lack of one, though a dispatch needs it.
    fn rewrite(&self, called: Invocation<'_>) -> Option<Rewrite> {
        let new = self.new.as_ref()?;
        let is_bare = self.old.is_bare(called.name) && called.form != Form::Dispatch;
        Some(Rewrite {
            text: if is_bare {
                new.usual().to_owned()
            } else {
                new.in_full()
            },
            is_certain: self.is_certain,
        })
    }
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

    fn fate(&self, entry: &LoadoutEntry) -> Arc<Fate> {
        let key = format!(
            "{}\n{}\n{}",
            entry.kind.name(),
            entry.root.path,
            entry.place.seen
        );
        self.trees.memo.of(&key, || {
            let (head, path) = (self.trees.change.head(), &entry.place.real);
            let old = Named::of(self.trees.change.base(), entry);
            let heirs = self
                .trees
                .successor(path)
                .into_iter()
                .flat_map(|path| self.entries_at(path));
            let heir = heirs.max_by_key(|it| it.root == entry.root);
            let new = heir.map(|heir| Named::of(head, heir));
            let is_plain = |new: &Named| {
                new.usual()
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_-:.".contains(c))
            };
            let is_certain = heir.is_some_and(|heir| heir.kind == entry.kind)
                && new.as_ref().is_some_and(is_plain);
            let stays =
                head.kind(path).is_some() && new.as_ref().is_some_and(|new| new.own == old.own);
            let of_plugin = stays
                .then(|| self.renamed_plugin(&entry.root.path))
                .flatten();
            let loss = of_plugin.unwrap_or_else(|| {
                let successor = new.as_ref().map(|new| Rewrite {
                    text: new.in_full(),
                    is_certain,
                });
                let removal = Removal {
                    successor,
                    ..self.removal(entry)
                };
                Loss::new(Kind::Name, &old.in_full(), removal).of(entry.kind.name(), None)
            });
            Fate {
                loss: Arc::new(loss),
                old,
                new,
                is_certain,
                is_offered_elsewhere: self.is_offered_elsewhere(entry),
            }
        })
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
            let fate = entry
                .filter(|_| is_a_call(page, called))
                .map(|entry| self.fate(entry));
            if let Some(fate) = fate.filter(|fate| !fate.is_offered_elsewhere) {
                let mention = page.stale(&fate.loss, called.span, "still calls for it");
                mentions.push(mention.rewritten(fate.rewrite(called)));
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
