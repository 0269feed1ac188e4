//! Fields whose widening is a plain matter of lists and switches. The rules hold the tables.

use rustc_hash::FxHashSet;

use super::fields::{Fields, Holder, canonical};
use super::gain::{Gain, Sides};
use crate::checks::Reporter;
use crate::hosts::permission::{covers_path, covers_text};
use crate::model::unit::Location;
use crate::syntax::tree::one_or_many;
use crate::syntax::{Field, Node, Span, Value};
use crate::text::phrase::{as_typed, code, short_list};

/// Entries past this many cover only their equals.
const MOST_PATTERNS: usize = 256;

/// How a field widens.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum When {
    /// It gains an entry, or its one value is set or changed.
    Grows,
    /// It loses an entry or its one value.
    Shrinks,
    /// A list that allows everything when it is absent: it grows, or goes.
    Opens,
    /// A number that is unlimited when it is absent: it rises, or goes.
    Rises,
    /// A switch that is off by default comes on.
    Set,
    /// A switch that is off by default is no longer on.
    Unset,
    /// A switch that is on by default is no longer off.
    Restored,
}

pub(super) struct Watch {
    holder: Holder,
    key: &'static str,
    when: When,
    /// Completes "it can now …"; `{}` stands for the entries.
    can: &'static str,
    /// Whether it is worth a comment in a unit that is new.
    in_new_units: bool,
    applies: fn(&Fields<'_>, &Fields<'_>) -> bool,
}

/// One entry of a list or a map.
struct Entry {
    span: Span,
    /// Never a map's value, which may be a secret.
    label: String,
    value: String,
}

impl Watch {
    pub(super) const fn new(
        holder: Holder,
        key: &'static str,
        when: When,
        can: &'static str,
    ) -> Self {
        // New settings change a project that was already there.
        Self {
            holder,
            key,
            when,
            can,
            in_new_units: matches!(holder, Holder::Settings),
            applies: |_, _| true,
        }
    }

    pub(super) const fn in_new_units(self) -> Self {
        Self {
            in_new_units: true,
            ..self
        }
    }

    /// Only where `applies` to the base's fields and the head's.
    pub(super) const fn only(self, applies: fn(&Fields<'_>, &Fields<'_>) -> bool) -> Self {
        Self { applies, ..self }
    }

    fn gain(&self, old: &Fields<'_>, new: &Fields<'_>) -> Option<Gain> {
        let (before, after) = (old.get(self.key), new.get(self.key));
        let is_on = |fields: &Fields<'_>, default| fields.flag(self.key).unwrap_or(default);
        let number = |node: &Node| node.as_text()?.parse::<f64>().ok();
        let widens = match self.when {
            When::Grows => return self.grown(before, after?, new),
            When::Opens if before.is_some() && after.is_some() => {
                return self.grown(before, after?, new);
            }
            When::Shrinks => return self.shrunk(before?, after, new),
            When::Opens => before.is_some(),
            When::Rises => before
                .and_then(number)
                .is_some_and(|was| after.and_then(number).is_none_or(|is| is > was)),
            When::Set => !is_on(old, false) && is_on(new, false),
            When::Unset => is_on(old, false) && !is_on(new, false),
            When::Restored => !is_on(old, true) && is_on(new, true),
        };
        widens.then(|| self.told(new.near(self.key), "anything", self.state(after)))
    }

    fn grown(&self, before: Option<&Node>, after: &Node, new: &Fields<'_>) -> Option<Gain> {
        let added = self.uncovered(after, before);
        let location = new.at(added.first()?.span);
        let verb = if before.is_some() {
            "changed"
        } else {
            "is new"
        };
        let because = match after.as_text() {
            Some(_) => format!("{} {verb}", code(self.key)),
            None => format!(
                "{} has {}",
                code(self.key),
                if added.len() == 1 {
                    "a new entry"
                } else {
                    "new entries"
                }
            ),
        };
        Some(self.told(location, &labels(&added), because))
    }

    fn shrunk(&self, before: &Node, after: Option<&Node>, new: &Fields<'_>) -> Option<Gain> {
        let removed = Some(self.uncovered(before, after)).filter(|removed| !removed.is_empty())?;
        let because = match after {
            Some(node) if node.as_text().is_none() => format!("{} is shorter", code(self.key)),
            _ => self.state(after),
        };
        Some(self.told(new.near(self.key), &labels(&removed), because))
    }

