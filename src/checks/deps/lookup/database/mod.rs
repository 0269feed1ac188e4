//! Advisories from a directory of OSV records, through an index that is built once.

mod files;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod index;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use self::files::Listing;
use self::index::Index;
use super::Answers;
use crate::checks::deps::formats::advisory::{self, Advisory, Release};
use crate::model::gap::{Gap, Provenance, SourceState};
use crate::system::cache::Cache;
use crate::system::log;
use crate::text::phrase;

const SOURCE: &str = "advisory-db";

pub(super) struct Database {
    listing: Listing,
    /// Where the cache keeps the index.
    home: Option<PathBuf>,
    index: Mutex<Option<Index>>,
}

impl Database {
    pub(super) fn open(dir: &Path, cache: &Cache) -> io::Result<Self> {
        let listing = Listing::of(dir)?;
        let home = cache
            .dir("advisory-index", &dir.canonicalize()?.to_string_lossy())
            .map(|dir| dir.join("index"));
        let index = home
            .as_deref()
            .and_then(|home| Index::open(home, listing.fingerprint).ok());
        Ok(Self {
            listing,
            home,
            index: Mutex::new(index),
        })
    }

    /// `releases` are sorted. An index that is missing, or turns out to be damaged, is built again.
    pub(super) fn advisories(&self, releases: &[Release]) -> io::Result<Answers<Vec<Advisory>>> {
        let mut index = self.index.lock().unwrap_or_else(PoisonError::into_inner);
        let mut answers = match index.as_mut().map(|index| answer(index, releases)) {
            Some(Ok(answers)) => answers,
            _ => {
                log::detail("indexing the advisory database");
                // A cache that cannot be written to costs time, and nothing else.
                let built = Index::build(&self.listing, self.home.as_deref())
                    .or_else(|_| Index::build(&self.listing, None));
                answer(index.insert(built?), releases)?
            }
        };
        let age = self
            .listing
            .newest
            .and_then(|newest| SystemTime::now().duration_since(newest).ok());
        let age_seconds = age.map(|age| age.as_secs());
        answers.source = Some(Provenance {
            name: SOURCE.to_owned(),
            state: SourceState::Local,
            age_seconds,
            error: None,
        });
        Ok(answers)
    }
}

fn answer(index: &mut Index, releases: &[Release]) -> io::Result<Answers<Vec<Advisory>>> {
    let mut answers = Answers::default();
    for same_package in releases.chunk_by(|a, b| (a.ecosystem, &a.name) == (b.ecosystem, &b.name)) {
        let Release {
            ecosystem, name, ..
        } = &same_package[0];
        // An ecosystem of which there is no record at all is not covered, rather than clean.
        if !index.summary.ecosystems.contains(ecosystem.name()) {
            continue;
        }
        let records = index.records(*ecosystem, name)?;
        for release in same_package {
            let matching: Vec<_> = records
                .iter()
                .filter(|record| record.affects(release))
                .collect();
            let found = advisory::merge(release, &matching, |id| {
                records.iter().find(|record| record.id == id)
            });
            answers.known.insert(release.clone(), found);
        }
    }
    if let Some(example) = &index.summary.example {
        let count = phrase::count(index.summary.unread, "file");
        let reason = format!(
            "{count} of the advisory database cannot be read, so advisories may be missing. One is {example}."
        );
        answers.gaps.push(Gap::lasting("unread-advisory", reason));
    }
    Ok(answers)
}
