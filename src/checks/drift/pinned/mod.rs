//! A pinned skill as its files describe it, and what became of the source that it cites.

pub(crate) mod layout;
mod outcome;
pub(crate) mod wording;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use globset::{GlobBuilder, GlobMatcher};

use self::layout::{Layout, METADATA};
pub(crate) use self::outcome::{
    Compared, Destination, Drift, Edited, Fate, Followed, Guard, LineTally, Mentions, Origin,
    STALE_MENTION, Stale, Tally,
};
use super::formats::pin::provenance::{Copied, Local, Provenance};
use super::formats::pin::{
    self, Citation, Pin, PinDefect, Record, Repository, citation, submodules,
};
use crate::hosts::common::skill::Skill;
use crate::model::change::Changes;
use crate::model::files::Files;
use crate::syntax::Source;
use crate::text::paths;
use crate::text::phrase::shell_word;

/// Keys that tell a generated skill's `metadata.json` from any other file of that name.
const TELLING_KEYS: [&str; 4] = [pin::COMMIT, pin::REPO, "skill_type", "confidence_tier"];

/// All that one skill records about its source.
#[derive(Debug, Clone, Default)]
pub(crate) struct Pinning {
    /// The path of the skill's entry file.
    pub(crate) skill: String,
    /// The directory that holds its folder of skills.
    pub(crate) project: String,
    /// `metadata.json`, if it is a generator's.
    pub(crate) metadata: Option<Record>,
    /// What holds the pin: the frontmatter's `metadata` if that has one, or else `metadata.json`.
    pub(crate) home: Option<Record>,
    pub(crate) provenance: Option<Provenance>,
    /// The source, where there is only one and it is named.
    pub(crate) repository: Option<Repository>,
    /// The skill's own, then the provenance map's.
    pub(crate) pins: Vec<Pin>,
    pub(crate) citations: Vec<Citation>,
    /// The id of what each cited path held, where the pinned commit may not last.
    pub(crate) blobs: BTreeMap<String, String>,
    pub(crate) faults: Vec<PinDefect>,
    /// Whether `metadata.json` is absent although other files call for it.
    pub(crate) lacks_metadata: bool,
    /// Whether another version of the skill is the active one.
    pub(crate) is_superseded: bool,
}

impl Pinning {
    /// `None` for a skill that shows no sign of a pin, which costs a few look-ups in listings.
    pub(crate) fn of(files: &dyn Files, skill: &Skill) -> Option<Self> {
        let says_so = |text: &str| TELLING_KEYS.iter().any(|key| text.contains(key));
        let metadata = paths::join(skill.dir(), METADATA);
        let has_sign = frontmatter_record(skill).is_some()
            || (files.kind(&metadata).is_some()
                && files.text(&metadata).is_ok_and(|file| says_so(&file.text)))
            || is_expected(files, skill.dir());
        has_sign
            .then(|| Self::read(files, skill))
            .filter(|pinning| {
                pinning.home.is_some()
                    || pinning.provenance.is_some()
                    || pinning.lacks_metadata
                    || !pinning.faults.is_empty()
            })
    }

    /// Of any skill, pinned or not.
    pub(crate) fn read(files: &dyn Files, skill: &Skill) -> Self {
        let (dir, mut faults) = (skill.dir(), Vec::new());
        let layout = Layout::of(files, dir);
        let mut record = |path: &str| match layout::read_json(files, path) {
            Ok((file, fields)) => Some(Record { file, fields }),
            Err((location, message)) => {
                let (subject, help) = (
                    paths::name(path).to_owned(),
                    "Until it is repaired, nothing in it is checked.",
                );
                faults.push(PinDefect {
                    location,
                    subject,
                    message,
                    help,
                    hides_pin: true,
                });
                None
            }
        };
        let metadata_path = paths::join(dir, METADATA);
        let metadata_path = files
            .kind(&metadata_path)
            .is_some()
            .then_some(metadata_path);
        let is_generated = |found: &Record| {
            TELLING_KEYS
                .iter()
                .chain(&["exports"])
                .any(|key| found.fields.get(key).is_some())
        };
        let metadata = metadata_path
            .as_deref()
            .and_then(&mut record)
            .filter(is_generated);
        let map = layout
            .provenance(files, dir, metadata.is_some())
            .and_then(|path| record(&path));
        let home = frontmatter_record(skill).or_else(|| metadata.clone());
        let repository = home
            .iter()
            .chain(&metadata)
            .chain(&map)
            .find_map(Record::repository);

        let mut pins: Vec<_> = home
            .iter()
            .flat_map(|home| home.pins(repository.as_ref(), &mut faults))
            .collect();
        let of_map = map
            .iter()
            .flat_map(|map| map.pins(repository.as_ref(), &mut faults));
        pins.extend(of_map.map(|pin| Pin {
            in_map: true,
            ..pin
        }));
        let found = |file| {
            citation::inline(file)
                .into_iter()
                .chain(citation::permalinks(file, &pins))
        };
        let mut citations: Vec<_> = skill.documents().flat_map(found).collect();
        let (provenance, entries) = map.map(|map| Provenance::read(map, &mut faults)).unzip();
        citations.extend(entries.into_iter().flatten());
        citations.extend(uncited(home.iter().flat_map(Record::watched), &citations));
        Self {
            skill: skill.path.clone(),
            project: layout.project().to_owned(),
            blobs: home.as_ref().map(Record::blobs).unwrap_or_default(),
            lacks_metadata: home.is_none() && metadata_path.is_none() && is_expected(files, dir),
            is_superseded: layout.version.is_some()
                && layout.active(files).dir.is_some_and(|active| active != dir),
            metadata,
            home,
            provenance,
            repository,
            pins,
            citations,
            faults,
        }
    }

