use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::checks::tripwire::formats::{Policy, Setting, Wire, address};
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::model::change::{Changes, LineMap};
use crate::model::finding::Level;
use crate::model::unit::Location;
use crate::syntax::{Source, Span};
use crate::text::phrase::{code, list, short_list};

pub(super) const RULE: Rule = Rule::new(
    "tripwire/changed-wire",
    Level::Warning,
    include_str!("changed_wire.md"),
    Check::Run(check),
);

const HELP: &str =
    "Review this as a change of policy. The base's tripwires still apply to this change.";

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let Some(change) = run.change else { return };
    let (base, head) = (&run.facts.tripwires.base, &run.facts.tripwires.head);
    let now: FxHashMap<_, _> = head.wires.iter().map(|wire| (&wire.id, wire)).collect();
    let mut sites = Sites {
        change,
        files: FxHashMap::default(),
    };
    for old in &base.wires {
        let name = code(&old.name);
        let (location, kind, message) = match now.get(&old.id) {
            None => {
                let (effect, paths) = (old.declared_effect(), quoted(&old.paths()));
                let message = format!(
                    "This change removes the tripwire {name}, which declares {effect} for {paths}."
                );
                (
                    old.origin
                        .location()
                        .map(|location| sites.removal(&location)),
                    "removed",
                    message,
                )
            }
            Some(new) => match differences(old, new) {
                edits if edits.is_empty() => continue,
                edits => {
                    let message = format!(
                        "This change edits the tripwire {name}: {}.",
                        edits.join("; ")
                    );
                    (
                        new.origin
                            .location()
                            .map(|location| sites.edit_from(location)),
                        "edited",
                        message,
                    )
                }
            },
        };
        if let Some(location) = location {
            let found = report
                .location(location, message)
                .subject(&old.id)
                .help(HELP)
                .without_line();
            found
                .data("change", kind)
                .data("id", &*old.id)
                .data("name", &*old.name);
        }
    }
    if let Some((location, message)) = endpoint_change(base, head, &mut sites) {
        // The line may hold an address with a password.
        report
            .location(location, message)
            .subject("\0endpoint")
            .help(HELP)
            .data("change", "endpoint")
            .without_line();
    }
}

fn quoted<S: AsRef<str>>(items: &[S]) -> String {
    if items.is_empty() {
        "none".to_owned()
    } else {
        short_list(items.iter().map(|item| code(item.as_ref())), 10)
    }
}

/// A clause for each property that differs.
fn differences(old: &Wire, new: &Wire) -> Vec<String> {
    let only_in = |one: &Wire, other: &Wire| -> Vec<String> {
        let lacks = |text: &&str| {
            other
                .globs
                .binary_search_by(|glob| glob.text.as_str().cmp(text))
                .is_err()
        };
        one.paths()
            .into_iter()
            .filter(lacks)
            .map(str::to_owned)
            .collect()
    };
    let globs = [
        ("it no longer covers", only_in(old, new)),
        ("it now covers", only_in(new, old)),
    ];
    let globs = globs.into_iter().filter(|(_, globs)| !globs.is_empty());
    let mut clauses: Vec<_> = globs
        .map(|(words, globs)| format!("{words} {}", quoted(&globs)))
        .collect();
    let properties = |wire: &Wire| {
        let mut approvers = wire.approvers.clone();
        approvers.sort();
        [
            ("name", vec![wire.name.clone()]),
            ("effect", Vec::from_iter(wire.effect.clone())),
            ("approvers", approvers),
            ("claim", Vec::from_iter(wire.claim.clone())),
            ("class", Vec::from_iter(wire.class.clone())),
            ("point", Vec::from_iter(wire.point.clone())),
            (
                "backoff formula",
                Vec::from_iter(wire.backoff_formula.clone()),
            ),
        ]
    };
    let changed = properties(old)
        .into_iter()
        .zip(properties(new))
        .filter(|(was, is)| was != is);
    clauses.extend(
        changed.map(|((name, was), (_, is))| {
            format!("{name} from {} to {}", quoted(&was), quoted(&is))
        }),
    );
    if old.conflicts != new.conflicts && !new.conflicts.is_empty() {
        clauses.push(format!(
            "it has several values for {}",
            list(new.conflicts.iter().map(|name| code(name)))
        ));
    }
    clauses
}

