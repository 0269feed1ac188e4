//! What a tool or a permission rule lets an agent do, in plain words, and how much that matters.

use super::commands::{self, Hazard, is_any_command, is_read_only};
use super::risk::{AbilityKind, Risk};
use super::sensitive::{self, leaves_the_project};
use super::server_tools;
use crate::model::grant::Permission;
use crate::text::mask;

/// Tools that read the project or talk to the user, and need no permission.
const HARMLESS_TOOLS: [&str; 19] = [
    "Read",
    "Grep",
    "Glob",
    "LS",
    "LSP",
    "NotebookRead",
    "TodoWrite",
    "TodoRead",
    "AskUserQuestion",
    "BashOutput",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskUpdate",
    "TaskOutput",
    "ToolSearch",
    "problems",
    "changes",
    "think",
];

/// Tools that a host uses without asking, and that act only through other tools.
const UNASKED_TOOLS: [&str; 16] = [
    "Agent",
    "Skill",
    "SlashCommand",
    "SendMessage",
    "TeamCreate",
    "TeamDelete",
    "TaskStop",
    "KillShell",
    "KillBash",
    "EnterPlanMode",
    "ExitPlanMode",
    "EnterWorktree",
    "ExitWorktree",
    "ListMcpResourcesTool",
    "ReadMcpResourceTool",
    "CronList",
];

/// From the gravest down.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ability {
    Everything,
    AnyCommand,
    Command,
    EditAny,
    Edit,
    Read,
    FetchAny,
    Fetch,
    Search,
    Delegate,
    Other,
}

impl Ability {
    /// With the text that tells it from others of its kind.
    pub(super) fn of(permission: &Permission) -> (Self, String) {
        let (set, member) = permission
            .tool
            .split_once('/')
            .unwrap_or((&permission.tool, ""));
        let runs = matches!(member, "" | "runinterminal" | "createandruntask");
        match (set, permission.limit.as_deref()) {
            ("*", _) => (Self::Everything, String::new()),
            ("Bash" | "PowerShell", limit) if runs && limit.is_none_or(is_any_command) => {
                (Self::AnyCommand, String::new())
            }
            ("Bash" | "PowerShell", Some(limit)) => (Self::Command, mask::passwords(limit)),
            ("Edit" | "Write" | "MultiEdit", None) => (Self::EditAny, String::new()),
            ("Edit", Some(limit)) => (Self::Edit, limit.to_owned()),
            ("Read", Some(limit)) => (Self::Read, limit.to_owned()),
            ("WebFetch", None) => (Self::FetchAny, String::new()),
            ("WebFetch", Some(limit)) => (Self::Fetch, limit.to_owned()),
            ("WebSearch", _) => (Self::Search, String::new()),
            ("Agent", None) => (Self::Delegate, String::new()),
            (_, Some(limit)) => (Self::Other, format!("{}({limit})", permission.tool)),
            _ => (Self::Other, String::new()),
        }
    }

    pub(super) fn rank(permission: &Permission) -> Self {
        Self::of(permission).0
    }

    pub(super) fn words(self, objects: &str) -> String {
        match self {
            Self::Everything => "use every tool".to_owned(),
            Self::AnyCommand => "run any shell command".to_owned(),
            Self::Command => format!("run {objects}"),
            Self::EditAny => "edit files".to_owned(),
            Self::Edit => format!("edit {objects}"),
            Self::Read => format!("read {objects}"),
            Self::FetchAny => "fetch any web page".to_owned(),
            Self::Fetch => format!("fetch from {objects}"),
            Self::Search => "search the web".to_owned(),
            Self::Delegate => "start other agents".to_owned(),
            Self::Other => format!("use {objects}"),
        }
    }
}

pub(super) fn is_harmless(permission: &Permission) -> bool {
    match permission.limit.as_deref() {
        Some(limit) if permission.is_shell() => is_read_only(limit),
        limit => {
            HARMLESS_TOOLS.contains(&set_of(permission)) && !limit.is_some_and(leaves_the_project)
        }
    }
}

fn set_of(permission: &Permission) -> &str {
    permission.tool.split('/').next().unwrap_or_default()
}

/// What it amounts to when a permission is approved in advance, whatever else its holder has.
pub(super) struct Assessment {
    pub(super) ability: Ability,
    /// The text that tells it from others of its ability. It may be empty.
    pub(super) object: String,
    pub(super) kind: AbilityKind,
    pub(super) risk: Risk,
    pub(super) hazard: Option<Hazard>,
}

impl Assessment {
    pub(super) fn of(permission: &Permission) -> Self {
        use {AbilityKind as Kind, Risk::*};
        let (ability, object) = Ability::of(permission);
        let limit = permission.limit.as_deref().unwrap_or_default();
        let hazard = (ability == Ability::Command)
            .then(|| commands::hazard(&object))
            .flatten();
        let (kind, risk) = match ability {
            Ability::Everything | Ability::AnyCommand => (Kind::Shell, High),
            Ability::Command if hazard.is_some() => (Kind::Shell, High),
            Ability::Command if commands::only_looks(limit) => (Kind::Shell, Low),
            Ability::Command => (Kind::Shell, Medium),
            Ability::Read | Ability::Edit if sensitive::holds_credentials(limit) => {
                (Kind::Secret, High)
            }
            Ability::Read => (Kind::Read, sensitive::risk_of_path(limit)),
            Ability::Edit if sensitive::is_start_up_file(limit) => (Kind::Edit, High),
            Ability::Edit => (Kind::Edit, sensitive::risk_of_path(limit)),
            Ability::EditAny => (Kind::Edit, Medium),
            Ability::FetchAny | Ability::Fetch | Ability::Search => (Kind::Network, Medium),
            Ability::Delegate => (Kind::Delegate, Low),
            Ability::Other => (Kind::Tool, risk_of_tool(permission)),
        };
        Self {
            ability,
            object,
            kind,
            risk,
            hazard,
        }
    }
}

fn risk_of_tool(permission: &Permission) -> Risk {
    if UNASKED_TOOLS.contains(&set_of(permission)) {
        return Risk::Low;
    }
    let tool = &permission.tool;
    match tool.rsplit_once("__").or(tool.split_once('/')) {
        Some((server, name)) => server_tools::risk(server, name),
        None => Risk::Medium,
    }
}

/// Whether it names a path outside the project.
pub(super) fn reaches_outside(permission: &Permission) -> bool {
    matches!(&*permission.tool, "Read" | "Edit")
        && permission.limit.as_deref().is_some_and(leaves_the_project)
}
