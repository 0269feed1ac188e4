//! Going through the instructions of a tree, and opening as few as the searches allow.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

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
use crate::model::unit::{Kind, Location, Unit, UnitId};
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
            let is_claimed: Claimed<'_> = &|mention| is_another_rules(trees, &unit, &page, mention);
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

/// Whether `skill/broken-reference`, `agent/broken-reference` or `instructions/broken-import` answers for the path.
fn is_another_rules(trees: &Trees<'_>, unit: &Unit, page: &Page<'_>, mention: &Mention) -> bool {
    let base = trees.files(Side::Base);
    if let Some(skill) = unit.skill() {
        let is_own_script = || {
            let is_it = |file: &&_| paths::name(file) == mention.path.trim_start_matches("./");
            let changed = trees.change.below(skill.dir()).iter();
            is_script(&mention.path)
                && changed
                    .map(|file| file.path.as_str())
                    .any(|path| is_it(&path))
        };
        return base.kind(&skill.path).is_none()
            || !Origins::of(skill, &page.source.path).is_missing(base, mention)
            || is_own_script();
    }
    let is_an_import = unit.references.iter().any(|reference| {
        matches!(&reference.location, Location::Text(source, _) if source.path == page.source.path)
            && reference.written.trim_start_matches('@') == page.source.slice(mention.span)
            && page.source.text[..mention.span.start].ends_with('@')
    });
    is_an_import
        || unit
            .agent()
            .is_some_and(|agent| agent.is_tied_to_its_root(mention))
}
