//! Comparing lists of tools.

use super::ability;
use super::risk::{AbilityKind, Risk};
use super::wording::Can;
use crate::model::grant::{ListedPermission, Permission, Permissions, Toolset};
use crate::text::mask;
use crate::text::phrase::{code, short_list};

/// What the list allows, before anything is denied.
fn allowed(tools: &Toolset) -> Permissions {
    match tools.listed() {
        Some(entries) => entries.iter().collect(),
        None => [Permission::whole("*")].into_iter().collect(),
    }
}

/// What an agent could use, less what it was denied as a whole.
pub(super) fn usable(tools: &Toolset) -> impl Fn(&str) -> bool {
    let allowed = allowed(tools);
    let denied: Permissions = tools.denials().iter().collect();
    move |tool| {
        let tool = Permission::whole(tool);
        allowed.covers(&tool) && !denied.covers(&tool)
    }
}

/// The entries of `new`'s list that `old` does not allow. With no `old`, nothing was allowed.
pub(super) fn added<'a>(old: Option<&Toolset>, new: &'a Toolset) -> Vec<&'a ListedPermission> {
    let had = old.map(allowed).unwrap_or_default();
    let denied: Permissions = new.denials().iter().collect();
    let is_new = |entry: &&ListedPermission| {
        let permission = &entry.permission;
        !had.covers(permission) && !denied.covers(permission) && !ability::is_harmless(permission)
    };
    new.listed()
        .unwrap_or_default()
        .iter()
        .filter(is_new)
        .collect()
}

/// What `old` denies and `new` does not, among the tools that both allow.
pub(super) fn freed<'a>(old: &'a Toolset, new: &Toolset) -> Vec<&'a ListedPermission> {
    let (had, has) = (allowed(old), allowed(new));
    let denied: Permissions = new.denials().iter().collect();
    let is_freed = |entry: &&ListedPermission| {
        let permission = &entry.permission;
        !denied.covers(permission) && had.meets(permission) && has.meets(permission)
    };
    old.denials().iter().filter(is_freed).collect()
}

/// For an agent that lists no tools.
pub(super) fn everything(tools: &Toolset) -> Can {
    let words = if tools.denials().is_empty() {
        "use every tool, the shell included".to_owned()
    } else {
        let denied = tools
            .denials()
            .iter()
            .map(|entry| code(&mask::passwords(&entry.written)));
        format!("use every tool but {}", short_list(denied, 3))
    };
    Can {
        is_unrestricted: true,
        ..Can::new(words, AbilityKind::Tool, Risk::Medium, ["*"])
    }
}
