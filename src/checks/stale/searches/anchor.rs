//! Links to a heading that the change renames or removes.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Claimed, Search};
use crate::checks::stale::formats::headings::{self, Heading};
use crate::checks::stale::loss::{Kind, Loss, Rewrite, StaleMention};
use crate::checks::stale::owner::Owner;
use crate::checks::stale::page::Page;
use crate::checks::stale::trees::{Side, Trees};
use crate::hosts::common::skill::is_markdown;
use crate::model::unit::Location;
use crate::syntax::{Source, Span};
use crate::text::paths;

pub(super) struct Anchors<'a> {
    trees: &'a Trees<'a>,
    /// The pages that lose some, by path.
    edited: FxHashMap<&'a str, Edited>,
}

struct Edited {
    old: Arc<Source>,
    /// The headings of the base that are gone, by anchor.
    lost: FxHashMap<String, Span>,
    /// The anchors that are new, by where their heading's words start.
    gained: FxHashMap<usize, String>,
}

impl<'a> Anchors<'a> {
    pub(super) fn new(trees: &'a Trees<'a>) -> Self {
        let pages: Vec<_> = trees.altered().filter(|path| is_markdown(path)).collect();
        let edited = pages
            .par_iter()
            .filter_map(|path| Some((*path, edited(trees, path)?)));
        Self {
            trees,
            edited: edited.collect(),
        }
    }

    /// `hash` is the offset of a `#` in the page.
    fn judge(&self, page: &Page<'_>, hash: usize) -> Option<StaleMention> {
        let text = &page.source.text;
        let before = page.source.just_before(hash, 1024);
        let (lead, written) = before.rsplit_once(['(', ' ', '<', '\n'])?;
        let is_a_target = lead.ends_with(']') || lead.ends_with("]:") || lead.ends_with("](");
        let after = &text[hash + 1..text.floor_char_boundary(hash + 512)];
        let fragment = after
            .split([')', ' ', '>', '\r', '\n'])
            .next()
            .filter(|_| is_a_target)?;
        let target = match written {
            "" => page.source.path.clone(),
            _ => paths::normalise(page.dir?, &percent_decode_str(written).decode_utf8().ok()?)?,
        };
        let edited = self
            .edited
            .get(&*self.trees.files(Side::Head).file_at(&target).ok()?)?;
        let heading = *edited.lost.get(
            &percent_decode_str(fragment)
                .decode_utf8()
                .ok()?
                .to_lowercase(),
        )?;
        page.outline().link_at(hash)?;

        let removal = self.trees.removal_of_words(&edited.old, heading);
        let anchor = match &removal.location {
            Location::Text(_, at) => edited.gained.get(&at.start),
            Location::File(_) => None,
        };
        let rewrite = anchor
            .zip(removal.successor.as_ref())
            .map(|(anchor, title)| Rewrite {
                text: anchor.clone(),
                is_certain: title.is_certain,
            });
        let loss = Loss::new(Kind::Anchor, edited.old.slice(heading), removal)
            .of("heading", Some(paths::name(&target)));
        Some(
            page.stale(
                &Arc::new(loss),
                Span::of(fragment, text),
                "still links to it",
            )
            .rewritten(rewrite),
        )
    }
}

fn edited(trees: &Trees<'_>, path: &str) -> Option<Edited> {
    let new = trees.text(Side::Head, path)?;
    let old = trees.text(Side::Base, path)?;
    // A line that is added can take an anchor only by hiding a heading in a code block.
    if new.text.starts_with(&old.text) {
        return None;
    }
    let (before, after) = (headings::find(&old), headings::find(&new));
    let only_in = |these: &[Heading], those: &[Heading]| {
        let others: FxHashSet<_> = those.iter().map(|heading| heading.anchor.clone()).collect();
        let own = these
            .iter()
            .filter(|heading| !others.contains(&heading.anchor));
        own.map(|heading| (heading.anchor.clone(), heading.span))
            .collect::<FxHashMap<_, _>>()
    };
    let mut lost = only_in(&before, &after);
    // An `<a id="…">` or a `{#…}` keeps an old anchor working.
    for kept in ["id=", "name=", "{#"]
        .iter()
        .flat_map(|mark| new.text.split(mark).skip(1))
    {
        lost.remove(
            kept.trim_start_matches(['"', '\''])
                .split(['"', '\'', '}', '>'])
                .next()
                .unwrap_or_default(),
        );
    }
    let gained = only_in(&after, &before)
        .into_iter()
        .map(|(anchor, span)| (span.start, anchor));
    (!lost.is_empty()).then(|| Edited {
        old,
        lost,
        gained: gained.collect(),
    })
}

impl Search for Anchors<'_> {
    fn keywords(&self) -> Vec<String> {
        let names = self
            .edited
            .keys()
            .map(|path| paths::name(path).rsplit(' ').next().unwrap_or(path));
        let within = ["](#", "]: #"]
            .into_iter()
            .filter(|_| !self.edited.is_empty());
        names
            .map(|name| format!("{name}#"))
            .chain(within.map(str::to_owned))
            .collect()
    }

    /// A shipped skill is read for this only if the change is in it or in its plugin.
    fn concerns(&self, owner: &Owner) -> bool {
        let is_changed = |dir: &String| !self.trees.change.below(dir).is_empty();
        owner.is_local
            || owner.skill.as_ref().is_none_or(is_changed)
            || owner.plugin.as_ref().is_some_and(is_changed)
    }

    fn find(&self, page: &Page<'_>, _: Claimed<'_>) -> Vec<StaleMention> {
        let hashes = page.source.slice(page.body).match_indices('#');
        hashes
            .filter_map(|(at, _)| self.judge(page, page.body.start + at))
            .collect()
    }
}