    fn state(&self, after: Option<&Node>) -> String {
        match after.and_then(Node::as_text) {
            Some(text) => format!("{} is {}", code(self.key), code(text)),
            None => format!("{} is no longer set", code(self.key)),
        }
    }

    fn told(&self, location: Location, entries: &str, because: String) -> Gain {
        Gain {
            location,
            can: self.can.replace("{}", entries),
            because,
            subject: self.key.to_owned(),
        }
    }

    /// The entries of `node` that none of `other` covers.
    fn uncovered(&self, node: &Node, other: Option<&Node>) -> Vec<Entry> {
        let others = other.map(|other| self.entries(other)).unwrap_or_default();
        let exact: FxHashSet<_> = others.iter().map(|entry| &*entry.value).collect();
        let is_of_paths = self.key == "paths"
            || self.key.ends_with("Directories")
            || self.key.contains("filesystem");
        let covers = |wide: &Entry, narrow: &Entry| match wide.label == wide.value {
            true if is_of_paths => covers_path(&wide.value, &narrow.value),
            true => self.key != "initialPrompt" && covers_text(&wide.value, &narrow.value),
            false => false,
        };
        let mut entries = self.entries(node);
        entries.retain(|entry| {
            !exact.contains(&*entry.value)
                && !others
                    .iter()
                    .take(MOST_PATTERNS)
                    .any(|wide| covers(wide, entry))
        });
        entries
    }

    fn entries(&self, node: &Node) -> Vec<Entry> {
        let plain = |span, text: &str| Entry {
            span,
            label: as_typed(text.trim_start()),
            value: as_typed(text.trim_start()),
        };
        if node.is_map() {
            // `"plugin": false` switches it off.
            let fields = node
                .fields()
                .iter()
                .filter(|field| self.key == "env" || field.value.value != Value::Bool(false));
            let entry = |field: &Field| {
                let value = format!("{}\0{}", field.key, canonical(&field.value));
                Entry {
                    span: field.key_span,
                    label: field.key.to_string(),
                    value,
                }
            };
            return fields.map(entry).collect();
        }
        let mut entries = Vec::new();
        for item in one_or_many(node) {
            match item.as_text() {
                Some(text) if matches!(self.key, "paths" | "skills") && !text.contains('{') => {
                    entries.extend(text.split(',').map(|part| plain(item.span, part)));
                }
                Some(text) => entries.push(plain(item.span, text)),
                None => entries.push(Entry {
                    span: item.span,
                    label: label_of(item),
                    value: canonical(item),
                }),
            }
        }
        entries.retain(|entry| !entry.value.is_empty() && entry.value != "false");
        entries
    }
}

fn label_of(item: &Node) -> String {
    let named = [
        "name",
        "value",
        "serverName",
        "server",
        "path",
        "formula",
        "package",
        "module",
        "id",
    ]
    .iter()
    .find_map(|key| item.text(key));
    let first = || {
        item.fields()
            .first()
            .map(|field| canonical(&field.value).replace('\0', " "))
    };
    named.map(str::to_owned).or_else(first).unwrap_or_default()
}

fn labels(entries: &[Entry]) -> String {
    short_list(entries.iter().map(|entry| code(&entry.label)), 3)
}

/// Reports each of `watches` that widens. They are sorted by holder, so that each document is read once.
pub(super) fn check(watches: &[Watch], sides: &Sides<'_>, report: &mut Reporter) {
    for group in watches.chunk_by(|a, b| a.holder == b.holder) {
        let Some((old, new)) = sides.fields(group[0].holder) else {
            continue;
        };
        let active = group.iter().filter(|watch| {
            (sides.old.is_some() || watch.in_new_units) && (watch.applies)(&old, &new)
        });
        for gain in active.filter_map(|watch| watch.gain(&old, &new)) {
            sides.tell(report, gain);
        }
    }
}

/// Whether the sandbox is on on both sides or on neither. Switching it is the only news when it happens.
pub(super) fn same_sandbox(old: &Fields<'_>, new: &Fields<'_>) -> bool {
    old.flag("sandbox.enabled").unwrap_or_default()
        == new.flag("sandbox.enabled").unwrap_or_default()
}
