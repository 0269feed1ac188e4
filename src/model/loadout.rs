//! The nouns of a loadout: what one host loads from one root.
//!
//! `hosts/` finds and reads the files. What it learns of a unit is kept on the unit as one [`Reading`] for
//! each host that takes grants from it, so that the rules can compare readings and need know no host.

use super::grant::Grants;
use super::unit::Location;
use crate::text::paths;

/// A directory that a host starts from: a project or a plugin.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Root {
    /// With its links followed.
    pub(crate) path: String,
    pub(crate) is_plugin: bool,
}

impl Root {
    pub(crate) fn project(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            is_plugin: false,
        }
    }

    pub(crate) fn plugin(path: &str) -> Self {
        Self {
            path: path.to_owned(),
            is_plugin: true,
        }
    }
}

/// A file or a directory under its two names.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    /// The path by which a host comes to it.
    pub(crate) seen: String,
    /// The path at which the repository holds it.
    pub(crate) real: String,
}

impl Place {
    /// A path with no link in it.
    pub(crate) fn plain(path: &str) -> Self {
        Self {
            seen: path.to_owned(),
            real: path.to_owned(),
        }
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.seen != self.real
    }

    /// What lies at `rest` below it. A link in `rest` is not followed.
    pub(crate) fn join(&self, rest: &str) -> Self {
        Self {
            seen: paths::join(&self.seen, rest),
            real: paths::join(&self.real, rest),
        }
    }

    /// How a host sees the real path `path`, if that is this place or lies below it.
    pub(crate) fn view_of(&self, path: &str) -> Option<String> {
        Some(paths::join(&self.seen, paths::below(&self.real, path)?))
    }
}

/// What one host makes of a unit.
#[derive(Debug)]
pub(crate) struct Reading {
    /// The host's name in reports.
    pub(crate) host: &'static str,
    /// The roots from which the host loads the unit. One that lies where the host does not look, or in a
    /// plugin that the host refuses, has none. It is read as if it were installed.
    pub(crate) roots: Vec<Root>,
    pub(crate) holder: Holder,
    pub(crate) outcome: Outcome,
    /// Whether the file is another host's, and this one merely reads it too.
    pub(crate) is_visit: bool,
    /// The files whose text it brings before the model.
    pub(crate) imports: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum Outcome {
    Loaded(Box<Grants>),
    /// The host takes nothing from the unit: no grant, and no restriction either.
    Dropped {
        /// A clause in lower case, with no full stop.
        cause: String,
        location: Location,
    },
}

/// Whose powers a unit's grants are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Holder {
    /// The unit's own, as with a skill or an agent.
    Unit,
    /// Every session's in the project. It holds the host's name in a sentence.
    Project(&'static str),
    /// The plugin's, with its name if it has one.
    Plugin(Option<String>),
    /// One thing that the file declares. The file has a reading of its own beside those of its parts.
    Part(Part),
}

/// An agent, a server, a listed plugin or a step, whose limits come and go with it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Part {
    pub(crate) noun: &'static str,
    pub(crate) name: String,
    /// What it is still known by once it has another name.
    pub(crate) likeness: String,
    /// All that it says, where its name is only its place among others. Else it is empty.
    pub(crate) content: String,
}

impl Reading {
    pub(crate) fn grants(&self) -> Option<&Grants> {
        match &self.outcome {
            Outcome::Loaded(grants) => Some(grants),
            Outcome::Dropped { .. } => None,
        }
    }

    /// The root, if the grants hold for all of it. They then join those of the root's other files.
    pub(crate) fn whole_root(&self) -> Option<&Root> {
        match self.holder {
            Holder::Unit | Holder::Part(_) => None,
            Holder::Project(_) | Holder::Plugin(_) => self.roots.first(),
        }
    }

    pub(crate) fn part(&self) -> Option<&Part> {
        match &self.holder {
            Holder::Part(part) => Some(part),
            _ => None,
        }
    }
}
