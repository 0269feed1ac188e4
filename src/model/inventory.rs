//! The loadouts of a tree, as plain data that holds no source text.

use schemars::JsonSchema;
use serde::Serialize;

use super::gap::Gap;
use super::report::Tool;
use super::unit::Location;

/// The result of `skillwire inventory`.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Inventory {
    pub(crate) schema_version: &'static str,
    pub(crate) tool: Tool,
    /// A commit, or null for the working tree.
    pub(crate) head: Option<String>,
    /// The hosts that `--host` names, or else all that find something.
    pub(crate) hosts: Vec<HostLoadouts>,
    /// The skills and agents that no host loads from where they lie, sorted by path.
    pub(crate) unloaded: Vec<UnloadedUnit>,
    /// The gaps that belong to no host.
    pub(crate) gaps: Vec<Gap>,
}

/// All that one host finds.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct HostLoadouts {
    pub(crate) host: &'static str,
    pub(crate) summary: Counts,
    /// Projects, then plugins, each sorted by path.
    pub(crate) roots: Vec<Loadout>,
    /// What the host reads and skillwire did not.
    pub(crate) gaps: Vec<Gap>,
}

/// How many units have each outcome.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub(crate) struct Counts {
    pub(crate) loaded: usize,
    pub(crate) partial: usize,
    pub(crate) dropped: usize,
    pub(crate) unread: usize,
    /// Those of the loaded and the partial that have a grant.
    pub(crate) with_grants: usize,
}

/// What one host finds in one project or plugin.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Loadout {
    pub(crate) kind: RootKind,
    /// Its directory, or `.` for the top of the tree.
    pub(crate) path: String,
    /// A plugin's name.
    pub(crate) name: Option<String>,
    /// Why the host refuses the plugin. If there is a cause, all its units are dropped.
    pub(crate) causes: Vec<Cause>,
    /// Sorted by path.
    pub(crate) units: Vec<ListedUnit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum RootKind {
    Project,
    Plugin,
}

/// A unit as one host sees it.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct ListedUnit {
    pub(crate) kind: &'static str,
    /// The name that this host uses.
    pub(crate) name: Option<String>,
    /// Its entry file, by the path that the host takes.
    pub(crate) path: String,
    /// Where the repository holds that file, if a link makes it differ.
    pub(crate) real_path: Option<String>,
    /// Further paths by which the host comes to it.
    pub(crate) other_paths: Vec<String>,
    pub(crate) description: Option<String>,
    /// The files that an instruction file brings before the model with it.
    pub(crate) imports: Vec<String>,
    pub(crate) outcome: LoadOutcome,
    /// Why it is dropped, or loaded only in part.
    pub(crate) causes: Vec<Cause>,
    /// False if skillwire does not know what such a unit grants in this host, or could not read it.
    pub(crate) grants_known: bool,
    pub(crate) grants: Vec<Grant>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum LoadOutcome {
    Loaded,
    /// The host does without some of it.
    Partial,
    /// The host takes nothing from it.
    Dropped,
    /// skillwire could not read it, and a gap says why.
    Unread,
}

/// Why a host does without a unit, or without a part of it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct Cause {
    /// The rule under which `skillwire check` reports it.
    pub(crate) rule: Option<&'static str>,
    pub(crate) message: String,
    #[serde(flatten)]
    pub(crate) at: FileLine,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct FileLine {
    pub(crate) path: String,
    /// From 1, or null for a whole file.
    pub(crate) line: Option<usize>,
}

impl From<&Location> for FileLine {
    fn from(location: &Location) -> Self {
        let line = match location {
            Location::Text(source, span) => Some(source.line_of(span.start)),
            Location::File(_) => None,
        };
        Self {
            path: location.path().to_owned(),
            line,
        }
    }
}

/// One thing that a unit may do, or is kept from doing.
#[derive(Debug, Clone, Serialize, JsonSchema)]
pub(crate) struct Grant {
    pub(crate) kind: GrantKind,
    pub(crate) effect: GrantEffect,
    /// The permission rule, mode, entry, event, server, command, file or origin that it is about.
    pub(crate) target: Option<String>,
    /// The key that holds it, in the host's spelling. For what code reaches, the kind of thing that it is.
    pub(crate) key: Option<&'static str>,
    /// They complete "it can …", or what `effect` puts in the place of "can".
    pub(crate) words: String,
    /// Whether it allows any command or every tool.
    pub(crate) unrestricted: bool,
    /// Why a hook that is meant to guard a tool cannot stop it.
    pub(crate) obstacle: Option<String>,
    #[serde(flatten)]
    pub(crate) at: FileLine,
    /// The words in pieces, so that a report for people can tell like grants on one line.
    #[serde(skip)]
    pub(crate) phrase: Phrase,
}

/// Words around the thing that they are about, which is empty if they name none.
#[derive(Debug, Clone, Default)]
pub(crate) struct Phrase {
    pub(crate) before: String,
    pub(crate) object: String,
    pub(crate) after: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GrantKind {
    Tool,
    Delegation,
    Approval,
    Question,
    Denial,
    Mode,
    Setting,
    Hook,
    Server,
    Command,
    Script,
    Source,
    Program,
    /// Something that the unit's code reaches. `key` says of what kind.
    Reach,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum GrantEffect {
    /// It can.
    Allows,
    /// It can, which is less than the default.
    Limits,
    /// It must ask first.
    Asks,
    /// It cannot.
    Denies,
    /// It is meant to, and `obstacle` says why it does not.
    Fails,
}

/// A skill or an agent that lies where no host looks.
#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct UnloadedUnit {
    pub(crate) kind: &'static str,
    pub(crate) name: Option<String>,
    pub(crate) path: String,
    pub(crate) description: Option<String>,
}