fn endpoint_change(
    base: &Policy,
    head: &Policy,
    sites: &mut Sites<'_>,
) -> Option<(Location, String)> {
    let shown = |endpoint: &Setting| code(&address::shown(&endpoint.value));
    let old = base.endpoint.as_ref();
    let Some(new) = &head.endpoint else {
        let message = format!(
            "This change removes the policy endpoint {}, with all of its tripwires.",
            shown(old?)
        );
        return Some((sites.removal(&old?.location), message));
    };
    let message = match old {
        None => {
            format!(
                "This change names the policy endpoint {}, which will get the policy token.",
                shown(new)
            )
        }
        Some(old) if address::normal(&old.value) != address::normal(&new.value) => {
            format!(
                "This change points the policy endpoint from {} to {}.",
                shown(old),
                shown(new)
            )
        }
        Some(_) if base.endpoint_approvers != head.endpoint_approvers => {
            format!(
                "This change edits the approvers of the tripwires that come from {}.",
                shown(new)
            )
        }
        Some(_) => return None,
    };
    Some((new.location.clone(), message))
}

/// Finds the lines of the head that stand for an edit of a policy file.
struct Sites<'a> {
    change: &'a dyn Changes,
    /// The head's text of a path, and how the base's lines lead to it.
    files: FxHashMap<String, Option<(Arc<Source>, LineMap)>>,
}

impl Sites<'_> {
    fn file(&mut self, path: &str) -> Option<&(Arc<Source>, LineMap)> {
        let change = self.change;
        let read = || {
            let (old, new) = (
                change.base().text(path).ok()?,
                change.head().text(path).ok()?,
            );
            let lines = change.lines(&old.text, &new.text);
            Some((new, lines))
        };
        self.files
            .entry(path.to_owned())
            .or_insert_with(read)
            .as_ref()
    }

    /// Where a place of the base was taken out.
    fn removal(&mut self, location: &Location) -> Location {
        let (Location::Text(old, span), Some((new, lines))) =
            (location, self.file(location.path()))
        else {
            return Location::File(location.path().to_owned());
        };
        let line = old.line_of(span.start);
        let replaced = || {
            lines
                .hunks
                .get(lines.hunks.partition_point(|hunk| hunk.old.end <= line))
        };
        start_of(
            new,
            lines
                .forward(line)
                .or_else(|| Some(replaced()?.new.start))
                .unwrap_or(1),
        )
    }

    /// The first edit in the few lines that follow a place of the head, or else that place.
    fn edit_from(&mut self, location: Location) -> Location {
        let (Location::Text(new, span), Some((_, lines))) = (&location, self.file(location.path()))
        else {
            return location;
        };
        let line = new.line_of(span.start);
        let next = lines
            .hunks
            .get(lines.hunks.partition_point(|hunk| hunk.new.end <= line));
        let edited = next.map(|hunk| hunk.new.start.max(line));
        let is_same_block = |&edited: &usize| {
            (line..edited).all(|line| !new.slice(new.line(line)).trim().is_empty())
        };
        edited
            .filter(|edited| edited - line < 20)
            .filter(is_same_block)
            .map_or_else(|| location.clone(), |line| start_of(new, line))
    }
}

fn start_of(source: &Arc<Source>, line: usize) -> Location {
    let last = source.line_of(source.text.len().saturating_sub(1));
    Location::Text(
        Arc::clone(source),
        Span::point(source.line(line.min(last)).start),
    )
}
