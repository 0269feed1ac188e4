//! Following each citation from its pin to the compared tree, through renames.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::lines::{Texts, comparable};
use super::source::OpenedSource;
use crate::checks::drift::formats::pin::{Citation, Form, Pin, same_commit};
use crate::checks::drift::pinned::{self, Destination, Edited, Fate, Followed, Origin, Pinning};
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files, ReadError};
use crate::repo::{Change, Snapshot, pair_similar};
use crate::syntax::{Source, limits};
use crate::text::digest::sha256;
use crate::text::paths;

/// What became of one cited path.
enum PathFate {
    File(Texts),
    /// Every citation of the path has this fate.
    Settled(Fate),
}

/// One pin's source, at the pin and now.
struct Follower<'a> {
    pinning: &'a Pinning,
    source: &'a OpenedSource,
    /// Made only when a cited file is gone, since it lists both trees.
    change: OnceLock<Option<Change>>,
}

/// `sources` has one entry for each pin.
pub(crate) fn follow(pinning: &Pinning, sources: &[OpenedSource]) -> Vec<Followed> {
    let followers: Vec<_> = sources
        .iter()
        .map(|source| Follower {
            pinning,
            source,
            change: OnceLock::new(),
        })
        .collect();
    let wanted: Vec<_> = pinning
        .citations
        .iter()
        .map(|citation| (citation, candidates(pinning, citation)))
        .collect();
    let paths: BTreeSet<_> = wanted
        .iter()
        .flat_map(|(citation, pins)| pins.iter().map(|&pin| (pin, citation.path.as_str())))
        .collect();
    let trails: BTreeMap<_, _> = paths
        .into_par_iter()
        .map(|key| (key, followers[key.0].trail(key.1)))
        .collect();
    let is_intact: Vec<_> = sources.iter().map(OpenedSource::is_intact).collect();
    let settle = |(citation, pins): &(&Citation, Vec<usize>)| {
        let fate_at = |pin: usize| match &trails[&(pin, citation.path.as_str())] {
            _ if !is_intact[pin] => Fate::Unchecked,
            PathFate::File(texts) => texts.follow(citation.lines),
            PathFate::Settled(fate) => fate.clone(),
        };
        // In a stack, a path is invalid only if every repository is known to lack it.
        let doubt = |one: &Followed| match one.fate {
            Fate::Invalid(_) => 2,
            Fate::Unchecked => 1,
            _ => 0,
        };
        let each = pins.iter().map(|&pin| Followed {
            pin,
            fate: fate_at(pin),
        });
        each.min_by_key(doubt).unwrap_or(Followed {
            pin: 0,
            fate: Fate::Unchecked,
        })
    };
    wanted.par_iter().map(settle).collect()
}

/// The pins that a citation may belong to. The provenance map's lines belong to its own pin, if it has one.
fn candidates(pinning: &Pinning, citation: &Citation) -> Vec<usize> {
    let mut pins: Vec<_> = pinning.pins.iter().enumerate().collect();
    let mut prefer = |test: &dyn Fn(&Pin) -> bool| {
        if pins.iter().any(|(_, pin)| test(pin)) {
            pins.retain(|(_, pin)| test(pin));
        }
    };
    if let Form::Permalink(commit) = citation.form {
        prefer(&|pin| same_commit(&pin.commit, citation.file.slice(commit)));
    }
    prefer(&|pin| pin.in_map == (citation.form == Form::Entry));
    if let Some(library) = &citation.library {
        prefer(&|pin| {
            pin.repository
                .as_ref()
                .is_some_and(|one| one.short_name() == paths::name(library))
        });
    }
    pins.into_iter().map(|(index, _)| index).collect()
}

