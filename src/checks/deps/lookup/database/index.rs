//! The index of an advisory database: one file, in which any damage shows as a wrong checksum.
//!
//! It holds the records as JSON, each cut down to one package; a table of them, sorted by a hash of the
//! package; a [`Summary`]; and last, the table's offset and row count and the checksum of all after the records.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::files::Listing;
use crate::checks::deps::formats::Ecosystem;
use crate::checks::deps::formats::advisory::Record;
use crate::model::report::Tool;
use crate::system::progress;

/// Big-endian numbers, so that rows sort as bytes: the package's hash, an offset, a length and a checksum.
type Row = [[u8; 8]; 4];
const ROW_BYTES: usize = size_of::<Row>();
const TRAILER_BYTES: usize = 24;

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Summary {
    /// The release that wrote it, since what is kept of a record may change.
    version: String,
    fingerprint: u64,
    pub(super) ecosystems: BTreeSet<String>,
    pub(super) unread: usize,
    pub(super) example: Option<String>,
}

pub(super) struct Index {
    file: File,
    table: Vec<u8>,
    pub(super) summary: Summary,
}

impl Index {
    /// The index at `path`, if it is whole and is that of the files with this `fingerprint`.
    pub(super) fn open(path: &Path, fingerprint: u64) -> io::Result<Self> {
        let mut file = File::open(path)?;
        let end = file.seek(SeekFrom::End(-(TRAILER_BYTES as i64)))?;
        let mut trailer = [[0; 8]; 3];
        file.read_exact(trailer.as_flattened_mut())?;
        let [start, rows, sum] = trailer.map(u64::from_be_bytes);
        let mut table = read_checked(
            &mut file,
            start,
            end.checked_sub(start).ok_or_else(damaged)?,
            sum,
        )?;
        let table_bytes = usize::try_from(rows)
            .ok()
            .and_then(|rows| rows.checked_mul(ROW_BYTES))
            .ok_or_else(damaged)?;
        let summary: Summary =
            serde_json::from_slice(table.get(table_bytes..).ok_or_else(damaged)?)?;
        table.truncate(table_bytes);
        if summary.fingerprint != fingerprint || summary.version != Tool::THIS.version {
            return Err(io::Error::other("the database has changed"));
        }
        Ok(Self {
            file,
            table,
            summary,
        })
    }

    /// Reads every record. The index appears at `home` whole or not at all; without one it lasts for this run.
    pub(super) fn build(listing: &Listing, home: Option<&Path>) -> io::Result<Self> {
        let draft = home
            .and_then(Path::parent)
            .map_or_else(NamedTempFile::new, NamedTempFile::new_in)?;
        let mut out = BufWriter::new(draft);
        let version = Tool::THIS.version.to_owned();
        let mut summary = Summary {
            version,
            fingerprint: listing.fingerprint,
            ..Summary::default()
        };
        let (mut rows, mut offset): (Vec<Row>, u64) = (Vec::new(), 0);
        listing.read(&progress::bar("Indexing advisories", 0), |record| {
            let record = match record {
                Ok(record) => record,
                Err(fault) => {
                    summary.unread += 1;
                    if fault.ends_an_archive || summary.example.is_none() {
                        summary.example = Some(fault.text);
                    }
                    return Ok(());
                }
            };
            for ((ecosystem, name), part) in record.by_package() {
                summary.ecosystems.insert(ecosystem.name().to_owned());
                let json = serde_json::to_vec(&part)?;
                rows.push(
                    [
                        key(ecosystem, &name),
                        offset,
                        json.len() as u64,
                        checksum(&json),
                    ]
                    .map(u64::to_be_bytes),
                );
                offset += json.len() as u64;
                out.write_all(&json)?;
            }
            Ok(())
        })?;
        rows.sort_unstable();
        let table = rows.as_flattened().as_flattened().to_vec();
        let tail = [&table[..], &serde_json::to_vec(&summary)?].concat();
        out.write_all(&tail)?;
        out.write_all(
            [offset, rows.len() as u64, checksum(&tail)]
                .map(u64::to_be_bytes)
                .as_flattened(),
        )?;
        let draft = out.into_inner().map_err(io::IntoInnerError::into_error)?;
        let file = match home {
            Some(home) => draft.persist(home)?,
            None => draft.into_file(),
        };
        Ok(Self {
            file,
            table,
            summary,
        })
    }

    /// The records that name a package, and now and then those of another with the same hash.
    pub(super) fn records(&mut self, ecosystem: Ecosystem, name: &str) -> io::Result<Vec<Record>> {
        let key = key(ecosystem, name).to_be_bytes();
        let rows: &[Row] = self.table.as_chunks().0.as_chunks().0;
        let found = rows[rows.partition_point(|row| row[0] < key)..]
            .iter()
            .take_while(|row| row[0] == key);
        let read = |row: &Row| {
            let [_, offset, length, sum] = row.map(u64::from_be_bytes);
            Ok(serde_json::from_slice(&read_checked(
                &mut self.file,
                offset,
                length,
                sum,
            )?)?)
        };
        found.map(read).collect()
    }
}

fn read_checked(file: &mut File, offset: u64, length: u64, sum: u64) -> io::Result<Vec<u8>> {
    // The length comes from the file too, so it is held against the file's before it is allocated.
    if length > file.metadata()?.len() {
        return Err(damaged());
    }
    let mut bytes = vec![0; usize::try_from(length).map_err(|_| damaged())?];
    file.seek(SeekFrom::Start(offset))?;
    file.read_exact(&mut bytes)?;
    if checksum(&bytes) == sum {
        Ok(bytes)
    } else {
        Err(damaged())
    }
}

fn damaged() -> io::Error {
    io::Error::other("the index is damaged")
}

pub(super) fn key(ecosystem: Ecosystem, name: &str) -> u64 {
    (ecosystem as u64) << 32 | checksum(name.as_bytes())
}

pub(super) fn checksum(bytes: &[u8]) -> u64 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().into()
}
