//! Hashing again the files whose hashes a provenance map records.

use super::source::OpenedSource;
use crate::checks::drift::pinned::{Pinning, Stale};
use crate::model::files::{Files, ReadError};
use crate::repo::Snapshot;
use crate::syntax::limits;
use crate::text::digest::sha256;

/// The originals in the compared trees, and the copies on `side`, that have another hash now.
pub(crate) fn stale(pinning: &Pinning, sources: &[OpenedSource], side: &Snapshot) -> Vec<Stale> {
    let trees: Option<Vec<_>> = sources.iter().map(|source| source.now.as_ref()).collect();
    let trees = trees.filter(|trees| !trees.is_empty());
    let mut found = Vec::new();
    for (index, copy) in pinning.copies().iter().enumerate() {
        let mut compare = |path: &str, bytes: Option<Vec<u8>>, in_source| {
            if !bytes
                .as_ref()
                .is_some_and(|bytes| has_hash(bytes, &copy.sha256))
            {
                let sha256 = bytes.map(|bytes| sha256([bytes]));
                found.push(Stale {
                    copy: index,
                    path: path.to_owned(),
                    in_source,
                    sha256,
                });
            }
        };
        if let Some(((path, _), trees)) = copy.original.as_ref().zip(trees.as_ref()) {
            let readings = pinning.readings(path);
            let bytes = trees
                .iter()
                .find_map(|tree| readings.iter().find_map(|path| read(tree, path).ok()));
            if sources.iter().all(OpenedSource::is_intact) {
                compare(path, bytes, true);
            }
        }
        if let Some(path) = copy
            .local
            .as_ref()
            .and_then(|local| pinning.local_path(local))
        {
            // A map lists documents that were only read, too, so an absent copy proves nothing.
            if let Ok(bytes) = read(side, &path) {
                compare(&path, Some(bytes), false);
            }
        }
    }
    found
}

fn read(side: &Snapshot, path: &str) -> Result<Vec<u8>, ReadError> {
    side.raw(&side.resolve(path)?.path, limits::LOCK_FILE_BYTES)
}

/// The hash may have been taken, or the file checked out, with the other line ends.
fn has_hash(bytes: &[u8], wanted: &str) -> bool {
    sha256([bytes]) == wanted
        || str::from_utf8(bytes).is_ok_and(|text| {
            let unix = text.replace("\r\n", "\n");
            sha256([unix.replace('\n', "\r\n")]) == wanted || sha256([unix]) == wanted
        })
}
