//! The patterns of a rule or a skill that matched files in the base, and match none now.

use std::sync::Arc;

use super::{Claimed, Search};
use crate::checks::stale::formats::globs;
use crate::checks::stale::loss::{Kind, Loss, Rewrite, StaleMention};
use crate::checks::stale::owner::Owner;
use crate::checks::stale::page::Page;
use crate::checks::stale::trees::{Side, Trees};
use crate::syntax::Span;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) struct Scopes<'a> {
    trees: &'a Trees<'a>,
    deleted: Vec<&'a str>,
}

impl<'a> Scopes<'a> {
    pub(super) fn new(trees: &'a Trees<'a>) -> Self {
        let head = trees.files(Side::Head);
        let deleted = trees
            .altered()
            .filter(|path| head.kind(path).is_none())
            .collect();
        Self { trees, deleted }
    }

    /// The first of `files` that `pattern` matches from `root`.
    fn first_match<'f>(root: &str, pattern: &str, files: &'f [impl AsRef<str>]) -> Option<&'f str> {
        let start = if pattern.contains('/') {
            paths::join(root, globs::fixed_start(pattern))
        } else {
            root.to_owned()
        };
        let from = &files[files.partition_point(|path| *path.as_ref() < *start)..];
        let mut near = from
            .iter()
            .map(AsRef::as_ref)
            .take_while(|path| path.starts_with(&start))
            .peekable();
        near.peek()?;
        let matcher = globs::matcher(pattern)?;
        near.find(|path| paths::below(root, path).is_some_and(|inside| matcher.is_match(inside)))
    }

    fn stale(&self, page: &Page<'_>, span: Span, last: &str) -> StaleMention {
        let (pattern, root) = (page.source.slice(span), &page.owner.project);
        let fixed = globs::fixed_start(pattern);
        let start = paths::join(root, fixed);
        let has_lost_its_start = paths::within(&start, last) && self.trees.is_gone(&start);
        let gone = if has_lost_its_start { &start } else { last };
        let removal = self.trees.removal_of_path(gone);
        let rewrite = removal
            .successor
            .as_ref()
            .filter(|_| has_lost_its_start)
            .and_then(|new| {
                let right = paths::below(root, &new.text).filter(|it| {
                    it.chars()
                        .all(|c| c.is_alphanumeric() || "/._-".contains(c))
                })?;
                let text = pattern.replacen(fixed, right, 1);
                let is_certain =
                    Self::first_match(root, &text, self.trees.paths(Side::Head)).is_some();
                Some(Rewrite { text, is_certain })
            });
        let claim = format!(
            "has the pattern {}, which matches no file now",
            code(pattern)
        );
        page.stale(
            &Arc::new(Loss::new(Kind::Path, gone, removal)),
            span,
            &claim,
        )
        .rewritten(rewrite)
    }
}

impl Search for Scopes<'_> {
    fn keywords(&self) -> Vec<String> {
        let keys = globs::KEYS.iter().filter(|_| !self.deleted.is_empty());
        keys.map(|key| format!("\n{key}")).collect()
    }

    fn concerns(&self, owner: &Owner) -> bool {
        owner.is_local
    }

    fn find(&self, page: &Page<'_>, _: Claimed<'_>) -> Vec<StaleMention> {
        let root = &page.owner.project;
        let patterns = page
            .frontmatter
            .map(|it| globs::find(page.source, it))
            .unwrap_or_default();
        let matches_now = |span: &Span| {
            let pattern = page.source.slice(*span);
            [root, ""].iter().any(|root| {
                Self::first_match(root, pattern, self.trees.paths(Side::Head)).is_some()
            })
        };
        let dead: Vec<_> = patterns
            .iter()
            .filter_map(|span| {
                Some((
                    *span,
                    Self::first_match(root, page.source.slice(*span), &self.deleted)?,
                ))
            })
            .filter(|(span, _)| !matches_now(span))
            .collect();
        // One of `*.js, *.ts` is for files that may come again, and the rule still applies.
        let still_applies = !dead.is_empty() && patterns.iter().any(matches_now);
        let names_a_place = |(span, last): &(Span, &str)| {
            let fixed = globs::fixed_start(page.source.slice(*span));
            let has_left = || self.trees.is_gone(&paths::join(root, fixed));
            !fixed.is_empty()
                && (has_left()
                    || self
                        .trees
                        .successor(last)
                        .is_some_and(|new| paths::parent(new) != paths::parent(last)))
        };
        let told = dead
            .into_iter()
            .filter(|dead| !still_applies || names_a_place(dead));
        told.map(|(span, last)| self.stale(page, span, last))
            .collect()
    }
}
