//! Sets of hosts.

use std::ops::{BitAnd, BitOr};

use super::Host;
use super::profile::Profile;

/// One bit a host.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hosts(u64);

impl Hosts {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self::of(Host::ALL);

    pub(crate) const fn of(hosts: &[Host]) -> Self {
        match hosts {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    /// The hosts that keep looking for skills below a `SKILL.md`.
    pub(crate) fn looking_inside_skills() -> Self {
        Self::whose(|profile| profile.looks_inside_skills)
    }

    /// The hosts that the conformance suite has run.
    pub(crate) fn tested() -> Self {
        Self::whose(|profile| profile.tested.is_some())
    }

    fn whose(test: impl Fn(&Profile) -> bool) -> Self {
        Self::ALL
            .iter()
            .filter(|host| test(host.profile()))
            .collect()
    }

    pub(crate) fn contains(self, host: Host) -> bool {
        !(self & Self::of(&[host])).is_empty()
    }

    pub(crate) fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Host> {
        Host::ALL
            .iter()
            .copied()
            .filter(move |&host| self.contains(host))
    }

    pub(crate) fn names(self) -> Vec<&'static str> {
        self.iter().map(Host::name).collect()
    }
}

impl FromIterator<Host> for Hosts {
    fn from_iter<I: IntoIterator<Item = Host>>(hosts: I) -> Self {
        hosts
            .into_iter()
            .fold(Self::NONE, |all, host| all | Self::of(&[host]))
    }
}

impl BitOr for Hosts {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Hosts {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// The hosts that load what is in some directory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Readers {
    /// Those that the directory is meant for.
    pub(crate) home: Hosts,
    /// Those, and every other host that looks there.
    pub(crate) all: Hosts,
}

impl Readers {
    pub(crate) const fn new(home: &[Host], visitors: &[Host]) -> Self {
        Self {
            home: Hosts::of(home),
            all: Hosts(Hosts::of(home).0 | Hosts::of(visitors).0),
        }
    }

    pub(crate) fn among(self, hosts: Hosts) -> Self {
        Self {
            home: self.home & hosts,
            all: self.all & hosts,
        }
    }
}

impl BitOr for Readers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self {
            home: self.home | other.home,
            all: self.all | other.all,
        }
    }
}
