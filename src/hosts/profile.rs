//! What a host's folder declares about the host.

use super::common::host_file::HostFile;
use super::common::plugin_layout::PluginLayout;
use super::common::skill::Skill;
use super::common::verdict::Reader;
use super::loadout::{Budget, LoadoutEntry, Miss, Search, Step};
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
    /// Where a skill is put for it.
    pub(super) installs: SkillDirectories,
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
    /// The files of a project that are read by their row alone. `reader` finds and reads any others.
    pub(super) files: &'static [HostFile],
    pub(super) plugin: Option<&'static PluginLayout>,
    pub(super) takes_agent_plugins: bool,
    /// The paths that `reader` reads, for the manual. One in a plugin starts with `PLUGIN/`.
    pub(super) own_files: &'static [(&'static str, &'static [Kind])],
    /// Its variables that stand for the project's directory in a command, and those for a plugin's.
    pub(super) variables: &'static [&'static str],
    pub(super) plugin_variables: &'static [&'static str],
    /// Whether a plugin's commands run in the plugin's directory.
    pub(super) runs_in_plugin: bool,
    /// Whether one byte that is not UTF-8 costs it a file of configuration.
    pub(super) wants_utf8: bool,
    /// How long the list of skills may be that it gives the model.
    pub(super) budget: Option<fn(&dyn Files, &Root) -> Budget>,
    /// The files and directories of configuration that it reads and skillwire does not.
    pub(super) unread: &'static [&'static str],
    /// The endings of the files that it can use wherever they lie, each with its kind.
    pub(super) endings: &'static [(&'static str, Kind)],
    pub(super) reader: &'static dyn HostReader,
}

/// A directory of skills for all of a user's projects, and one for a single project.
#[derive(Debug, Clone, Copy)]
pub(crate) struct SkillDirectories {
    /// From the user's home.
    pub(crate) home: &'static str,
    pub(crate) project: &'static str,
}

impl SkillDirectories {
    pub(crate) const fn both(directory: &'static str) -> Self {
        Self {
            home: directory,
            project: directory,
        }
    }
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
            installs: SkillDirectories::both(".agents/skills"),
            misses: |step| step.below(1),
            looks_inside_skills: false,
            follows_linked_files: true,
            skill_reader: None,
            plugin_skill_reader: None,
            plugin_markers: &[],
            directories: &[],
            files: &[],
            plugin: None,
            takes_agent_plugins: false,
            own_files: &[],
            variables: &[],
            plugin_variables: &[],
            runs_in_plugin: false,
            wants_utf8: false,
            budget: None,
            unread: &[],
            endings: &[],
            reader: &NoReader,
        }
    }

    pub(super) fn marketplace(&self) -> Option<&'static HostFile> {
        self.files
            .iter()
            .find(|file| file.kind == Kind::Marketplace)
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

    /// Adds the skills of the plugin in `dir` that only it finds.
    fn search_plugin_skills(&self, _search: &mut Search<'_>, _dir: &str) {}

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
