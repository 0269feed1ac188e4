//! What a unit lets an agent do, in terms that are the same for every host.
//!
//! A host's folder turns its own keys into these types, and the power rules compare them. Each part carries
//! its location, and the name of the key that wrote it, which messages quote and no rule interprets.

mod command;
mod hook;
mod pattern;
mod permission;
mod rulebook;
mod server;
mod setting;
mod tools;

use std::sync::Arc;

pub(crate) use self::command::{Command, Environment, ReachedFile, Trigger};
pub(crate) use self::hook::{Action, Guard, Hook, Obstacle};
#[cfg(any(test, fuzzing))]
pub(crate) use self::pattern::covers_path;
pub(crate) use self::pattern::covers_text;
pub(crate) use self::permission::{Permission, Permissions};
pub(crate) use self::rulebook::{Loosening, Rulebook, Ruling};
pub(crate) use self::server::{Address, Given, Server, ServerKind};
pub(crate) use self::setting::{Capability, Extent, Matching, Setting, SettingItem, Written};
pub(crate) use self::tools::{
    Allowed, Decision, Delegation, ListedPermission, ModeSetting, PermissionList, PermissionMode,
    Spelling, Toolset, WhyAll,
};
use super::unit::Location;
use crate::syntax::Source;

#[derive(Debug, Clone)]
pub(crate) struct Grants {
    /// Where a finding stands when what it is about is gone.
    pub(crate) top: Location,
    /// An agent's tools.
    pub(crate) tools: Option<Toolset>,
    pub(crate) delegation: Option<Delegation>,
    /// Approvals, questions and denials.
    pub(crate) permissions: Vec<PermissionList>,
    /// The same in a host whose rules count by their order.
    pub(crate) rulebook: Option<Rulebook>,
    pub(crate) mode: Option<ModeSetting>,
    /// The sandbox, and every other switch or list that widens or narrows.
    pub(crate) settings: Vec<Setting>,
    pub(crate) hooks: Vec<Hook>,
    /// Where the unit lists its guards, or would.
    pub(crate) guards_at: Option<Location>,
    pub(crate) servers: Vec<Server>,
    /// The unattended commands that belong to no hook and no server.
    pub(crate) commands: Vec<Command>,
    pub(crate) sources: Vec<PluginSource>,
    pub(crate) program: Option<Program>,
    /// The mode and the settings that hold where the file is missing, if those are not the host's defaults.
    pub(crate) inherited: Option<Box<Grants>>,
    /// The agent that the file only adjusts, and that is still there without it.
    pub(crate) adjusts: Option<String>,
}

impl Grants {
    pub(crate) fn none(top: Location) -> Self {
        Self {
            top,
            tools: None,
            delegation: None,
            permissions: Vec::new(),
            rulebook: None,
            mode: None,
            settings: Vec::new(),
            hooks: Vec::new(),
            guards_at: None,
            servers: Vec::new(),
            commands: Vec::new(),
            sources: Vec::new(),
            program: None,
            inherited: None,
            adjusts: None,
        }
    }

    /// Every command that the host runs without asking anyone.
    pub(crate) fn all_commands(&self) -> impl Iterator<Item = &Command> {
        let of_hooks = self.live_hooks().filter_map(Hook::command);
        let of_servers = self
            .servers
            .iter()
            .flat_map(|server| server.launch.iter().chain(&server.helper));
        of_hooks.chain(of_servers).chain(&self.commands)
    }

    /// Whether a setting leaves nothing for a list of approvals to add.
    pub(crate) fn approves_everything(&self) -> bool {
        self.settings.iter().any(|setting| {
            setting.capability == Capability::RunEveryToolUnasked
                && matches!(setting.extent, Extent::Switch { grants: true, .. })
        })
    }

    /// The hooks that the host sees.
    pub(crate) fn live_hooks(&self) -> impl Iterator<Item = &Hook> {
        self.hooks.iter().filter(|hook| !hook.is_hidden)
    }

    /// The entries of the lists that have `effect`.
    pub(crate) fn listed(&self, effect: Decision) -> impl Iterator<Item = &ListedPermission> {
        let lists = self
            .permissions
            .iter()
            .filter(move |list| list.effect == effect);
        lists.flat_map(|list| &list.entries)
    }
}

/// A plugin that a marketplace takes from outside the repository.
#[derive(Debug, Clone)]
pub(crate) struct PluginSource {
    pub(crate) plugin: String,
    /// The repository, package, host or command, in one spelling.
    pub(crate) origin: String,
    /// The command as a message shows it, if the plugin is whatever a command produces.
    pub(crate) command: Option<String>,
    pub(crate) is_pinned: bool,
    pub(crate) location: Location,
}

/// A file of code that a host runs or offers because of where it lies.
#[derive(Debug, Clone)]
pub(crate) struct Program {
    pub(crate) name: String,
    pub(crate) role: ProgramRole,
    /// `None` if it is not text.
    pub(crate) source: Option<Arc<Source>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ProgramRole {
    /// The shell finds it by its name.
    OnPath,
    Workflow,
    /// The host runs it whenever it starts.
    Extension,
}
