//! What a host's folder declares about the host.

use super::common::skill::Skill;
use super::common::verdict::Reader;
use super::loadout::{LoadoutEntry, Miss, Search, Step};
use crate::model::files::Files;
use crate::model::grant::{Grants, Toolset};
use crate::model::loadout::Root;
use crate::model::unit::{Kind, Unit};

/// Paths are from the root of a project, unless a field says otherwise.
pub(super) struct Profile {
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    /// The release that the conformance suite ran. `None` if what is known of it comes from its documents alone.
    pub(super) tested: Option<&'static str>,
    /// The directories of skills that are meant for it.
    pub(super) skills: &'static [&'static str],
    /// Other hosts' directories of skills in which it also looks.
    pub(super) visits: &'static [&'static str],
    /// Why it does not go into a directory below one of those.
    pub(super) misses: fn(&Step<'_>) -> Option<Miss>,
    /// Whether it keeps looking for skills below a `SKILL.md`.
    pub(super) looks_inside_skills: bool,
    /// Whether it reads a `SKILL.md` that is a link.
    pub(super) follows_linked_files: bool,
    /// `None` if it is not known how it reads a `SKILL.md`.
    pub(super) skill_reader: Option<Reader>,
    /// Set if it reads a plugin's in another way.
    pub(super) plugin_skill_reader: Option<Reader>,
    /// What makes a directory one of its plugins, whose `skills` it then loads.
    pub(super) plugin_markers: &'static [&'static str],
    /// The directories that hold nothing but its configuration.
    pub(super) directories: &'static [&'static str],
    /// What it reads from a project and skillwire does not.
    pub(super) unread: &'static [UnreadFiles],
    /// The same from a plugin.
    pub(super) unread_in_plugins: &'static [UnreadFiles],
    /// The endings of the files that it can use wherever they lie, each with its kind.
    pub(super) endings: &'static [(&'static str, Kind)],
    pub(super) reader: &'static dyn HostReader,
}

impl Profile {
    /// A host that loads nothing, for a folder to fill in.
    pub(super) const fn new(name: &'static str, title: &'static str) -> Self {
        Self {
            name,
            title,
            tested: None,
            skills: &[],
            visits: &[],
            misses: |step| step.below(1),
            looks_inside_skills: false,
            follows_linked_files: true,
            skill_reader: None,
            plugin_skill_reader: None,
            plugin_markers: &[],
            directories: &[],
            unread: &[],
            unread_in_plugins: &[],
            endings: &[],
            reader: &NoReader,
        }
    }
}

/// A file that a host reads, or a directory of such files.
#[derive(Debug, Clone, Copy)]
pub(super) struct UnreadFiles {
    pub(super) path: &'static str,
    pub(super) role: HostFileKind,
    /// In a directory, only the files whose names end so count.
    pub(super) ending: &'static str,
    /// A file that mostly serves an editor counts only if it holds one of these.
    pub(super) words: &'static [&'static str],
    /// Whether `@path` in its text brings in another file.
    pub(super) has_imports: bool,
    /// Whether its values may be the paths of scripts, instructions, plugins or more configuration.
    pub(super) names_files: bool,
}

/// What a file is to the host that reads it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum HostFileKind {
    Configuration,
    Instructions,
    /// A script or any other file that unread configuration names.
    Named,
}

impl UnreadFiles {
    pub(super) const fn configuration(path: &'static str) -> Self {
        Self {
            path,
            role: HostFileKind::Configuration,
            ending: "",
            words: &[],
            has_imports: false,
            names_files: false,
        }
    }

    pub(super) const fn instructions(path: &'static str) -> Self {
        Self {
            role: HostFileKind::Instructions,
            ..Self::configuration(path)
        }
    }

    pub(super) const fn ending(self, ending: &'static str) -> Self {
        Self { ending, ..self }
    }

    pub(super) const fn holding(self, words: &'static [&'static str]) -> Self {
        Self { words, ..self }
    }

    pub(super) const fn naming_files(self) -> Self {
        Self {
            names_files: true,
            ..self
        }
    }

    pub(super) const fn with_imports(self) -> Self {
        Self {
            has_imports: true,
            ..self
        }
    }
}

/// What a host does beyond what a [`Profile`] can say in a table.
pub(super) trait HostReader: Sync {
    /// The names, in a directory, that give [`HostReader::search`] something to do there. Those that start a path
    /// of the profile need not be listed.
    fn signs(&self) -> &'static [&'static str] {
        &[]
    }

    /// Adds to `search` what the host loads when it starts from `dir`.
    fn search(&self, _search: &mut Search<'_>, _dir: &str) {}

    /// Whether `dir` is one of its plugins although it has no marker.
    fn has_plugin(&self, _files: &dyn Files, _dir: &str) -> bool {
        false
    }

    /// Whether the plugin in `dir` has a fault for which the host loads none of it.
    fn refuses_plugin(&self, _files: &dyn Files, _dir: &str) -> bool {
        false
    }

    /// Reads one of the entries that it found into `unit`: the sources, the document and its reading.
    fn load(&self, _files: &dyn Files, _entry: &LoadoutEntry, _unit: &mut Unit) {}

    /// The grants of each file of `root` whose grants hold for all of it.
    fn root_grants(&self, _files: &dyn Files, _root: &Root) -> Vec<Grants> {
        Vec::new()
    }

    /// What a skill grants in this host. `roots` are those that it loads the skill from.
    fn skill_grants(&self, _files: &dyn Files, _skill: &Skill, _roots: &[Root]) -> Option<Grants> {
        None
    }

    /// The tools of the agent that a skill of `root` calls `name`, or with no name those of a session.
    fn tools_of(&self, _files: &dyn Files, _root: &Root, _name: Option<&str>) -> Option<Toolset> {
        None
    }
}

struct NoReader;

impl HostReader for NoReader {}