    pub(crate) fn dir(&self) -> &str {
        paths::parent(&self.skill)
    }

    /// The skill as an argument of a command.
    pub(crate) fn argument(&self) -> String {
        let dir = self.dir();
        shell_word(if dir.is_empty() { "." } else { dir })
    }

    /// The pins that the guard reads.
    pub(crate) fn own_pins(&self) -> impl Iterator<Item = &Pin> {
        self.pins.iter().filter(|pin| !pin.in_map)
    }

    /// Whether what its text names has to stand in for citations. `source_paths` say nothing of that text.
    pub(crate) fn cites_no_line(&self) -> bool {
        self.citations
            .iter()
            .all(|citation| citation.form == pin::Form::Watched)
    }

    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.home.as_ref()?.text(key)
    }

    pub(crate) fn copies(&self) -> &[Copied] {
        self.provenance
            .as_ref()
            .map_or(&[], |provenance| &provenance.copies)
    }

    /// The path from the root of a hashed file of this repository.
    pub(crate) fn local_path(&self, local: &Local) -> Option<String> {
        match local {
            Local::Bundled(name) => paths::normalise(self.dir(), name),
            Local::Constituent(dir) => paths::normalise(&self.project, &paths::join(dir, METADATA)),
        }
    }

    /// The directories that the skill says its source is in, as they are written.
    pub(crate) fn roots(&self) -> impl Iterator<Item = &str> {
        ["source_path", "source_root"]
            .into_iter()
            .filter_map(|key| self.text(key))
    }

    /// The paths from the root of the source that `path` may mean, the usual one first.
    pub(crate) fn readings(&self, path: &str) -> Vec<String> {
        let Some(plain) = inside(path) else {
            return Vec::new();
        };
        let roots = || {
            self.roots()
                .filter_map(inside)
                .filter(|root| !root.is_empty())
        };
        let others: Vec<_> = roots()
            .map(|root| {
                paths::below(&root, &plain)
                    .map_or_else(|| paths::join(&root, &plain), str::to_owned)
            })
            .collect();
        std::iter::once(plain).chain(others).collect()
    }

    /// Whether `change` edits something outside the package that this reads. `is_home` tells the skill's own
    /// repository from others.
    pub(crate) fn is_touched_by(
        &self,
        change: &dyn Changes,
        is_home: &dyn Fn(&Repository) -> bool,
    ) -> bool {
        let layout = Layout::of(change.head(), self.dir());
        let maps =
            [change.base(), change.head()].map(|side| layout.provenance(side, self.dir(), true));
        let pointers = layout
            .version
            .iter()
            .flat_map(|_| [layout.link(), layout.manifest()]);
        let locals = self
            .copies()
            .iter()
            .filter_map(|copy| self.local_path(copy.local.as_ref()?));
        let mut inputs = maps.into_iter().flatten().chain(pointers).chain(locals);
        let moves_submodule = |pin: &Pin| {
            let mut found = [change.base(), change.head()]
                .into_iter()
                .filter_map(|side| self.submodule(side, pin));
            found.any(|(path, _)| change.touches(&path) || change.touches(submodules::FILE_NAME))
        };
        let edits = |path: &str| {
            self.readings(path).iter().any(|path| match pattern(path) {
                Some(glob) if !change.touches(path) => {
                    change.files().iter().any(|file| glob.is_match(&file.path))
                }
                _ => change.touches(path),
            })
        };
        let originals = self
            .copies()
            .iter()
            .filter_map(|copy| Some(copy.original.as_ref()?.0.as_str()));
        let cited: BTreeSet<_> = self
            .citations
            .iter()
            .map(|citation| citation.path.as_str())
            .chain(originals)
            .collect();
        inputs.any(|path| change.touches(&path))
            || self.pins.iter().any(moves_submodule)
            || (self
                .pins
                .iter()
                .any(|pin| pin.repository.as_ref().is_none_or(is_home))
                && cited.into_iter().any(edits))
    }

    /// The directory of its source that it is about, which may be the top.
    pub(crate) fn root(&self) -> String {
        self.roots().find_map(inside).unwrap_or_default()
    }

    /// Its [`Pinning::root`], if it describes today's code of the repository that `is_home` tells from others.
    pub(crate) fn root_at_home(&self, is_home: &dyn Fn(&Repository) -> bool) -> Option<String> {
        let is_at_home = |pin: &Pin| pin.repository.as_ref().is_none_or(is_home);
        (!self.is_superseded && self.own_pins().any(is_at_home)).then(|| self.root())
    }

    /// The path and the address of the submodule that holds the source of `pin`.
    pub(crate) fn submodule(&self, files: &dyn Files, pin: &Pin) -> Option<(String, Repository)> {
        let is_source = |path: &str, address: &Repository| match &pin.repository {
            Some(named) => {
                named.fits(address) || named.directory().and_then(inside).as_deref() == Some(path)
            }
            None => self
                .roots()
                .filter_map(inside)
                .any(|root| paths::within(path, &root)),
        };
        let all = submodules::Submodules::of(files);
        let found = all
            .present
            .iter()
            .find(|(path, address)| is_source(path, address));
        found.cloned()
    }
}

