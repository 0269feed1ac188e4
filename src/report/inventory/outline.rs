//! What a report for people says of an inventory, line by line and not yet escaped.
//!
//! What is dropped and what has grants comes first, and is always named. Units that just load are folded into
//! a list of names, or into a count where there are many.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::model::gap::Gap;
use crate::model::inventory::{
    Cause, FileLine, Grant, GrantEffect, HostLoadouts, Inventory, ListedUnit, LoadOutcome, Loadout,
    RootKind, UnloadedUnit,
};
use crate::model::unit::Kind;
use crate::text::phrase::{self, code, count};

/// More plain units than this are counted, and not named.
const MOST_NAMES: usize = 30;
/// More roots than this that hold only plain units are told as one.
const MOST_PLAIN_ROOTS: usize = 3;
/// The most lines of grants for one unit.
const MOST_GRANTS: usize = 20;
/// The most things that one line of grants or gaps names.
const MOST_OBJECTS: usize = 12;

const SEE_ALL: &str = "`--all` lists them";

/// From the outermost in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Section,
    Group,
    Item,
    Detail,
}

/// A part of a line. Spaces go between the parts, and a line is wrapped only there.
pub(super) enum Piece {
    /// A message, which starts with words of our own or with a code span.
    Words(String),
    /// The same, for what a reader should not miss.
    Alert(String),
    Path(String),
    /// Where a file says what the line tells.
    Place(String),
}

pub(super) struct Line {
    pub(super) level: Level,
    pub(super) pieces: Vec<Piece>,
}

struct Outline {
    lines: Vec<Line>,
    is_whole: bool,
}

pub(super) fn of(inventory: &Inventory, is_whole: bool) -> Vec<Line> {
    let mut outline = Outline {
        lines: Vec::new(),
        is_whole,
    };
    for host in &inventory.hosts {
        outline.host(host);
    }
    outline.unloaded(&inventory.unloaded);
    outline.gaps(Level::Section, &inventory.gaps);
    outline.lines
}

fn words(text: impl Into<String>) -> Piece {
    Piece::Words(text.into())
}

fn is_plain(unit: &ListedUnit) -> bool {
    unit.outcome == LoadOutcome::Loaded && unit.grants.is_empty()
}

impl Outline {
    fn add(&mut self, level: Level, pieces: impl IntoIterator<Item = Piece>) {
        let pieces = pieces.into_iter().collect();
        self.lines.push(Line { level, pieces });
    }

    fn most(&self, when_folded: usize) -> usize {
        if self.is_whole {
            usize::MAX
        } else {
            when_folded
        }
    }

    fn host(&mut self, host: &HostLoadouts) {
        self.add(Level::Section, [words(host.host)]);
        if host.roots.is_empty() && host.gaps.is_empty() {
            self.add(Level::Item, [words("It finds nothing here.")]);
        }
        let (mut folded, mut shown): (Vec<_>, Vec<_>) = host
            .roots
            .iter()
            .partition(|root| root.units.iter().all(is_plain));
        shown.sort_by_key(|root| {
            root.units
                .iter()
                .all(|unit| unit.outcome == LoadOutcome::Loaded)
        });
        if folded.len() <= self.most(MOST_PLAIN_ROOTS) {
            shown.append(&mut folded);
        }
        for root in shown {
            self.root(root);
        }
        if !folded.is_empty() {
            let kinds = folded.iter().map(|root| root_noun(root));
            self.add(
                Level::Group,
                [words(format!(
                    "{} with no grants or faults to show",
                    tally(kinds)
                ))],
            );
            self.plain(folded.iter().flat_map(|root| &root.units).collect());
        }
        self.gaps(Level::Group, &host.gaps);
    }

    fn root(&mut self, root: &Loadout) {
        let title = match &root.name {
            Some(name) => format!("{} {} in", root_noun(root), code(name)),
            None => format!("{} in", root_noun(root)),
        };
        self.add(Level::Group, [words(title), Piece::Path(root.path.clone())]);
        if !root.causes.is_empty() {
            self.refused(root);
            return;
        }
        let (plain, mut notable): (Vec<_>, Vec<_>) =
            root.units.iter().partition(|unit| is_plain(unit));
        notable.sort_by_key(|unit| match unit.outcome {
            LoadOutcome::Dropped => 0,
            LoadOutcome::Unread => 1,
            LoadOutcome::Partial => 2,
            // What has no name holds for the whole root, as settings and hooks do.
            LoadOutcome::Loaded if unit.name.is_none() => 3,
            LoadOutcome::Loaded => 4,
        });
        for unit in notable {
            self.unit(unit);
        }
        if self.is_whole {
            for unit in plain {
                self.unit(unit);
            }
        } else {
            self.plain(plain);
        }
    }

