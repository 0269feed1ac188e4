//! Lists of tools as a file writes them, and the set that an agent ends up with.

use super::ability::{self, Ability};
use super::fields::{Fields, Holder};
use super::passwords::masked;
use crate::hosts::agent::{Agent, Dialect};
use crate::hosts::permission::{self, Permission, Permissions};
use crate::model::unit::Unit;
use crate::syntax::{Node, Source, Span};
use crate::text::phrase::{code, short_list};

/// An entry of a list.
#[derive(Debug, Clone)]
pub(super) struct Listed {
    pub(super) span: Span,
    pub(super) written: String,
    pub(super) permission: Permission,
}

fn read(source: &Source, node: &Node, is_copilots: bool) -> Vec<Listed> {
    let mut found = Vec::new();
    for (span, written) in permission::entries(source, node) {
        let permissions = if is_copilots {
            vec![Permission::copilot(written)]
        } else {
            Permission::claude(written)
        };
        // One long entry may hold many names, and a message shows only its start.
        let shown = masked(&written[..written.floor_char_boundary(512)]);
        let consulted = permissions
            .into_iter()
            .filter(|permission| !permission.is_never_consulted());
        found.extend(consulted.map(|permission| Listed {
            span,
            written: shown.clone(),
            permission,
        }));
    }
    found
}

/// Claude Code's rules at `key`.
pub(super) fn listed(fields: &Fields<'_>, key: &str) -> Vec<Listed> {
    fields
        .source()
        .zip(fields.get(key))
        .map(|(source, node)| read(source, node, false))
        .unwrap_or_default()
}

pub(super) fn set_of<'a>(entries: impl IntoIterator<Item = &'a Listed>) -> Permissions {
    entries
        .into_iter()
        .map(|entry| entry.permission.clone())
        .collect()
}

/// Some entries, the gravest first.
pub(super) struct Named(Vec<Listed>);

impl Named {
    pub(super) fn new(mut entries: Vec<Listed>) -> Option<Self> {
        entries.sort_by_cached_key(|entry| Ability::rank(&entry.permission));
        (!entries.is_empty()).then_some(Self(entries))
    }

    pub(super) fn span(&self) -> Span {
        self.0[0].span
    }

    pub(super) fn can(&self) -> String {
        ability::describe(
            self.0
                .iter()
                .map(|entry| (&entry.permission, &*entry.written)),
        )
    }

    pub(super) fn written(&self) -> Vec<&str> {
        let mut written: Vec<_> = self.0.iter().map(|entry| &*entry.written).collect();
        written.dedup();
        written
    }

    /// `` `A` is `` or `` `A` and `B` are ``.
    pub(super) fn are(&self) -> String {
        let written = self.written();
        let verb = if written.len() == 1 { "is" } else { "are" };
        format!("{} {verb}", short_list(written.into_iter().map(code), 3))
    }
}

/// The tools of an agent.
pub(super) struct Tools {
    /// `None` if it inherits every tool.
    pub(super) listed: Option<Vec<Listed>>,
    pub(super) denied: Vec<Listed>,
}

impl Tools {
    pub(super) fn of(agent: &Agent) -> Self {
        let list = |key| {
            let field = agent.heeded(key).filter(|field| !field.value.is_null())?;
            Some(read(
                &agent.entry,
                &field.value,
                agent.seat.dialect == Dialect::CopilotAgent,
            ))
        };
        let listed =
            list("tools").filter(|listed| listed.iter().all(|entry| entry.permission.tool != "*"));
        Self {
            listed,
            denied: list("disallowedTools").unwrap_or_default(),
        }
    }

    pub(super) fn of_unit(unit: &Unit) -> Option<Self> {
        Fields::of(unit, Holder::Agent)
            .and(unit.agent())
            .map(Self::of)
    }

    pub(super) fn all_but(denied: &[&str]) -> Self {
        let entry = |tool: &&str| Listed {
            span: Span::default(),
            written: (*tool).to_owned(),
            permission: Permission::whole(tool),
        };
        Self {
            listed: None,
            denied: denied.iter().map(entry).collect(),
        }
    }

    /// What `tools` allows, before anything is denied.
    pub(super) fn allowed(&self) -> Permissions {
        self.listed
            .as_ref()
            .map_or_else(|| [Permission::whole("*")].into_iter().collect(), set_of)
    }

    /// The entries of its list that `old` does not allow.
    pub(super) fn added_to(&self, old: &Self) -> Vec<Listed> {
        let (had, denied) = (old.allowed(), set_of(&self.denied));
        let is_new = |entry: &&Listed| {
            let permission = &entry.permission;
            !had.covers(permission)
                && !denied.covers(permission)
                && !ability::is_harmless(permission)
        };
        self.listed
            .iter()
            .flatten()
            .filter(is_new)
            .cloned()
            .collect()
    }

    /// What `old` denies and this does not, among the tools that both allow.
    pub(super) fn freed_from(&self, old: &Self) -> Vec<Listed> {
        let (had, has, denied) = (old.allowed(), self.allowed(), set_of(&self.denied));
        let is_freed = |entry: &&Listed| {
            !denied.covers(&entry.permission)
                && had.meets(&entry.permission)
                && has.meets(&entry.permission)
        };
        old.denied.iter().filter(is_freed).cloned().collect()
    }

    /// Completes "it can now …" for an agent that lists no tools.
    pub(super) fn everything(&self) -> String {
        match self.denied.is_empty() {
            true => "use every tool, the shell included".to_owned(),
            false => format!(
                "use every tool but {}",
                short_list(self.denied.iter().map(|entry| code(&entry.written)), 3)
            ),
        }
    }
}
