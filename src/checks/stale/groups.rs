//! From a change to its stale mentions, in one group for each cause.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::comments::Comments;
use super::loss::{Kind, StaleMention};
use super::pages::Shelf;
use super::rules;
use super::searches;
use super::trees::Trees;
use crate::checks::settings::Config;
use crate::hosts::loadout::{Filter, Found};
use crate::model::change::Changes;
use crate::model::gap::Gap;
use crate::model::unit::UnitId;

/// What the search needs of a run.
pub(crate) struct Survey<'a> {
    pub(crate) change: &'a dyn Changes,
    /// The hosts' units on each side, as far as the run has found them.
    pub(crate) base: &'a [Found],
    pub(crate) head: &'a [Found],
    /// The skills that are pinned to this repository, and so describe it, each with the directory that it is about.
    pub(crate) pinned_here: &'a BTreeMap<UnitId, String>,
    pub(crate) filter: &'a Filter<'a>,
    pub(crate) config: &'a Config,
}

#[derive(Debug, Default)]
pub(crate) struct Staleness {
    pub(super) groups: Vec<Group>,
    pub(crate) gap: Option<Gap>,
}

/// One finding.
#[derive(Debug)]
pub(super) struct Group {
    pub(super) kind: Kind,
    /// In the order of their places. There is at least one.
    pub(super) mentions: Vec<StaleMention>,
    /// Set if a comment or the configuration silences it. It then stands alone, and is reported at this offset of its
    /// page, where the engine finds the same reason.
    pub(super) silenced_at: Option<usize>,
}

impl Survey<'_> {
    pub(crate) fn staleness(&self) -> Staleness {
        let trees = Trees::new(self.change);
        let is_on = |kind| self.config.rules.of(rules::of(kind).id) != Some(None);
        let mentions = {
            let searches = searches::all(&trees, self.base, self.head, is_on);
            let shelf = Shelf {
                units: if searches.is_empty() { &[] } else { self.head },
                filter: self.filter,
                pinned_here: self.pinned_here,
            };
            searches::confirmed(&searches, shelf.search(&trees, &searches))
        };
        let mut by_cause: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for mention in mentions {
            by_cause
                .entry(mention.loss.removal.cause.clone())
                .or_default()
                .push(mention);
        }
        let mut silencer = Silencer {
            config: self.config,
            comments: Comments::default(),
        };
        Staleness {
            groups: by_cause
                .into_values()
                .flat_map(|all| silencer.split(all))
                .collect(),
            // Where nothing instructs an agent, nothing was left unchecked.
            gap: trees.gap().filter(|_| !self.head.is_empty()),
        }
    }
}

struct Silencer<'a> {
    config: &'a Config,
    comments: Comments,
}

impl Silencer<'_> {
    /// The group of one cause, and one more for each mention that is silenced.
    fn split(&mut self, mut mentions: Vec<StaleMention>) -> Vec<Group> {
        let config = self.config;
        let rank = |kind: &Kind| {
            let rule = rules::of(*kind);
            (
                Reverse(config.rules.of(rule.id).flatten().unwrap_or(rule.level)),
                *kind,
            )
        };
        let lead =
            |mentions: &[StaleMention]| mentions.iter().map(|it| it.loss.kind).min_by_key(rank);
        let mut groups = Vec::new();
        // A comment may name the mention's own rule or its finding's, which changes as others are silenced.
        while let Some(kind) = lead(&mentions) {
            let mut heard = Vec::new();
            for mention in mentions {
                let silenced = [kind, mention.loss.kind]
                    .into_iter()
                    .find_map(|kind| Some((kind, self.silenced_at(kind, &mention)?)));
                match silenced {
                    Some((kind, at)) => groups.push(Group {
                        kind,
                        mentions: vec![mention],
                        silenced_at: Some(at),
                    }),
                    None => heard.push(mention),
                }
            }
            mentions = heard;
            if lead(&mentions) == Some(kind) {
                groups.push(Group {
                    kind,
                    mentions,
                    silenced_at: None,
                });
                break;
            }
        }
        groups
    }

    fn silenced_at(&mut self, kind: Kind, mention: &StaleMention) -> Option<usize> {
        let (rule, page) = (rules::of(kind).id, &mention.page);
        if self
            .config
            .ignore
            .iter()
            .any(|ignore| ignore.covers(rule, &[&page.path]))
        {
            return Some(mention.span.start);
        }
        self.comments.silenced_at(rule, mention)
    }
}
