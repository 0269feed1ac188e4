//! Whether the source has a release that is newer than the pin.

use std::collections::BTreeMap;

use super::fetch::Mirror;
use super::search::Search;
use crate::checks::drift::formats::pin;
use crate::repo::{Checkout, Snapshot};
use crate::system::log;

/// The name of a release's tag, such as `sdk-v1.2`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Release<'a> {
    /// Whether it is of the whole repository, and not of one package in it.
    is_plain: bool,
    numbers: Vec<u64>,
    series: &'a str,
    name: &'a str,
}

impl<'a> Release<'a> {
    /// `None` for a pre-release, and for a tag that is no version.
    fn of(name: &'a str) -> Option<Self> {
        let series = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let numbers = name[series.len()..].split('.').map(|it| it.parse().ok());
        let is_a_prerelease = series.contains('.') && series.contains(|c: char| c.is_ascii_digit());
        Some(Self {
            is_plain: matches!(series, "" | "v"),
            numbers: numbers
                .collect::<Option<_>>()
                .filter(|_| !is_a_prerelease)?,
            series,
            name,
        })
    }
}

impl Search<'_> {
    pub(super) fn newer_tag_in(
        &self,
        checkout: Option<&Checkout>,
        then: Option<&Snapshot>,
    ) -> Option<String> {
        let (checkout, pinned) = (checkout?, self.wants_tags(then)?);
        self.newer_tag(&checkout.tags(), pinned, |commit| {
            checkout.descends(commit, pinned)
        })
    }

    /// A fetch brings no history, so here a commit is later if its date is.
    pub(super) fn newer_tag_at(&self, mirror: &Mirror, then: Option<&Snapshot>) -> Option<String> {
        let pinned = self.wants_tags(then)?;
        let tags = mirror
            .tags()
            .inspect_err(|error| log::warn_once(format!("cannot list the source's tags: {error}")));
        let date = |tree: &Snapshot| -> Option<i64> {
            let committer = tree.objects()?.headers(tree.commit()?, "committer").ok()?;
            committer.first()?.rsplit(' ').nth(1)?.parse().ok()
        };
        let is_later = |commit: &str| {
            mirror
                .commit(commit)
                .is_ok_and(|tree| date(&tree) > then.and_then(date))
        };
        self.newer_tag(&tags.ok()?, pinned, is_later)
    }

    /// The pinned commit, if the command reports on tags. Those change with no commit, so `check` and `ci` do not.
    fn wants_tags<'t>(&self, then: Option<&'t Snapshot>) -> Option<&'t str> {
        then?
            .commit()
            .filter(|_| self.lookup.settings.surveys_sources && !self.pin.in_map)
    }

    fn newer_tag(
        &self,
        tags: &BTreeMap<String, String>,
        pinned: &str,
        is_later: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let releases = || {
            tags.iter()
                .filter_map(|(name, commit)| Some((Release::of(name)?, commit)))
        };
        let own = releases()
            .filter(|(_, commit)| *commit == pinned)
            .map(|(release, _)| release)
            .max();
        let own = self
            .pinning
            .text(pin::REF)
            .filter(|name| tags.contains_key(*name))
            .and_then(Release::of)
            .or(own);
        let is_after = |release: &Release<'_>| {
            own.as_ref()
                .is_none_or(|own| release.series == own.series && release.numbers > own.numbers)
        };
        let (newest, commit) = releases().filter(|(release, _)| is_after(release)).max()?;
        (commit != pinned && (own.is_some() || is_later(commit))).then(|| newest.name.to_owned())
    }
}
