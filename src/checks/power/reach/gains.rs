//! What the head's code of a unit reaches, and none of its earlier code did.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::access::{ANY, Access, AccessKind};
use super::code::{Code, Form, Piece, Start};
use super::declared::is_declared;
use super::reading::{Reading, shell_blocks};
use super::{KnownHost, binaries, hosts, places};
use crate::checks::power::risk::Risk;
use crate::model::change::Changes;
use crate::model::gap::Gap;
use crate::model::grant::Command;
use crate::model::memo::Memo;
use crate::model::unit::{Location, Unit};
use crate::syntax::Source;
use crate::text::paths;
use crate::text::phrase::lists;

/// The shell blocks of a file with one of these words in its name teach a person to set something up.
const GUIDES: &str =
    "readme install installation installing setup quickstart contributing changelog";
/// Hosts that the shell blocks of most skills name.
const EVERYDAY_HOSTS: &str = "github.com api.github.com raw.githubusercontent.com *";

/// How many hosts that are no longer followed are looked for in the code.
const MOST_LOST: usize = 32;

/// What a unit is compared with.
pub(in crate::checks::power) struct Earlier<'a> {
    /// Its former selves, and the units that it is a copy of.
    pub(in crate::checks::power) units: Vec<&'a Unit>,
    /// What the other files of its project or plugin ran, and no longer do.
    pub(in crate::checks::power) nearby: Code,
    pub(in crate::checks::power) is_new: bool,
}

pub(in crate::checks::power) struct Gained {
    pub(in crate::checks::power) access: Access,
    pub(in crate::checks::power) risk: Risk,
    pub(in crate::checks::power) location: Location,
    pub(in crate::checks::power) start: Start,
    pub(in crate::checks::power) is_in_fence: bool,
}

#[derive(Default)]
pub(in crate::checks::power) struct Gains {
    /// The gravest first.
    pub(in crate::checks::power) all: Vec<Gained>,
    /// Whether credentials and a request meet in the unit, and one of the two is gained.
    pub(in crate::checks::power) can_send_credentials: bool,
    pub(in crate::checks::power) gaps: Vec<Gap>,
}

impl Gains {
    /// Files for which `is_excluded` holds gain nothing.
    pub(in crate::checks::power) fn of(
        change: &dyn Changes,
        unit: &Unit,
        earlier: &Earlier<'_>,
        known_hosts: &[KnownHost],
        is_excluded: &dyn Fn(&str) -> bool,
    ) -> Self {
        let memo = change.head().memo();
        let mut now = Code::of(change.head(), unit);
        now.pieces.retain(|piece| !is_excluded(&piece.source.path));
        let former: Vec<_> = earlier
            .units
            .iter()
            .map(|it| Code::of(change.base(), it))
            .collect();
        let mut before: Vec<_> = former
            .iter()
            .chain([&earlier.nearby])
            .flat_map(|it| &it.pieces)
            .collect();

        let mut gains = Self::default();
        let mut found = BTreeMap::new();
        for piece in changed(&now.pieces, &before, earlier.is_new) {
            let reading = Reading::of(piece, memo);
            gains.gaps.extend(reading.gap(piece));
            for (access, span) in reading.accesses.iter().filter(|(it, _)| counts(it, piece)) {
                found.entry(access.clone()).or_insert_with(|| Gained {
                    access: access.clone(),
                    risk: risk(access.kind, piece, earlier.is_new),
                    location: Location::Text(Arc::clone(&piece.source), *span),
                    start: piece.start.clone(),
                    is_in_fence: piece.form == Form::Fences,
                });
            }
        }
        found.retain(|access, gained| match access.kind {
            AccessKind::Host => !known_hosts.iter().any(|it| it.covers(&access.target)),
            AccessKind::Install => {
                !is_declared(change.head(), gained.location.path(), &access.target)
            }
            _ => true,
        });
        // What an edited file reaches it mostly reached before, so the others seldom have to be read.
        let kept: FxHashSet<_> = now.pieces.iter().map(Piece::identity).collect();
        before.sort_by_cached_key(|piece| (kept.contains(&piece.identity()), !piece.is_script()));
        for piece in &before {
            if !found.is_empty() {
                drop_reached(&mut found, piece, memo);
            }
        }
        let unknown_host = Access::new(AccessKind::Host, ANY);
        if found.contains_key(&unknown_host) && loses_track_of_a_host(&before, &now.pieces, memo) {
            found.remove(&unknown_host);
        }
        gains.all = found.into_values().collect();
        gains.join_credentials_and_requests(&now, change);
        gains.all.extend(
            new_binaries(change, unit, earlier).filter(|it| !is_excluded(it.location.path())),
        );
        gains
            .all
            .sort_by(|a, b| b.risk.cmp(&a.risk).then(a.access.cmp(&b.access)));
        gains.gaps.append(&mut now.gaps);
        gains
    }

