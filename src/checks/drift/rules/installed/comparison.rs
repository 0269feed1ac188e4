//! Whether a committed copy is what its record says.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::checks::drift::formats::installed::{
    Install, LineEnds, file_matches, gh_skill, skills_lock,
};
use crate::hosts::common::skill::Skill;
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files, ReadError};
use crate::syntax::limits;
use crate::text::paths;

/// What using a skill leaves in its folder.
const LITTER: [&str; 4] = ["__pycache__", "__pypackages__", ".DS_Store", "Thumbs.db"];

/// A file that could not be read, and why.
pub(super) type Unread = (String, ReadError);

/// The files that the `skills` installer hashes, by path in their folder.
pub(super) struct Contents(Vec<(String, Vec<u8>)>);

impl Contents {
    pub(super) fn read(files: &dyn Files, dir: &str) -> Result<Self, Unread> {
        let found = files
            .walk(dir, &|below| paths::name(below) != "node_modules")
            .into_iter();
        let read = found
            .filter(|(_, kind)| *kind == EntryKind::File)
            .map(|(path, _)| {
                let bytes = files
                    .raw(&path, limits::LOCK_FILE_BYTES)
                    .map_err(|error| (path.clone(), error))?;
                Ok((paths::relative(dir, &path), bytes))
            });
        read.collect::<Result<_, _>>().map(Self)
    }

    pub(super) fn matches(&self, hash: &str) -> bool {
        let has_litter = self.0.iter().any(is_litter);
        LineEnds::ALL.into_iter().any(|ends| {
            self.hash(ends) == hash
                || (has_litter && skills_lock::computed_hash(self.0.iter(), ends) == hash)
        })
    }

    /// Whether they differ in line ends and litter at most.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.hash(LineEnds::Lf) == other.hash(LineEnds::Lf)
    }

    fn hash(&self, ends: LineEnds) -> String {
        skills_lock::computed_hash(self.0.iter().filter(|file| !is_litter(file)), ends)
    }
}

fn is_litter((path, _): &(String, Vec<u8>)) -> bool {
    is_litter_path(path)
}

fn is_litter_path(path: &str) -> bool {
    path.split('/').any(|name| LITTER.contains(&name))
}

/// The digests that an APM lock has of each file. Two packages can deploy to one path, and either may have won.
pub(super) struct Digests<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl<'a> Digests<'a> {
    pub(super) fn of(installs: &'a [Install]) -> Self {
        let mut digests = FxHashMap::<_, Vec<_>>::default();
        for (path, digest) in installs.iter().flat_map(|install| &install.files) {
            digests
                .entry(path.as_str())
                .or_default()
                .push(digest.as_str());
        }
        Self(digests)
    }

    /// Whether the file at `path` is there and differs. A project need not commit what it installs.
    pub(super) fn differs(&self, files: &dyn Files, path: &str) -> Result<bool, Unread> {
        match files
            .resolve(path)
            .and_then(|real| files.raw(&real.path, limits::LOCK_FILE_BYTES))
        {
            Ok(bytes) => Ok(!file_matches(
                &bytes,
                self.0.get(path).map_or(&[], Vec::as_slice),
            )),
            Err(ReadError::Missing) => Ok(false),
            Err(error) => Err((path.to_owned(), error)),
        }
    }

    /// The files that `change` adds to or deletes from an installed skill that stays, behind the lock's back.
    pub(super) fn strays(&self, change: &dyn Changes, install: &Install) -> Vec<String> {
        let kept: FxHashSet<_> = install
            .copies
            .iter()
            .map(|copy| copy.real.as_str())
            .filter(|dir| change.head().exists(dir))
            .collect();
        let changed = kept.iter().flat_map(|dir| change.below(dir));
        let strays = changed.filter(|file| match (file.before, file.after) {
            (None, _) => !self.0.contains_key(file.path.as_str()) && !is_litter_path(&file.path),
            (_, None) => self.0.contains_key(file.path.as_str()),
            _ => false,
        });
        strays.map(|file| file.path.clone()).collect()
    }
}

/// Whether two sides of a skill differ in more than line ends and the installer's own keys.
pub(super) fn is_rewritten(old: &Skill, new: &Skill) -> bool {
    fn texts(skill: &Skill) -> Vec<(String, Vec<&str>)> {
        let head = &skill.entry.text[..skill.frontmatter.body.start];
        let own = head
            .lines()
            .filter(|line| !line.trim_start().starts_with(gh_skill::KEY_PREFIX));
        let entry = own
            .chain(skill.entry.slice(skill.frontmatter.body).lines())
            .collect();
        let bundled = skill.bundled.iter().map(|file| {
            (
                paths::relative(skill.dir(), &file.path),
                file.text.lines().collect(),
            )
        });
        std::iter::once((String::new(), entry))
            .chain(bundled)
            .collect()
    }
    texts(old) != texts(new)
}
