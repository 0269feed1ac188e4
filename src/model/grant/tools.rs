//! Which tools an agent has, which it may use unasked, and how readily it asks.

use super::{Permission, Permissions};
use crate::model::loadout::Root;
use crate::model::unit::Location;

/// An entry of a list of tools or of permission rules.
#[derive(Debug, Clone)]
pub(crate) struct ListedPermission {
    pub(crate) permission: Permission,
    /// The start of the entry as it is written. It may hold a password.
    pub(crate) written: String,
    pub(crate) location: Location,
}

impl<'a> FromIterator<&'a ListedPermission> for Permissions {
    fn from_iter<I: IntoIterator<Item = &'a ListedPermission>>(entries: I) -> Self {
        entries
            .into_iter()
            .map(|entry| entry.permission.clone())
            .collect()
    }
}

/// What a list does to the calls that it matches. A later one overrules an earlier one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Decision {
    Approve,
    Ask,
    Deny,
}

/// How a host's rules are written, so that advice is in its own syntax. An example is empty if it has no such rule.
#[derive(Debug)]
pub(crate) struct Spelling {
    pub(crate) command: &'static str,
    pub(crate) path: &'static str,
    pub(crate) site: &'static str,
    /// Whether what it approves also runs outside the sandbox.
    pub(crate) leaves_sandbox: bool,
}

impl Spelling {
    pub(crate) const NONE: Self = Self {
        command: "",
        path: "",
        site: "",
        leaves_sandbox: false,
    };
}

#[derive(Debug, Clone)]
pub(crate) struct PermissionList {
    pub(crate) key: &'static str,
    pub(crate) effect: Decision,
    pub(crate) spelling: &'static Spelling,
    /// Empty if the key is not set.
    pub(crate) entries: Vec<ListedPermission>,
    /// The key, or where it would stand.
    pub(crate) location: Location,
}

/// The tools that an agent ends up with.
#[derive(Debug, Clone)]
pub(crate) struct Toolset {
    /// The key that lists them.
    pub(crate) key: &'static str,
    pub(crate) allowed: Allowed,
    /// `None` for a host that has no such list.
    pub(crate) denied: Option<PermissionList>,
}

#[derive(Debug, Clone)]
pub(crate) enum Allowed {
    Only(Vec<ListedPermission>),
    All(WhyAll, Location),
}

/// Why an agent has every tool.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum WhyAll {
    NoList,
    /// The host ends the frontmatter above the key.
    BelowTheEnd,
    Wildcard,
    /// The list stands under this key, which the host does not know.
    StrayKey(String),
    FrontmatterLost,
}

impl Toolset {
    /// `None` if it inherits every tool.
    pub(crate) fn listed(&self) -> Option<&[ListedPermission]> {
        match &self.allowed {
            Allowed::Only(entries) => Some(entries),
            Allowed::All(..) => None,
        }
    }

    pub(crate) fn denials(&self) -> &[ListedPermission] {
        self.denied.as_ref().map_or(&[], |list| &list.entries)
    }
}

/// The agent that a skill runs in.
#[derive(Debug, Clone)]
pub(crate) struct Delegation {
    /// `None` if it runs in the session that invokes it.
    pub(crate) agent: Option<String>,
    /// Where the host looks for that agent.
    pub(crate) root: Root,
    pub(crate) location: Location,
}

/// How readily an agent acts without asking, from the least.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PermissionMode {
    /// What is not approved in advance is refused.
    Refuse,
    #[default]
    Ask,
    AcceptEdits,
    /// A model decides what needs the user.
    Classify,
    /// Nobody is asked, and the sandbox is the only limit.
    TrustSandbox,
    NeverAsk,
}

#[derive(Debug, Clone)]
pub(crate) struct ModeSetting {
    pub(crate) key: &'static str,
    pub(crate) mode: PermissionMode,
    /// `None` if the key is not set.
    pub(crate) written: Option<String>,
    /// The key, or where it would stand.
    pub(crate) location: Location,
}
