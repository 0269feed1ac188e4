//! What is left out: by the command line, by the configuration, and by default.
//!
//! The configuration's `exclude` matches the path that a host sees. The default excludes only keep the walk
//! from *starting* somewhere, so they hide nothing that a link or a manifest leads to.

use crate::hosts::common::package;
use crate::model::files::Files;
use crate::model::loadout::Place;
use crate::model::unit::Kind;
use crate::syntax::patterns::Patterns;
use crate::text::paths::{self, FOREIGN};

const TESTS: [&str; 2] = ["test", "tests"];

/// What the user asks for.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Filter<'a> {
    pub(crate) exclude: &'a Patterns,
    /// Only units at or below these paths, or that hold one; all if there is none.
    pub(crate) paths: &'a [String],
    /// Only units of these kinds; all if there is none.
    pub(crate) kinds: &'a [Kind],
}

impl Filter<'_> {
    /// Whether the configuration excludes a file. Naming an excluded path outright brings it back.
    pub(crate) fn is_excluded(&self, path: &str) -> bool {
        self.exclude.matches(path, false) && !self.is_named_despite_config(path)
    }

    /// Whether the configuration excludes the file at `real` under each path by which a host sees it.
    pub(crate) fn is_excluded_everywhere(&self, real: &str, places: &[Place]) -> bool {
        let mut views = places.iter().filter_map(|place| place.view_of(real));
        self.is_excluded(real) && views.all(|view| self.is_excluded(&view))
    }

    pub(crate) fn wants(&self, kind: Kind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }

    /// Whether `path` is one of the named paths or lies below one. With none named, every path does.
    pub(crate) fn names(&self, path: &str) -> bool {
        self.paths.is_empty() || self.paths.iter().any(|named| paths::within(named, path))
    }

    fn is_related(&self, dir: &str) -> bool {
        self.names(dir) || self.paths.iter().any(|named| paths::within(dir, named))
    }

    fn is_covered(&self, dir: &str) -> bool {
        self.exclude.covers(dir) && !self.is_named_despite_config(dir)
    }

    fn is_named_despite_config(&self, path: &str) -> bool {
        self.paths.iter().any(|named| {
            // `drafts/**` names what is in `drafts`, and not the directory.
            (paths::within(named, path) || paths::within(path, named))
                && self.exclude.matches(&paths::join(named, "-"), false)
        })
    }

    /// Whether a named path at or below `dir` has to do with `path`, so that the default excludes give way.
    fn insists_on(&self, dir: &str, path: &str) -> bool {
        self.paths.iter().any(|named| {
            paths::within(dir, named) && (paths::within(named, path) || paths::within(path, named))
        })
    }
}

/// Where a search of one side of a change goes.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a> {
    pub(crate) files: &'a dyn Files,
    pub(crate) filter: &'a Filter<'a>,
    /// Keeps the search to the directories for which this holds. `None` is the whole tree.
    pub(crate) only: Option<&'a (dyn Fn(&str) -> bool + Sync)>,
    /// The base, if this side is the head of a change. What is live there stays live here.
    pub(crate) base: Option<&'a dyn Files>,
}

impl<'a> Reach<'a> {
    pub(crate) fn whole(files: &'a dyn Files, filter: &'a Filter<'a>) -> Self {
        Self {
            files,
            filter,
            only: None,
            base: None,
        }
    }

    /// Whether a search goes into a directory that a host would look into.
    pub(super) fn follows(&self, dir: &Place) -> bool {
        self.only.is_none_or(|only| only(&dir.real))
            && (self.filter.is_related(&dir.seen) || self.filter.is_related(&dir.real))
            && !self.filter.is_covered(&dir.seen)
    }

    /// Whether the walk goes into `dir`, with no host to lead it there.
    pub(crate) fn enters(&self, dir: &str) -> bool {
        self.is_wanted(dir) && (!FOREIGN.contains(&paths::name(dir)) || self.gives_way(dir, dir))
    }

    /// [`Reach::enters`] without the default excludes.
    pub(crate) fn is_wanted(&self, dir: &str) -> bool {
        self.only.is_none_or(|only| only(dir))
            && self.filter.is_related(dir)
            && !self.filter.is_covered(dir)
    }

    /// The directories above `path` that the default excludes hide it in. What lies in a skill is part of that
    /// skill, and is not hidden.
    pub(crate) fn hiding<'p>(
        &self,
        path: &'p str,
        in_tests: bool,
    ) -> impl Iterator<Item = &'p str> {
        paths::ancestors(path).filter(move |dir| {
            let name = paths::name(dir);
            (FOREIGN.contains(&name) || (in_tests && TESTS.contains(&name)))
                && !self.gives_way(dir, path)
        })
    }

    /// Whether the file at `path` is one that the run answers for, and is no fixture, sample or vendored copy.
    pub(crate) fn is_live(&self, path: &str) -> bool {
        self.filter.names(path)
            && !self.filter.is_excluded(path)
            && self.hiding(path, true).next().is_none()
            && !self.is_sample(paths::parent(path))
    }

    fn gives_way(&self, dir: &str, path: &str) -> bool {
        self.filter.insists_on(dir, path)
            || package::is_inside_one(self.files, &paths::join(dir, "-"))
    }

    /// Whether nobody would start a host in `dir`: it lies under a default exclude, or among a skill's samples.
    pub(super) fn is_dormant(&self, dir: &str) -> bool {
        let mut folders = paths::upwards(dir);
        let is_excluded = folders.any(|folder| {
            let name = paths::name(folder);
            (FOREIGN.contains(&name) || TESTS.contains(&name))
                && !self.filter.insists_on(folder, dir)
        });
        is_excluded || self.is_sample(dir)
    }

    /// Whether a dormant directory is so only for lying among tests.
    pub(super) fn is_among_tests_alone(&self, dir: &str) -> bool {
        !dir.split('/').any(|name| FOREIGN.contains(&name)) && !self.is_sample(dir)
    }

    /// A `SKILL.md` that the change puts above a directory does not make a sample of it.
    pub(super) fn is_sample(&self, dir: &str) -> bool {
        let was_live =
            |base: &dyn Files| base.kind(dir).is_some() && !package::is_sample(base, dir);
        package::is_sample(self.files, dir) && !self.base.is_some_and(was_live)
    }
}
