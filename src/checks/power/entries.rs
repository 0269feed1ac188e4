//! The entries of a list of tools that a change adds or frees: their risk, and the words for them.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::ability::{self, Ability, Assessment};
use super::commands;
use super::risk::{self, AbilityKind, Risk};
use super::wording::Can;
use crate::model::grant::{ListedPermission, Permissions, Spelling};
use crate::model::unit::Location;
use crate::text::mask;
use crate::text::phrase::{code, list, short_list};

/// At least one entry, the gravest first.
pub(super) struct Entries<'a>(Vec<Entry<'a>>);

struct Entry<'a> {
    listed: &'a ListedPermission,
    assessment: Assessment,
}

impl Entry<'_> {
    fn written(&self) -> String {
        mask::passwords(&self.listed.written)
    }

    /// What a sentence calls it.
    fn object(&self) -> String {
        match self.assessment.object.as_str() {
            "" => self.written(),
            object => object.to_owned(),
        }
    }

    fn target(&self) -> String {
        match (self.assessment.ability, &self.listed.permission.limit) {
            (Ability::Other, _) => self.written(),
            (_, Some(limit)) => limit.clone(),
            (_, None) => "*".to_owned(),
        }
    }
}

impl<'a> Entries<'a> {
    /// With the risk that each has when it is approved in advance. `None` if there are none.
    pub(super) fn new(entries: impl IntoIterator<Item = &'a ListedPermission>) -> Option<Self> {
        let assess = |listed: &'a ListedPermission| Entry {
            listed,
            assessment: Assessment::of(&listed.permission),
        };
        let entries: Vec<_> = entries.into_iter().map(assess).collect();
        (!entries.is_empty()).then(|| Self(entries).sorted())
    }

    fn sorted(mut self) -> Self {
        self.0
            .sort_by_key(|entry| (Reverse(entry.assessment.risk), entry.assessment.ability));
        self
    }

    /// Those that are worth a comment even in a skill that is new.
    pub(super) fn grave(mut self) -> Option<Self> {
        self.0.retain(|entry| {
            entry.assessment.risk == Risk::High
                || ability::reaches_outside(&entry.listed.permission)
        });
        (!self.0.is_empty()).then_some(self)
    }

    pub(super) fn at_most(mut self, most: Risk) -> Self {
        for entry in &mut self.0 {
            entry.assessment.risk = entry.assessment.risk.min(most);
        }
        self.sorted()
    }

    /// For the tools of an agent, which are not `high` while the user is asked before each use.
    pub(super) fn asking_first(self, asks: bool) -> Self {
        self.at_most(if asks { Risk::Medium } else { Risk::High })
    }

    /// Makes `low` what adds little to the tools that the holder `had` without a limit.
    pub(super) fn beside(mut self, had: impl Fn(&str) -> bool) -> Self {
        let had_shell = had("Bash");
        let could_edit = had("Edit") || had("Write");
        let could_fetch = had("WebFetch");
        for Entry { listed, assessment } in &mut self.0 {
            let is_little = match assessment.ability {
                // A server acts with credentials of its own, which the shell may lack.
                Ability::Other if assessment.risk == Risk::High => false,
                _ if had_shell => true,
                Ability::EditAny => could_edit,
                Ability::Other => could_edit && listed.permission.tool == "NotebookEdit",
                Ability::Search => could_fetch,
                _ => false,
            };
            if is_little {
                assessment.risk = Risk::Low;
            }
        }
        self.sorted()
    }

    /// Makes `low` one more exact command of a program for which the holder `had` several approvals.
    pub(super) fn among<'h>(mut self, had: impl Iterator<Item = &'h ListedPermission>) -> Self {
        const SEVERAL: usize = 3;
        fn program(entry: &ListedPermission) -> Option<&str> {
            let command = entry.permission.limit.as_deref()?;
            command
                .split(' ')
                .next()
                .filter(|_| entry.permission.is_shell())
        }
        let mut counts = FxHashMap::<_, usize>::default();
        for program in had.filter_map(program) {
            *counts.entry(program).or_default() += 1;
        }
        for Entry { listed, assessment } in &mut self.0 {
            let is_familiar =
                program(listed).is_some_and(|name| counts.get(name) >= Some(&SEVERAL));
            if is_familiar
                && assessment.risk == Risk::Medium
                && commands::is_exact(&assessment.object)
            {
                assessment.risk = Risk::Low;
            }
        }
        self.sorted()
    }

    pub(super) fn location(&self) -> Location {
        self.0[0].listed.location.clone()
    }

    pub(super) fn risk(&self) -> Risk {
        self.0[0].assessment.risk
    }

    /// Why the gravest is grave, where its words do not say, and how to approve less.
    pub(super) fn advice(&self, spelling: &Spelling) -> String {
        let Assessment {
            ability,
            object,
            kind,
            risk,
            hazard,
        } = &self.0[0].assessment;
        let reason = match (hazard, ability, risk) {
            (Some(hazard), ..) => format!("That allows {}. ", hazard.words()),
            _ if *kind == AbilityKind::Secret => "That reaches credentials. ".to_owned(),
            (_, Ability::Edit, Risk::High) => "Files there can make commands run. ".to_owned(),
            (_, Ability::Other, Risk::High) => {
                "Judging by its name, that tool can destroy or publish data. ".to_owned()
            }
            _ => String::new(),
        };
        let narrower = |advice: &str, example: &str| {
            (!example.is_empty()).then(|| format!("Approve only {advice} {}.", code(example)))
        };
        let remedy = match ability {
            Ability::Everything | Ability::AnyCommand => {
                narrower("what it needs, as narrowly as", spelling.command)
            }
            Ability::Command if object.contains('*') && hazard.is_some() => {
                Some("Approve only the commands that it needs.".to_owned())
            }
            Ability::EditAny => narrower("the paths that it needs, as narrowly as", spelling.path),
            Ability::FetchAny => narrower("the sites that it needs, as in", spelling.site),
            _ => None,
        };
        reason
            + remedy
                .as_deref()
                .unwrap_or("Without the approval, the user is asked each time.")
    }

    pub(super) fn are_all_in(&self, set: &Permissions) -> bool {
        self.0
            .iter()
            .all(|entry| set.covers(&entry.listed.permission))
    }

    pub(super) fn can(&self) -> Can {
        let gravest = &self.0[0].assessment;
        let mut targets: Vec<_> = self.0.iter().map(Entry::target).collect();
        targets.dedup();
        Can {
            is_unrestricted: self.has(|ability| ability <= Ability::AnyCommand),
            ..Can::new(self.words(), gravest.kind, gravest.risk, targets)
        }
    }

    fn has(&self, wanted: impl Fn(Ability) -> bool) -> bool {
        self.0.iter().any(|entry| wanted(entry.assessment.ability))
    }

    /// One phrase for each ability.
    fn words(&self) -> String {
        let has_any_command = self.has(|ability| ability == Ability::AnyCommand);
        let mut groups: Vec<(Ability, Vec<&Entry<'_>>)> = Vec::new();
        for entry in &self.0 {
            let ability = entry.assessment.ability;
            match groups.iter_mut().find(|(known, _)| *known == ability) {
                Some((_, group)) => group.push(entry),
                None if has_any_command && ability == Ability::Command => {}
                None => groups.push((ability, vec![entry])),
            }
        }
        let usual = if groups.len() > 1 { 2 } else { 3 };
        list(groups.iter().map(|(ability, group)| {
            let most = risk::named(group.iter().map(|entry| entry.assessment.risk), usual);
            ability.words(&short_list(
                group.iter().map(|entry| code(&entry.object())),
                most,
            ))
        }))
    }

    pub(super) fn written(&self) -> Vec<String> {
        let mut written: Vec<_> = self.0.iter().map(Entry::written).collect();
        written.dedup();
        written
    }

    /// `` `A` is `` or `` `A` and `B` are ``.
    pub(super) fn are(&self) -> String {
        let written = self.written();
        let verb = if written.len() == 1 { "is" } else { "are" };
        let most = risk::named(self.0.iter().map(|entry| entry.assessment.risk), 3);
        format!(
            "{} {verb}",
            short_list(written.iter().map(|entry| code(entry)), most)
        )
    }
}
