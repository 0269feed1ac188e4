//! The quick way for a change that only rewords skills, agents and commands.
//!
//! Any file can be loaded a second time, as something else, through a link or a command elsewhere in the tree,
//! and only a walk of all of it would tell. So an edit counts as prose only if it changes nothing that any
//! reading of the file could take a grant from.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::found_units::FoundUnits;
use super::{Met, Paired, families, load, touched};
use crate::checks::finder::IsHome;
use crate::hosts::claude_code;
use crate::hosts::common::skill::is_markdown;
use crate::hosts::loadout::{Filter, Found, Reach};
use crate::model::change::{ChangedFile, Changes};
use crate::model::files::EntryKind;
use crate::model::pair::Pair;
use crate::model::report::Why;
use crate::model::unit::Kind;
use crate::syntax::Source;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::paths;

/// `None` if the change is more than that.
pub(super) fn pairs(
    change: &dyn Changes,
    filter: &Filter<'_>,
    is_home: IsHome<'_>,
) -> Option<Paired> {
    let is_edited_markdown = |file: &ChangedFile| {
        file.before == Some(EntryKind::File) && file.after == file.before && is_markdown(&file.path)
    };
    if !change.files().iter().all(is_edited_markdown) {
        return None;
    }
    let is_reworded = |file: &ChangedFile| match (
        change.base().text(&file.path),
        change.head().text(&file.path),
    ) {
        (Ok(old), Ok(new)) => {
            !touched::changes_commands(&old, &new) && NonProse::of(&old) == NonProse::of(&new)
        }
        _ => false,
    };
    if !change.files().par_iter().all(is_reworded) {
        return None;
    }

    // No path came or went, so both sides have the same loadouts.
    let above: FxHashSet<_> = change
        .files()
        .iter()
        .flat_map(|file| paths::ancestors(&file.path))
        .collect();
    let on_the_way = |dir: &str| above.contains(dir);
    let side = FoundUnits::find(Reach {
        only: Some(&on_the_way),
        ..Reach::whole(change.head(), filter)
    });
    let both_sides = |found: &Found, why| {
        Pair::new(
            Some(load(change.base(), found)),
            Some(load(change.head(), found)),
            Some(why),
        )
    };
    let owners = BTreeSet::from_iter(side.owners(change));
    // The length and the words of one instruction file decide how much a host reads of another.
    if owners.iter().any(|id| id.kind == Kind::Instructions) {
        return None;
    }
    let found = owners.par_iter().filter_map(|id| side.get(id));
    let mut pairs: Vec<_> = found
        .map(|found| both_sides(&found, Why::Changed))
        .collect();
    let sources = pairs.iter().flat_map(|pair| &pair.unit().sources);
    let read: FxHashSet<&str> = sources.map(|source| source.path.as_str()).collect();
    if !change
        .files()
        .iter()
        .all(|file| read.contains(file.path.as_str()))
    {
        return None;
    }

    // An installer's lock still has a hash of the text.
    let locks = families::affected(&side, &touched::by(change, &pairs, is_home));
    pairs.extend(
        locks
            .into_iter()
            .map(|id| both_sides(&Found::outside_loadouts(id), Why::Affected)),
    );
    let met = Met {
        head: side.loadouts.units,
        ..Met::default()
    };
    Some(Paired {
        pairs,
        gaps: Vec::new(),
        met,
    })
}

/// All of a Markdown file but its prose.
#[derive(PartialEq)]
struct NonProse<'a> {
    /// The whole text, if it could be JSON.
    json: Option<&'a str>,
    loads: bool,
    /// Its frontmatter, if a host may read that in another way than the author meant it.
    contested: Option<&'a str>,
    /// Each field as it is written, and only the key of the description.
    fields: Vec<&'a str>,
    expansions: Vec<&'a str>,
}

impl<'a> NonProse<'a> {
    fn of(source: &'a Source) -> Self {
        let content = source.slice(source.content());
        let frontmatter = Frontmatter::parse(source);
        let mut fields = Vec::new();
        for field in frontmatter.fields.iter().flat_map(|fields| fields.fields()) {
            // An anchor in the description could be the value of any other key.
            let is_prose = field.key == "description" && !source.slice(field.span()).contains('&');
            fields.push(source.slice(if is_prose {
                field.key_span
            } else {
                field.span()
            }));
        }
        let expansions = claude_code::expansions(source, source.content());
        Self {
            json: content
                .trim_start()
                .starts_with(['{', '['])
                .then_some(content),
            loads: frontmatter.loaded().is_some(),
            contested: contested(source, &frontmatter),
            fields,
            expansions: expansions
                .into_iter()
                .map(|span| source.slice(span))
                .collect(),
        }
    }
}

fn contested<'a>(source: &'a Source, frontmatter: &Frontmatter) -> Option<&'a str> {
    let Some(inside) = frontmatter.inside else {
        return frontmatter.opening.map(|_| source.text.as_str());
    };
    let inside = source.slice(inside);
    (frontmatter.uncontested().is_none() || inside.contains("---")).then_some(inside)
}