    /// A host that is only a placeholder is named only beside credentials, which no sample needs.
    fn join_credentials_and_requests(&mut self, now: &Code, change: &dyn Changes) {
        let is_placeholder =
            |it: &Access| it.kind == AccessKind::Host && hosts::is_placeholder(&it.target);
        if !self.all.iter().any(|it| it.access.kind.is_credential()) {
            self.all.retain(|it| !is_placeholder(&it.access));
        }
        let is_half = |it: &Gained| {
            !it.is_in_fence
                && (it.access.kind.is_credential() || it.access.kind == AccessKind::Host)
        };
        if !self.all.iter().any(is_half) {
            return;
        }
        let (mut has_credentials, mut has_requests) = (false, false);
        for piece in now.pieces.iter().filter(|it| it.form != Form::Fences) {
            for (access, _) in &Reading::of(piece, change.head().memo()).accesses {
                has_credentials |= access.kind.is_credential();
                has_requests |= access.kind == AccessKind::Host;
            }
        }
        self.can_send_credentials = has_credentials && has_requests;
        for gained in self
            .all
            .iter_mut()
            .filter(|it| has_credentials && has_requests && is_half(it))
        {
            gained.risk = Risk::High;
        }
    }
}

/// Takes out of `found` what the `earlier` piece reached already.
fn drop_reached(found: &mut BTreeMap<Access, Gained>, earlier: &Piece, memo: &Memo) {
    // To run with nobody asked is more than to be run by an agent.
    let is_no_more =
        |gained: &Gained| earlier.start.is_unattended() || !gained.start.is_unattended();
    let is_of_a_guide = earlier.form == Form::Fences && is_guide(&earlier.source.path);
    let reading = Reading::of(earlier, memo);
    let accesses = || reading.accesses.iter().map(|(access, _)| access);
    // What a person is told to do with credentials or settings, no agent did.
    for access in accesses()
        .filter(|it| !is_of_a_guide || !(it.kind.is_credential() || it.kind == AccessKind::Write))
    {
        if found.get(access).is_some_and(is_no_more) {
            found.remove(access);
        }
    }
    // An installer that comes to serve one more host does what it did.
    if earlier.is_script() && accesses().any(places::installs_skills) {
        found.retain(|access, gained| !(places::installs_skills(access) && is_no_more(gained)));
    }
}

/// Whether a host that the base contacted is still written in the code, and no longer followed to its request, as when
/// a constant moves to another file. A request to an unknown host is then most likely that one.
fn loses_track_of_a_host(before: &[&Piece], now: &[Piece], memo: &Memo) -> bool {
    let hosts = |pieces: &mut dyn Iterator<Item = &Piece>| {
        let mut hosts = BTreeSet::new();
        for piece in pieces.filter(|it| it.form != Form::Fences) {
            let accesses = &Reading::of(piece, memo).accesses;
            let named = accesses
                .iter()
                .filter(|(it, _)| it.kind == AccessKind::Host && it.target != ANY);
            hosts.extend(named.map(|(it, _)| it.target.trim_start_matches(ANY).to_owned()));
        }
        hosts
    };
    let had = hosts(&mut before.iter().copied());
    let has = if had.is_empty() {
        BTreeSet::new()
    } else {
        hosts(&mut now.iter())
    };
    let is_written = |host: &String| {
        now.iter()
            .any(|it| it.is_script() && it.source.text.contains(host))
    };
    had.difference(&has).take(MOST_LOST).any(is_written)
}

