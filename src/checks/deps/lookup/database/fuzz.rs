//! The index of an advisory database, for the fuzz targets.

use std::fs;

use super::index::{self, Index};
use crate::checks::deps::formats::Ecosystem;
use crate::model::report::Tool;

/// Opens `data` as an index, and then as the parts of one whose checksum is right.
pub(crate) fn index(data: &[u8]) {
    let file = tempfile::NamedTempFile::new().expect("a temporary file");
    let open = |bytes: &[u8]| fs::write(&file, bytes).and_then(|()| Index::open(file.path(), 0));
    assert!(open(data).is_err() || data.len() > 24);

    // One row of the package `a`, whose offset, length and checksum the input starts with.
    let Some((row, records)) = data.split_at_checked(24) else {
        return;
    };
    let version = Tool::THIS.version;
    let summary =
        format!(r#"{{"version":"{version}","fingerprint":0,"ecosystems":[],"unread":0}}"#);
    let tail = [
        &index::key(Ecosystem::Npm, "a").to_be_bytes(),
        row,
        summary.as_bytes(),
    ]
    .concat();
    let trailer = [records.len() as u64, 1, index::checksum(&tail)].map(u64::to_be_bytes);
    let mut opened =
        open(&[records, &tail, trailer.as_flattened()].concat()).expect("the index is whole");
    assert!(
        opened
            .records(Ecosystem::Npm, "a")
            .ok()
            .is_none_or(|found| found.len() == 1)
    );
    assert!(
        opened
            .records(Ecosystem::Npm, "b")
            .is_ok_and(|found| found.is_empty())
    );
}
