//! Finding the source of a pin: this repository, `--source`, a submodule, a clone in the workspace, or a fetch.

use std::path::Path;

use super::search::Search;
use crate::checks::drift::formats::pin::{Pin, Repository};
use crate::checks::drift::pinned::{Compared, Origin, Pinning};
use crate::checks::lookup::Lookup;
use crate::model::gap::{Gap, Provenance};
use crate::repo::{Checkout, Snapshot};

/// One pin's source, as far as it could be had.
#[derive(Clone)]
pub(crate) struct OpenedSource {
    pub(crate) compared: Compared,
    /// The tree at the pin.
    pub(crate) then: Option<Snapshot>,
    /// The tree that it is compared with.
    pub(crate) now: Option<Snapshot>,
    /// Why one of those is missing.
    pub(crate) gap: Option<Gap>,
    pub(crate) provenance: Option<Provenance>,
}

impl OpenedSource {
    /// Whether every object that was read so far was there.
    pub(super) fn is_intact(&self) -> bool {
        self.then
            .iter()
            .chain(&self.now)
            .all(|tree| tree.intact().is_ok())
    }

    pub(super) fn new(
        origin: Origin,
        head: Option<String>,
        is_at_pin: Result<bool, &'static str>,
    ) -> Self {
        let compared = Compared {
            origin,
            head,
            is_at_pin,
            way_back: String::new(),
            newer_tag: None,
        };
        Self {
            compared,
            then: None,
            now: None,
            gap: None,
            provenance: None,
        }
    }

    /// The tree, or else notes the first gap.
    pub(super) fn keep(&mut self, tree: Result<Snapshot, Gap>) -> Option<Snapshot> {
        tree.map_err(|gap| self.gap = self.gap.take().or(Some(gap)))
            .ok()
    }
}

impl Lookup<'_> {
    /// The source of `pin`, for the skill on `side`. A pin with no commit asks only for the compared tree.
    pub(crate) fn open_source(
        &self,
        pinning: &Pinning,
        pin: &Pin,
        side: &Snapshot,
    ) -> OpenedSource {
        let submodule = pinning.submodule(side, pin);
        let named = pin.repository.clone().filter(Repository::can_be_fetched);
        let hosted = submodule
            .as_ref()
            .map(|(_, address)| address.clone())
            .filter(Repository::can_be_fetched);
        let search = Search {
            lookup: self,
            pinning,
            pin,
            address: hosted.or(named),
        };
        let is_own = pin
            .repository
            .as_ref()
            .map_or(submodule.is_none(), |named| self.is_home(named));
        let given = pin
            .repository
            .iter()
            .chain(submodule.iter().map(|(_, address)| address));
        let mut opened = match (
            given.filter_map(|named| self.given(named)).next(),
            submodule.as_ref(),
        ) {
            _ if is_own => search.own(side),
            (Some(dir), _)
                if dir
                    .canonicalize()
                    .is_ok_and(|dir| dir == self.settings.root) =>
            {
                search.own(side)
            }
            (Some(dir), _) => search.directory(dir, &dir.display().to_string()),
            (None, Some((path, _))) => search.submodule(path, side),
            (None, None) => match search.nested() {
                Some((dir, shown)) => search.directory(&dir, &shown),
                None => search.fetched(),
            },
        };
        if opened.compared.way_back.is_empty() {
            opened.compared.way_back = pin.commit.clone();
        }
        opened.gap = opened.gap.map(|gap| gap.at(&pinning.skill));
        opened
    }

    /// Whether `named` is the repository that is being checked.
    pub(crate) fn is_home(&self, named: &Repository) -> bool {
        self.home_names().iter().any(|home| home.fits(named))
            || named
                .directory()
                .is_some_and(|dir| dir == "." || Path::new(dir) == self.settings.root)
    }

    pub(super) fn home_names(&self) -> &[Repository] {
        self.drift.home_names.get_or_init(|| {
            let remotes = Checkout::open(&self.settings.root)
                .ok()
                .flatten()
                .map(|home| home.remotes());
            let job = self
                .settings
                .home
                .iter()
                .map(|remote| remote.url().to_owned());
            job.chain(remotes.unwrap_or_default())
                .map(|address| Repository::parse(&address))
                .collect()
        })
    }

    /// The directory that `--source` gives for `named`.
    fn given(&self, named: &Repository) -> Option<&Path> {
        let by = |test: fn(&Repository, &Repository) -> bool| {
            self.settings
                .sources
                .iter()
                .rfind(|(repo, _)| test(&Repository::parse(repo), named))
        };
        by(Repository::is)
            .or_else(|| by(Repository::fits))
            .map(|(_, dir)| dir.as_path())
    }
}
