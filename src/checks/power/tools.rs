//! Comparing lists of tools, and naming the entries that differ.

use super::ability::{self, Ability};
use super::wording::Can;
use crate::model::grant::{ListedPermission, Permission, Permissions, Toolset};
use crate::model::unit::Location;
use crate::text::mask;
use crate::text::phrase::{code, short_list};

/// Some entries of a list, the gravest first.
pub(super) struct Entries<'a>(Vec<&'a ListedPermission>);

impl<'a> Entries<'a> {
    /// `None` if there are none.
    pub(super) fn new(entries: impl IntoIterator<Item = &'a ListedPermission>) -> Option<Self> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_cached_key(|entry| Ability::rank(&entry.permission));
        (!entries.is_empty()).then_some(Self(entries))
    }

    pub(super) fn location(&self) -> Location {
        self.0[0].location.clone()
    }

    pub(super) fn are_all_in(&self, set: &Permissions) -> bool {
        self.0.iter().all(|entry| set.covers(&entry.permission))
    }

    pub(super) fn can(&self) -> Can {
        let written: Vec<_> = self
            .0
            .iter()
            .map(|entry| mask::passwords(&entry.written))
            .collect();
        let permissions = self.0.iter().map(|entry| &entry.permission);
        Can {
            words: ability::describe(permissions.zip(written.iter().map(String::as_str))),
            is_unrestricted: Ability::rank(&self.0[0].permission) <= Ability::AnyCommand,
        }
    }

    pub(super) fn written(&self) -> Vec<String> {
        let mut written: Vec<_> = self
            .0
            .iter()
            .map(|entry| mask::passwords(&entry.written))
            .collect();
        written.dedup();
        written
    }

    /// `` `A` is `` or `` `A` and `B` are ``.
    pub(super) fn are(&self) -> String {
        let written = self.written();
        let verb = if written.len() == 1 { "is" } else { "are" };
        format!(
            "{} {verb}",
            short_list(written.iter().map(|entry| code(entry)), 3)
        )
    }
}

/// What the list allows, before anything is denied.
fn allowed(tools: &Toolset) -> Permissions {
    match tools.listed() {
        Some(entries) => entries.iter().collect(),
        None => [Permission::whole("*")].into_iter().collect(),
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
        words,
        is_unrestricted: true,
    }
}