/// The pieces that may hold a gain. A command that the unit itself spells out is quoted by the rule that reports it.
fn changed<'a>(now: &'a [Piece], before: &[&Piece], is_new: bool) -> Vec<&'a Piece> {
    let mut was_unattended = FxHashMap::default();
    for piece in before {
        *was_unattended.entry(piece.identity()).or_insert(false) |= piece.start.is_unattended();
    }
    let pages: FxHashMap<_, _> = before
        .iter()
        .map(|it| (&it.source.path, &*it.source))
        .collect();
    let blocks = |page: &Source| -> Vec<String> {
        shell_blocks(page)
            .into_iter()
            .map(|it| page.slice(it).to_owned())
            .collect()
    };
    let has_other_blocks = |page: &Source| {
        pages
            .get(&page.path)
            .is_none_or(|old| blocks(old) != blocks(page))
    };
    let edited = now.iter().filter(|piece| {
        let was = was_unattended.get(&piece.identity());
        was.is_none_or(|was| !was && piece.start.is_unattended())
    });
    let telling = edited.filter(|piece| match piece.form {
        Form::Script(_) | Form::Foreign => true,
        Form::Fences => !is_new && !is_guide(&piece.source.path) && has_other_blocks(&piece.source),
        Form::Inline(..) => piece.is_imported,
    });
    telling.collect()
}

fn is_guide(path: &str) -> bool {
    let name = paths::name(path).to_ascii_lowercase();
    name.contains("getting-started") || name.split(['-', '_', '.']).any(|word| lists(GUIDES, word))
}

fn counts(access: &Access, piece: &Piece) -> bool {
    match access.kind {
        _ if piece.form != Form::Fences => true,
        AccessKind::Host => !lists(EVERYDAY_HOSTS, &access.target),
        kind => kind == AccessKind::Secret,
    }
}

fn risk(kind: AccessKind, piece: &Piece, is_new: bool) -> Risk {
    let is_slight = match kind {
        AccessKind::OwnState => return Risk::Low,
        AccessKind::Host | AccessKind::Secret => is_new || piece.form == Form::Fences,
        AccessKind::EnvFile | AccessKind::Install | AccessKind::Sudo => true,
        _ => false,
    };
    match (is_slight, &piece.start) {
        (true, Start::Asked) => Risk::Low,
        (true, _) | (false, Start::Asked) => Risk::Medium,
        (false, _) => Risk::High,
    }
}

fn new_binaries<'a>(
    change: &'a dyn Changes,
    unit: &'a Unit,
    earlier: &Earlier<'a>,
) -> impl Iterator<Item = Gained> + 'a {
    let old: Vec<_> = earlier
        .units
        .iter()
        .flat_map(|it| binaries::candidates(it))
        .collect();
    let had: FxHashSet<_> = old.iter().copied().collect();
    let before = LazyCell::new(move || {
        let identities = old
            .iter()
            .filter_map(|path| binaries::identity(change.base(), path));
        identities.collect::<FxHashSet<_>>()
    });
    let is_changed = move |path: &&str| !had.contains(path) || change.alters(change.head(), path);
    let new = binaries::candidates(unit)
        .filter(is_changed)
        .filter(move |path| {
            binaries::identity(change.head(), path).is_some_and(|it| !before.contains(&it))
        });
    new.map(|path| {
        let names_it = |it: &&Command| it.files.iter().any(|file| file.path == path);
        let trigger = unit.commands().find(names_it).map(|it| it.trigger.clone());
        Gained {
            access: binaries::access(unit, path),
            risk: if trigger.is_some() {
                Risk::High
            } else {
                Risk::Medium
            },
            location: Location::File(path.to_owned()),
            start: trigger.map_or(Start::Asked, Start::Unattended),
            is_in_fence: false,
        }
    })
}
