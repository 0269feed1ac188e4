//! The suppression comments that stand at stale mentions.

use rustc_hash::FxHashMap;

use super::loss::StaleMention;
use crate::checks::settings::selects;
use crate::syntax::suppression::{self, Suppression};

/// Each page is searched once.
#[derive(Default)]
pub(crate) struct Comments(FxHashMap<String, Vec<Suppression>>);

impl Comments {
    /// An offset in the line that a comment silences for `rule`, if that is the mention's or opens its block or table.
    pub(crate) fn silenced_at(&mut self, rule: &str, mention: &StaleMention) -> Option<usize> {
        let page = &mention.page;
        let comments = self
            .0
            .entry(page.path.clone())
            .or_insert_with(|| suppression::find(page));
        [mention.span.start]
            .into_iter()
            .chain(mention.block)
            .find(|&offset| {
                let line = page.line_of(offset);
                let from = &comments[comments.partition_point(|comment| comment.target < line)..];
                let mut above = from.iter().take_while(|comment| comment.target == line);
                above.any(|comment| selects(&comment.rule, rule))
            })
    }
}
