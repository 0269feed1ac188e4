//! The way down from a directory of skills, and the hosts that turn back on it.

use crate::hosts::{Host, Hosts, Readers};
use crate::model::files::Files;

/// A directory that a host comes to below a directory of skills.
pub(in crate::hosts) struct Step<'a> {
    pub(in crate::hosts) files: &'a dyn Files,
    /// From the directory of skills.
    pub(in crate::hosts) path: &'a str,
    pub(in crate::hosts) is_link: bool,
    pub(in crate::hosts) in_plugin: bool,
}

impl Step<'_> {
    pub(in crate::hosts) fn below(&self, levels: usize) -> Option<Miss> {
        (self.path.split('/').count() > levels).then_some(Miss::Depth(levels))
    }

    pub(in crate::hosts) fn hidden(&self) -> Option<Miss> {
        let mut names = self.path.split('/');
        names
            .any(|name| name.starts_with('.'))
            .then_some(Miss::DotDirectory)
    }
}

/// Why a host that searches a directory of skills does not find one of them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Miss {
    /// It looks only so many levels down.
    Depth(usize),
    DotDirectory,
    /// It keeps the name of a directory on the way for something else.
    ReservedDirectory,
    LinkedDirectory,
    LinkedFile,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Missed {
    pub(crate) host: Host,
    /// Whether the directory of skills is meant for it.
    pub(crate) is_home: bool,
    pub(crate) why: Miss,
}

/// The hosts that have come this far, and those that have not.
#[derive(Debug, Clone)]
pub(super) struct Seekers {
    pub(super) readers: Readers,
    pub(super) missed: Vec<Missed>,
}

impl Seekers {
    pub(super) fn new(readers: Readers) -> Self {
        Self {
            readers,
            missed: Vec::new(),
        }
    }

    pub(super) fn after(&self, step: &Step<'_>) -> Self {
        self.without(|host| (host.profile().misses)(step))
    }

    pub(super) fn through_a_linked_file(&self) -> Self {
        self.without(|host| (!host.profile().follows_linked_files).then_some(Miss::LinkedFile))
    }

    /// A skill inside another is mostly a page of that one, so no host is said to miss it.
    pub(super) fn inside_a_skill(&self) -> Self {
        Self::new(self.readers.among(Hosts::looking_inside_skills()))
    }

    fn without(&self, miss: impl Fn(Host) -> Option<Miss>) -> Self {
        let mut missed = self.missed.clone();
        let mut staying = Hosts::NONE;
        for host in self.readers.all.iter() {
            match miss(host) {
                Some(why) => missed.push(Missed {
                    host,
                    is_home: self.readers.home.contains(host),
                    why,
                }),
                None => staying = staying | Hosts::of(&[host]),
            }
        }
        Self {
            readers: self.readers.among(staying),
            missed,
        }
    }
}