    /// A plugin that the host refuses has its causes once, and not under each unit.
    fn refused(&mut self, root: &Loadout) {
        let all = tally(root.units.iter().map(|unit| noun(unit.kind)));
        self.add(
            Level::Item,
            [
                Piece::Alert("dropped".into()),
                words(format!("with all that it holds: {all}")),
            ],
        );
        self.causes(&root.causes);
        let most = self.most(MOST_OBJECTS);
        for unit in root.units.iter().take(most) {
            self.add(Level::Item, heading(unit));
        }
        self.rest(Level::Item, root.units.len().saturating_sub(most));
    }

    fn unit(&mut self, unit: &ListedUnit) {
        self.add(Level::Item, heading(unit));
        if self.is_whole {
            for path in &unit.other_paths {
                self.add(
                    Level::Detail,
                    [words("also found at"), Piece::Path(path.clone())],
                );
            }
        }
        self.causes(&unit.causes);
        let groups = alike(&unit.grants);
        let most = self.most(MOST_GRANTS);
        for group in groups.iter().take(most) {
            self.grants(group);
        }
        self.rest(Level::Detail, groups.iter().skip(most).map(Vec::len).sum());
    }

    fn rest(&mut self, level: Level, left_out: usize) {
        if left_out > 0 {
            self.add(level, [words(format!("and {left_out} more; {SEE_ALL}"))]);
        }
    }

    fn causes(&mut self, causes: &[Cause]) {
        for cause in causes {
            let mut pieces = vec![words(format!("why: {}", cause.message))];
            pieces.push(Piece::Place(place(&cause.at, None)));
            self.add(Level::Detail, pieces);
        }
    }

    /// One line for grants that differ only in what they name.
    fn grants(&mut self, group: &[&Grant]) {
        let first = group[0];
        let modal = match first.effect {
            GrantEffect::Allows | GrantEffect::Limits => "can",
            GrantEffect::Asks => "must ask to",
            GrantEffect::Denies => "cannot",
            GrantEffect::Fails => "fails to",
        };
        let opening = format!("{modal} {}", first.phrase.before.trim_end());
        let mut pieces = vec![if first.unrestricted {
            Piece::Alert(opening)
        } else {
            words(opening)
        }];
        let mut seen = rustc_hash::FxHashSet::default();
        let mut objects = Vec::new();
        for object in group.iter().map(|grant| &grant.phrase.object) {
            if !object.is_empty() && seen.insert(object) {
                objects.push(object.clone());
            }
        }
        pieces.extend(self.list(objects, MOST_OBJECTS, &first.phrase.after));
        let lines = || group.iter().filter_map(|grant| grant.at.line);
        let start = FileLine {
            path: first.at.path.clone(),
            line: lines().min(),
        };
        pieces.push(Piece::Place(place(&start, lines().max())));
        if let Some(obstacle) = &first.obstacle {
            let link = if first.effect == GrantEffect::Fails {
                "because"
            } else {
                "but"
            };
            pieces.push(Piece::Alert(format!("{link} {obstacle}")));
        }
        self.add(Level::Detail, pieces);
    }

    /// `a, b and c` followed by `ending`, in pieces between which a line may wrap.
    fn list(&self, mut items: Vec<String>, most: usize, ending: &str) -> Vec<Piece> {
        if items.len() > self.most(most) {
            let left_out = items.split_off(most).len();
            items.push(format!("{left_out} more ({SEE_ALL})"));
        }
        let total = items.len();
        let piece = |(index, item)| match total - index {
            1 => words(format!("{item}{ending}")),
            2 => words(format!("{item} and")),
            _ => words(format!("{item},")),
        };
        items.into_iter().enumerate().map(piece).collect()
    }

    /// The units that load and have no grant.
    fn plain(&mut self, mut units: Vec<&ListedUnit>) {
        // The heading of its plugin already stands for a manifest.
        if units.iter().any(|unit| unit.kind != Kind::Plugin.name())
            || self
                .lines
                .last()
                .is_some_and(|line| line.level > Level::Group)
        {
            units.retain(|unit| unit.kind != Kind::Plugin.name());
        }
        let (known, unknown): (Vec<_>, Vec<_>) =
            units.into_iter().partition(|unit| unit.grants_known);
        for (units, remark) in [
            (known, "with no grants"),
            (unknown, "whose grants in this host skillwire does not know"),
        ] {
            if units.is_empty() {
                continue;
            }
            let all = tally(units.iter().map(|unit| noun(unit.kind)));
            if units.len() <= MOST_NAMES {
                let names = units
                    .iter()
                    .map(|unit| code(unit.name.as_ref().unwrap_or(&unit.path)));
                let mut pieces = vec![words(format!("loads {all} {remark}:"))];
                pieces.extend(self.list(names.collect(), MOST_NAMES, ""));
                self.add(Level::Item, pieces);
            } else {
                self.add(
                    Level::Item,
                    [words(format!("loads {all} {remark};")), words(SEE_ALL)],
                );
            }
        }
    }