impl Follower<'_> {
    fn trail(&self, written: &str) -> PathFate {
        let readings = self.pinning.readings(written);
        if readings.is_empty() {
            return PathFate::Settled(Fate::Invalid("the path leaves the repository".into()));
        }
        let Some(now) = &self.source.now else {
            return PathFate::Settled(Fate::Unchecked);
        };
        let recorded = readings
            .iter()
            .find_map(|path| self.pinning.blobs.get_key_value(path));
        if let Some((path, id)) = recorded.filter(|_| self.source.compared.origin == Origin::Own) {
            return self
                .recorded(path, id, now)
                .unwrap_or(PathFate::Settled(Fate::Unchecked));
        }
        let Some(then) = &self.source.then else {
            return PathFate::Settled(Fate::Unchecked);
        };
        let path = readings
            .iter()
            .find(|path| then.exists(path))
            .unwrap_or(&readings[0]);
        let fate = match then.text(path) {
            Ok(old) => {
                return self
                    .file(path, old, now)
                    .unwrap_or(PathFate::Settled(Fate::Unchecked));
            }
            Err(ReadError::NotAFile) => self.set(path, then, now),
            Err(ReadError::Missing) if !members(self.pinning, then, path).is_empty() => {
                self.set(path, then, now)
            }
            Err(ReadError::Missing) => Fate::Invalid("there is no such file".into()),
            Err(error @ (ReadError::Outside | ReadError::LinkLoop)) => {
                Fate::Invalid(error.to_string())
            }
            Err(ReadError::TooLarge { .. }) if then.id(path) == now.id(path) => Fate::Same,
            Err(_) => Fate::Unchecked,
        };
        PathFate::Settled(fate)
    }

    /// `None` if the new file cannot be read.
    fn file(&self, path: &str, old: Arc<Source>, now: &Snapshot) -> Option<PathFate> {
        let renamed = (!now.exists(path))
            .then(|| self.renamed(&old, now))
            .flatten();
        let new = match now.text(renamed.as_deref().unwrap_or(path)) {
            Ok(new) => Some(new),
            Err(ReadError::TooLarge { .. } | ReadError::Io(_)) => return None,
            Err(_) => None,
        };
        Some(PathFate::File(Texts::new(old, new, renamed.is_some())))
    }

    /// A path whose id the skill records, so that the pinned commit is not needed.
    fn recorded(&self, path: &str, id: &str, now: &Snapshot) -> Option<PathFate> {
        if content_id(self.pinning, now, path).as_deref() == Some(id) {
            let unchanged = |file: Arc<Source>| {
                PathFate::File(Texts::new(Arc::clone(&file), Some(file), false))
            };
            return Some(
                now.text(path)
                    .map_or(PathFate::Settled(Fate::Same), unchanged),
            );
        }
        let mut stores = self
            .source
            .then
            .iter()
            .chain([now])
            .filter_map(Snapshot::objects);
        if let Some(bytes) =
            stores.find_map(|objects| objects.blob_if_present(id, limits::TEXT_FILE_BYTES))
        {
            return self.file(path, Arc::new(Source::decode(path.to_owned(), bytes)), now);
        }
        let is_set = now.kind(path) == Some(EntryKind::Directory) || path.contains('*');
        let now = Some(Destination {
            path: path.to_owned(),
            lines: None,
        });
        is_set.then(|| {
            PathFate::Settled(Fate::Changed(Box::new(Edited {
                now,
                ..Edited::default()
            })))
        })
    }

    fn renamed(&self, old: &Source, now: &Snapshot) -> Option<String> {
        let then = self.source.then.as_ref();
        if then.is_some_and(|then| then.exists(&old.path)) {
            let change = self
                .change
                .get_or_init(|| Some(Change::between(then?.clone(), now.clone())));
            return change.as_ref()?.renamed_to(&old.path).map(str::to_owned);
        }
        // With no tree to compare, the file is sought in its old directory and under its old name.
        let is_near = |path: &str| {
            paths::name(path) == paths::name(&old.path)
                || paths::parent(path) == paths::parent(&old.path)
        };
        let near = now
            .walk("", &|_| true)
            .into_iter()
            .filter(|(path, kind)| *kind == EntryKind::File && is_near(path));
        let near: Vec<_> = near.filter_map(|(path, _)| now.text(&path).ok()).collect();
        let texts: Vec<_> = near.iter().map(|file| &file.text).collect();
        pair_similar(&[&old.text], &texts)
            .first()
            .map(|&(_, found)| near[found].path.clone())
    }

    /// A directory or a pattern has changed when any file in it has. The first such file stands for it.
    fn set(&self, path: &str, then: &Snapshot, now: &Snapshot) -> Fate {
        let all: BTreeSet<_> = [then, now]
            .into_iter()
            .flat_map(|side| members(self.pinning, side, path))
            .collect();
        let differs = |member: &String| {
            let text = |side: &Snapshot| side.text(member).ok().map(|file| comparable(&file));
            then.id(member) != now.id(member) && (text(then).is_none() || text(then) != text(now))
        };
        let Some(member) = all.into_iter().find(differs) else {
            return Fate::Same;
        };
        let text = |side: &Snapshot| side.text(&member).ok();
        let old = text(then).unwrap_or_else(|| Arc::new(Source::new(member.as_str(), "")));
        let edited = match Texts::new(old, text(now), false).follow(None) {
            Fate::Changed(edited) => *edited,
            _ => Edited::default(),
        };
        let is_left = !members(self.pinning, now, path).is_empty();
        Fate::Changed(Box::new(Edited {
            now: is_left.then(|| Destination {
                path: path.to_owned(),
                lines: None,
            }),
            ..edited
        }))
    }
}

/// The files that a directory or a pattern stands for, but for the skill's own, which hold the pin.
fn members(pinning: &Pinning, side: &Snapshot, path: &str) -> Vec<String> {
    let glob = pinned::pattern(path);
    let top = path
        .split_once('*')
        .map_or(path, |(before, _)| paths::parent(before));
    let map = pinning
        .provenance
        .as_ref()
        .map(|map| map.record.file.path.as_str());
    let is_own = |file: &str| {
        file == pinning.skill
            || Some(file) == map
            || (!pinning.dir().is_empty() && paths::within(pinning.dir(), file))
    };
    let files = side.walk(top, &|_| true).into_iter().map(|(file, _)| file);
    files
        .filter(|file| !is_own(file) && glob.as_ref().is_none_or(|glob| glob.is_match(file)))
        .collect()
}

/// The id of the blob at `path`, or a digest of the ids of all that a directory or a pattern holds.
pub(crate) fn content_id(pinning: &Pinning, side: &Snapshot, path: &str) -> Option<String> {
    if let Some(real) = side
        .resolve(path)
        .ok()
        .filter(|real| real.kind == EntryKind::File)
    {
        return side.id(&real.path);
    }
    let members = members(pinning, side, path);
    if members.is_empty() {
        return None;
    }
    let ids = members
        .iter()
        .map(|member| format!("{member}\0{}\0", side.id(member).unwrap_or_default()));
    Some(sha256(ids)[..40].to_owned())
}