/// Whether the files beside the skill in `dir` make it worth loading to see if it is pinned.
pub(crate) fn has_files_of_a_pin(files: &dyn Files, dir: &str) -> bool {
    files.kind(&paths::join(dir, METADATA)).is_some() || is_expected(files, dir)
}

/// The same by its entry file.
pub(crate) fn may_pin_itself(entry: &Source) -> bool {
    entry.text.contains(pin::COMMIT)
}

/// Whether a generator's files call for a pin: a provenance map, an `active` link or the export manifest.
fn is_expected(files: &dyn Files, dir: &str) -> bool {
    let layout = Layout::of(files, dir);
    layout.provenance(files, dir, false).is_some()
        || (layout.version.is_some() && files.kind(&layout.link()).is_some())
        || layout.is_exported(files)
}

fn frontmatter_record(skill: &Skill) -> Option<Record> {
    let fields = skill
        .frontmatter
        .get("metadata")
        .filter(|fields| fields.get(pin::COMMIT).is_some())?;
    Some(Record {
        file: Arc::clone(&skill.entry),
        fields: fields.clone(),
    })
}

/// Where a path of `source_paths` holds cited files, the citations say which of its lines matter.
fn uncited(watched: impl Iterator<Item = Citation>, citations: &[Citation]) -> Vec<Citation> {
    let cited: BTreeSet<_> = citations
        .iter()
        .filter_map(|citation| inside(&citation.path))
        .collect();
    let holds_one = |path: String| match pattern(&path) {
        Some(glob) => cited.iter().any(|cited| glob.is_match(cited)),
        None => {
            let below = cited.range(paths::join(&path, "\0")..).next();
            cited.contains(&path) || below.is_some_and(|cited| paths::within(&path, cited))
        }
    };
    watched
        .filter(|watch| !inside(&watch.path).is_some_and(holds_one))
        .collect()
}

/// A written path as one from the root. `None` if it is absolute or climbs out.
pub(crate) fn inside(path: &str) -> Option<String> {
    let path = path.replace('\\', "/");
    let is_absolute = path.starts_with(['/', '~']) || path.get(1..3) == Some(":/");
    paths::normalise("", &path).filter(|_| !is_absolute)
}

/// The matcher of a path that has a `*` in it.
pub(crate) fn pattern(path: &str) -> Option<GlobMatcher> {
    const LONGEST: usize = 256;
    let glob = (path.contains('*') && path.len() <= LONGEST)
        .then(|| GlobBuilder::new(path).literal_separator(true).build());
    Some(glob?.ok()?.compile_matcher())
}