    fn unloaded(&mut self, units: &[UnloadedUnit]) {
        if units.is_empty() {
            return;
        }
        let all = tally(units.iter().map(|unit| unit.kind));
        self.add(
            Level::Section,
            [words(format!("Where no host looks: {all}"))],
        );
        let most = self.most(MOST_OBJECTS);
        for unit in units.iter().take(most) {
            self.add(
                Level::Item,
                [
                    title(unit.kind, unit.name.as_deref()),
                    Piece::Path(unit.path.clone()),
                ],
            );
        }
        self.rest(Level::Item, units.len().saturating_sub(most));
    }

    /// The gaps under a heading of `level`, with each reason once.
    fn gaps(&mut self, level: Level, gaps: &[Gap]) {
        if gaps.is_empty() {
            return;
        }
        self.add(level, [words("Not read")]);
        let mut by_reason: BTreeMap<&str, Vec<&String>> = BTreeMap::new();
        for gap in gaps {
            by_reason.entry(&gap.reason).or_default().extend(&gap.path);
        }
        for (reason, paths) in by_reason {
            let most = self.most(MOST_OBJECTS);
            let mut pieces = vec![words(format!("{reason}:"))];
            pieces.extend(
                paths
                    .iter()
                    .take(most)
                    .map(|&path| Piece::Path(path.clone())),
            );
            if paths.len() > most {
                pieces.push(words(format!("and {} more; {SEE_ALL}", paths.len() - most)));
            }
            self.add(Level::Item, pieces);
        }
    }
}

fn title(kind: &str, name: Option<&str>) -> Piece {
    match name {
        Some(name) => words(format!("{kind} {} at", code(name))),
        None => words(format!("{kind} at")),
    }
}

fn heading(unit: &ListedUnit) -> Vec<Piece> {
    let mut pieces = vec![
        title(unit.kind, unit.name.as_deref()),
        Piece::Path(unit.path.clone()),
    ];
    if let Some(real) = &unit.real_path {
        pieces.extend([words("→"), Piece::Path(real.clone())]);
    }
    let outcome = match unit.outcome {
        LoadOutcome::Loaded => return pieces,
        LoadOutcome::Partial => "is loaded in part",
        LoadOutcome::Dropped => "is dropped",
        LoadOutcome::Unread => "could not be read",
    };
    pieces.push(Piece::Alert(outcome.to_owned()));
    pieces
}

/// The grants of one file that have the same words around their objects, in the order of the first of each.
fn alike(grants: &[Grant]) -> Vec<Vec<&Grant>> {
    let mut groups: Vec<Vec<&Grant>> = Vec::new();
    let mut places = FxHashMap::default();
    for grant in grants {
        let phrase = &grant.phrase;
        let key = (
            grant.effect,
            &phrase.before,
            &phrase.after,
            &grant.obstacle,
            &grant.at.path,
        );
        let index = *places.entry(key).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(grant),
            None => groups.push(vec![grant]),
        }
    }
    groups
}

/// `path`, `path:3` or `path:3-9`.
fn place(at: &FileLine, last: Option<usize>) -> String {
    match (at.line, last) {
        (Some(first), Some(last)) if first < last => format!("{}:{first}-{last}", at.path),
        (Some(line), _) => format!("{}:{line}", at.path),
        (None, _) => at.path.clone(),
    }
}

fn root_noun(root: &Loadout) -> &'static str {
    match root.kind {
        RootKind::Project => "project",
        RootKind::Plugin => "plugin",
    }
}

/// What a count calls a unit of `kind`.
fn noun(kind: &'static str) -> &'static str {
    match kind {
        "skill" | "agent" | "command" | "program" | "submodule" | "marketplace" => kind,
        "plugin" => "manifest",
        "instructions" => "instruction file",
        _ => "configuration file",
    }
}

/// `2 agents and 1 skill`.
fn tally<'a>(nouns: impl Iterator<Item = &'a str>) -> String {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for noun in nouns {
        *counts.entry(noun).or_default() += 1;
    }
    phrase::list(counts.into_iter().map(|(noun, number)| count(number, noun)))
}
