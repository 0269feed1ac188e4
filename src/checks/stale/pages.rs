//! Going through the instructions of a tree, and opening as few as the searches allow.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::loss::StaleMention;
use super::owner::Owner;
use super::page::{self, Page};
use super::searches::{Claimed, Keyed};
use super::trees::{Side, Trees};
use crate::checks::kept_texts;
use crate::checks::prose::is_script;
use crate::hosts::common::references::Origins;
use crate::hosts::common::skill::is_markdown;
use crate::hosts::common::{bundle, package};
use crate::hosts::loadout::{self, Filter, Found};
use crate::model::files::Files;
use crate::model::unit::{Kind, Unit, UnitId};
use crate::syntax::Source;
use crate::syntax::mentions::Mention;
use crate::text::paths;

/// The units of the head, with what else says how to read them.
pub(super) struct Shelf<'a> {
    pub(super) units: &'a [Found],
    pub(super) filter: &'a Filter<'a>,
    pub(super) pinned_here: &'a BTreeMap<UnitId, String>,
}

impl Shelf<'_> {
    pub(super) fn search(&self, trees: &Trees<'_>, searches: &[Keyed<'_>]) -> Vec<StaleMention> {
        let in_unit = |found| self.in_unit(trees, searches, found).unwrap_or_default();
        self.units.par_iter().flat_map_iter(in_unit).collect()
    }

    fn in_unit(
        &self,
        trees: &Trees<'_>,
        searches: &[Keyed<'_>],
        found: &Found,
    ) -> Option<Vec<StaleMention>> {
        let head = trees.files(Side::Head);
        let mut owner = Owner::of(head, found)?;
        if let Some(root) = self.pinned_here.get(&found.id) {
            (owner.is_local, owner.project) = (true, root.clone());
        }
        let searches: Vec<_> = searches
            .iter()
            .filter(|it| it.search.concerns(&owner))
            .collect();
        let is_wanted = |text: &str| searches.iter().any(|search| search.may_find(text));
        if searches.is_empty() || !has_a_text(head, found, is_wanted) {
            return None;
        }
        let unit = loadout::load(head, found);
        let other_rules = OtherRules::of(trees, &unit);
        let mut mentions = Vec::new();
        // A skill's page that instructions import is read with that skill.
        let is_its_own = |source: &&Arc<Source>| {
            found.id.kind != Kind::Instructions
                || source.path == found.id.path
                || !package::is_inside_one(head, &source.path)
        };
        for source in page::texts(&unit).filter(is_its_own) {
            if !is_wanted(&source.text)
                || self
                    .filter
                    .is_excluded_everywhere(&source.path, &unit.places)
            {
                continue;
            }
            let page = Page::new(source, &owner);
            if page.body.end < source.text.len() {
                trees.note_unread(&source.path);
            }
            let is_claimed: Claimed<'_> = &|mention| other_rules.have(source, mention);
            for search in &searches {
                mentions.extend(search.find(&page, is_claimed));
            }
        }
        Some(mentions)
    }
}

/// Whether the unit may have a page for which `is_wanted` holds. This spares most units a full reading.
fn has_a_text(files: &dyn Files, found: &Found, is_wanted: impl Fn(&str) -> bool) -> bool {
    let has_it =
        |path: &str| kept_texts::take(files, path).is_some_and(|source| is_wanted(&source.text));
    match found.id.kind {
        // Only reading it tells what it imports.
        Kind::Instructions => true,
        Kind::Skill => {
            let bundle = bundle::list(files, &found.id.path, found.is_installed());
            let mut pages = bundle.files.iter().filter(|file| is_markdown(&file.real));
            has_it(&found.id.path) || pages.any(|file| has_it(&file.real))
        }
        _ => found
            .entries
            .first()
            .is_some_and(|entry| has_it(&entry.place.real)),
    }
}

/// What `skill/broken-reference`, `agent/broken-reference` and `instructions/broken-import` answer for in one unit.
struct OtherRules<'a> {
    base: &'a dyn Files,
    unit: &'a Unit,
    /// The names of a skill's changed scripts, which the first finds without their folder too.
    scripts: FxHashSet<&'a str>,
    /// What follows the `@` of each import.
    imports: FxHashSet<&'a str>,
}

impl<'a> OtherRules<'a> {
    fn of(trees: &Trees<'a>, unit: &'a Unit) -> Self {
        let changed = unit
            .skill()
            .into_iter()
            .flat_map(|skill| trees.change.below(skill.dir()));
        Self {
            base: trees.files(Side::Base),
            unit,
            scripts: changed
                .map(|file| paths::name(&file.path))
                .filter(|name| is_script(name))
                .collect(),
            imports: unit
                .references
                .iter()
                .map(|it| it.written.trim_start_matches('@'))
                .collect(),
        }
    }

    fn have(&self, page: &Source, mention: &Mention) -> bool {
        if let Some(skill) = self.unit.skill() {
            return self.base.kind(&skill.path).is_none()
                || !Origins::of(skill, &page.path).is_missing(self.base, mention)
                || self.scripts.contains(mention.path.trim_start_matches("./"));
        }
        page.text[..mention.span.start].ends_with('@')
            && self.imports.contains(page.slice(mention.span))
            || self
                .unit
                .agent()
                .is_some_and(|agent| agent.is_tied_to_its_root(mention))
    }
}
