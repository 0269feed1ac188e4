//! One search for each kind of thing that a change can take away.

mod anchor;
pub(super) mod flag;
mod import;
mod name;
mod path;
mod scope;
mod symbol;
mod task;

use aho_corasick::{AhoCorasick, packed};

use super::loss::{Kind, StaleMention};
use super::owner::Owner;
use super::page::Page;
use super::trees::Trees;
use crate::hosts::loadout::Found;
use crate::syntax::mentions::Mention;

/// A longer line gets no fix, since placing an edit costs the length of its line.
const REWRITTEN_LINE_BYTES: usize = 8192;

/// Says that something other than these searches answers for a path.
pub(super) type Claimed<'a> = &'a dyn Fn(&Mention) -> bool;

pub(super) trait Search: Sync {
    /// A page that has none of these is of no interest. There are none if the change takes nothing of this kind.
    fn keywords(&self) -> Vec<String>;

    /// Whether the pages of such a unit can mean what is gone.
    fn concerns(&self, owner: &Owner) -> bool;

    fn find(&self, page: &Page<'_>, is_claimed: Claimed<'_>) -> Vec<StaleMention>;

    /// Drops those of its mentions that a look at the whole tree clears. It runs once, after the pages.
    fn confirm(&self, _mentions: &mut Vec<StaleMention>) {}
}

/// A search that has something to look for.
pub(super) struct Keyed<'a> {
    pub(super) search: Box<dyn Search + 'a>,
    keywords: AhoCorasick,
    /// The same for a few keywords, at several times the speed.
    few: Option<packed::Searcher>,
}

impl<'a> Keyed<'a> {
    fn new(search: impl Search + 'a) -> Option<Self> {
        let keywords = search.keywords();
        if keywords.is_empty() {
            return None;
        }
        Some(Self {
            few: packed::Searcher::new(&keywords),
            keywords: AhoCorasick::new(keywords).ok()?,
            search: Box::new(search),
        })
    }

    pub(super) fn may_find(&self, text: &str) -> bool {
        self.few.as_ref().map_or_else(
            || self.keywords.is_match(text),
            |few| few.find(text).is_some(),
        )
    }

    pub(super) fn find(&self, page: &Page<'_>, is_claimed: Claimed<'_>) -> Vec<StaleMention> {
        if !self.may_find(&page.source.text) {
            return Vec::new();
        }
        let mut mentions = self.search.find(page, is_claimed);
        mentions.retain(|mention| !page.is_not_meant(mention.span) && !page.contrasts(mention));
        for mention in &mut mentions {
            let line = page.source.line_at(mention.span.start);
            mention
                .rewrite
                .take_if(|_| line.range().len() > REWRITTEN_LINE_BYTES);
        }
        mentions
    }
}

/// The searches of the kinds that are on. `base` and `head` are the hosts' units.
pub(super) fn all<'a>(
    trees: &'a Trees<'a>,
    base: &'a [Found],
    head: &'a [Found],
    is_on: impl Fn(Kind) -> bool,
) -> Vec<Keyed<'a>> {
    if !head
        .iter()
        .any(|found| Owner::of(trees.change.head(), found).is_some())
    {
        return Vec::new();
    }
    let searches: [(Kind, &dyn Fn() -> Option<Keyed<'a>>); 8] = [
        (Kind::Name, &|| {
            Keyed::new(name::Names::new(trees, base, head))
        }),
        (Kind::Path, &|| Keyed::new(path::Paths::new(trees))),
        (Kind::Path, &|| Keyed::new(scope::Scopes::new(trees))),
        (Kind::Import, &|| Keyed::new(import::Imports::new(trees))),
        (Kind::Symbol, &|| Keyed::new(symbol::Symbols::new(trees))),
        (Kind::Task, &|| Keyed::new(task::Tasks::new(trees))),
        (Kind::Flag, &|| Keyed::new(flag::Flags::new(trees))),
        (Kind::Anchor, &|| Keyed::new(anchor::Anchors::new(trees))),
    ];
    let wanted = searches.into_iter().filter(|(kind, _)| is_on(*kind));
    wanted.filter_map(|(_, search)| search()).collect()
}

/// Those that hold a skill against the code that it describes.
pub(super) fn of_code<'a>(trees: &'a Trees<'a>) -> Vec<Keyed<'a>> {
    let searches = [
        Keyed::new(path::Paths::new(trees)),
        Keyed::new(import::Imports::new(trees)),
        Keyed::new(symbol::Symbols::new(trees)),
    ];
    searches.into_iter().flatten().collect()
}

/// In the order of their places. Where two overlap, as when two units have one page, the longer stays.
pub(super) fn confirmed(
    searches: &[Keyed<'_>],
    mut mentions: Vec<StaleMention>,
) -> Vec<StaleMention> {
    for keyed in searches {
        keyed.search.confirm(&mut mentions);
    }
    fn order(it: &StaleMention) -> impl Ord {
        (
            &it.page.path,
            it.span.start,
            std::cmp::Reverse(it.span.end),
            it.loss.kind,
            &it.loss.name,
        )
    }
    mentions.sort_by(|a, b| order(a).cmp(&order(b)));
    mentions.dedup_by(|later, kept| {
        later.page.path == kept.page.path && later.span.start < kept.span.end
    });
    mentions
}
