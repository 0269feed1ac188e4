//! A host that takes from a file only what another host takes from it too, as Cursor does with the hooks of
//! Claude Code's settings. It needs no comparison of its own, and is named in the other's findings.

use rustc_hash::FxHashSet;

use super::comparison::GrantComparison;
use super::gain::Gain;
use crate::checks::power::risk::AbilityKind;
use crate::model::grant::{Grants, Written};
use crate::model::unit::Location;

pub(super) struct Echo<'a> {
    pub(super) host: &'static str,
    now: Holdings<'a>,
    before: Holdings<'a>,
}

/// The hooks, servers and settings of one side.
#[derive(Default)]
struct Holdings<'a> {
    /// Where each hook starts.
    hooks: FxHashSet<usize>,
    guards: FxHashSet<usize>,
    /// Those of the servers, and the keys that are set.
    names: FxHashSet<&'a str>,
}

impl<'a> Holdings<'a> {
    fn of(grants: Option<&'a Grants>) -> Self {
        let mut holdings = Self::default();
        let Some(grants) = grants else {
            return holdings;
        };
        for hook in &grants.hooks {
            holdings.hooks.insert(start(&hook.location));
            holdings
                .guards
                .extend(hook.guard.as_ref().map(|_| start(&hook.location)));
        }
        let set = grants
            .settings
            .iter()
            .filter(|setting| setting.written != Written::Absent);
        let servers = grants.servers.iter().map(|server| server.name.as_str());
        holdings
            .names
            .extend(set.map(|setting| setting.key).chain(servers));
        holdings
    }

    fn is_within(&self, other: &Holdings<'_>) -> bool {
        self.hooks.is_subset(&other.hooks)
            && self.guards.is_subset(&other.guards)
            && self.names.iter().all(|name| other.names.contains(name))
    }
}

impl<'a> Echo<'a> {
    /// `later` as an echo of `first`, if it has nothing of its own on either side.
    pub(super) fn of(later: &GrantComparison<'a>, first: &GrantComparison<'a>) -> Option<Self> {
        let is_alike = |own: Option<&Grants>, other: Option<&Grants>| {
            own.is_some() == other.is_some() && own.is_none_or(has_nothing_else)
        };
        if later.unit.skill().is_some()
            || !is_alike(later.old, first.old)
            || !is_alike(later.new, first.new)
        {
            return None;
        }
        let echo = Self {
            host: later.reading.host,
            now: Holdings::of(later.new),
            before: Holdings::of(later.old),
        };
        let is_within = |own: &Holdings<'_>, other| {
            (own.hooks.is_empty() && own.names.is_empty()) || own.is_within(&Holdings::of(other))
        };
        (is_within(&echo.now, first.new) && is_within(&echo.before, first.old)).then_some(echo)
    }

    /// Whether it takes a hook, a server or a setting from the file.
    pub(super) fn runs_code(&self) -> bool {
        !self.now.hooks.is_empty() || !self.now.names.is_empty()
    }

    pub(super) fn shares(&self, gain: &Gain) -> bool {
        let subject = gain.subject.as_str();
        let is_named = self.now.names.contains(subject) || self.before.names.contains(subject);
        is_named
            || match gain.can.kind {
                AbilityKind::Hook => self.now.hooks.contains(&start(&gain.location)),
                AbilityKind::Guard => !self.before.guards.is_empty(),
                _ => false,
            }
    }
}

fn has_nothing_else(grants: &Grants) -> bool {
    grants.tools.is_none()
        && grants.rulebook.is_none()
        && grants.mode.is_none()
        && grants.program.is_none()
        && grants.permissions.is_empty()
        && grants.commands.is_empty()
        && grants.sources.is_empty()
}

fn start(location: &Location) -> usize {
    match location {
        Location::Text(_, span) => span.start,
        Location::File(_) => 0,
    }
}
