//! Reads the indexes that libgit2 refuses: sparse, split, and those of a repository that it cannot open.
//!
//! The format is git's `gitformat-index`. Only what says which files are tracked is kept, so the result is an
//! ordinary index in memory that has no file times.

use std::fs;
use std::io;
use std::path::Path;

use git2::{Index, IndexEntry, IndexTime, Oid};

use super::Objects;
use super::listing::DIRECTORY;
use crate::model::files::EntryKind;
use crate::syntax::limits;

pub(super) const SHA1_BYTES: usize = 20;
pub(super) const SHA256_BYTES: usize = 32;
/// The bit of an entry's flags which says that extended flags follow.
const EXTENDED: u16 = 0x4000;
/// Git refuses a longer path on every platform. In version 4 each entry may repeat most of the one before.
const LONGEST_PATH: usize = 1 << 15;

/// The index at `path`, with a split one joined. The directories of a sparse one are filled in from `objects`.
///
/// An id that is longer than SHA-1's is cut to that length, so it names no object.
pub(super) fn read(path: &Path, id_bytes: usize, objects: Option<&Objects>) -> io::Result<Index> {
    let damaged = || io::Error::other("it is damaged, or in a format that skillwire does not know");
    let parse = |path: &Path| parse(&fs::read(path)?, id_bytes).ok_or_else(damaged);
    let IndexFile { mut entries, link } = parse(path)?;
    if let Some(link) = link {
        let shared = parse(&path.with_file_name(&link.shared_name)).map_err(|error| {
            io::Error::other(format!(
                "the shared part of this split index is lost: {error}"
            ))
        })?;
        entries = link.join(shared.entries, entries).ok_or_else(damaged)?;
    }
    let mut files = Vec::with_capacity(entries.len());
    for entry in entries {
        match objects.filter(|_| entry.mode == DIRECTORY) {
            Some(objects) => expand(objects, &entry, 0, &mut files),
            None => files.push(entry),
        }
    }
    // Added in order, each goes at the end.
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let mut index = Index::new().map_err(io::Error::other)?;
    for mut file in files {
        // With no objects to list it from, a sparse directory stands as one file that is not checked out.
        if file.mode == DIRECTORY {
            file.mode = 0o100644;
            file.path.pop();
        }
        index
            .add(&file)
            .map_err(|error| io::Error::other(error.message()))?;
    }
    Ok(index)
}

/// Adds the files below a sparse directory, whose path ends in `/`. They share its flags.
fn expand(objects: &Objects, directory: &IndexEntry, depth: usize, files: &mut Vec<IndexEntry>) {
    for item in objects.tree(directory.id).items() {
        let Some(stored) = item.stored else { continue };
        let mut entry = IndexEntry {
            id: stored.id,
            mode: stored.mode,
            path: [&directory.path, item.entry.name.as_bytes()].concat(),
            ..*directory
        };
        if item.entry.kind != EntryKind::Directory {
            files.push(entry);
        } else if depth <= limits::NESTING {
            entry.path.push(b'/');
            expand(objects, &entry, depth + 1, files);
        }
    }
}

pub(super) struct IndexFile {
    entries: Vec<IndexEntry>,
    link: Option<Link>,
}

/// How a split index changes the shared one.
struct Link {
    shared_name: String,
    /// Two compressed bitmaps over the shared entries: those that are deleted, then those that are replaced.
    bitmaps: Vec<u8>,
}

impl Link {
    /// The first of `own` are the replacements, in order and with no path. The rest are new.
    fn join(&self, shared: Vec<IndexEntry>, own: Vec<IndexEntry>) -> Option<Vec<IndexEntry>> {
        let mut bitmaps = Bytes(&self.bitmaps);
        let (deleted, replaced) = (bitmaps.bitmap(shared.len())?, bitmaps.bitmap(shared.len())?);
        let mut own = own.into_iter();
        let mut joined = Vec::new();
        for (position, mut entry) in shared.into_iter().enumerate() {
            if replaced[position] {
                entry = IndexEntry {
                    path: entry.path,
                    ..own.next()?
                };
            }
            if !deleted[position] {
                joined.push(entry);
            }
        }
        joined.extend(own);
        Some(joined)
    }
}

pub(super) fn parse(data: &[u8], id_bytes: usize) -> Option<IndexFile> {
    let without_checksum = data.get(..data.len().checked_sub(id_bytes)?)?;
    let mut bytes = Bytes(without_checksum.strip_prefix(b"DIRC")?);
    let version = bytes.u32().filter(|version| (2..=4).contains(version))?;
    let mut entries: Vec<IndexEntry> = Vec::new();
    for _ in 0..bytes.u32()? {
        let previous = entries.last().map_or(&[][..], |entry| &entry.path);
        entries.push(bytes.entry(version, id_bytes, previous)?);
    }
    let mut link = None;
    while !bytes.0.is_empty() {
        let (name, length) = (bytes.take(4)?, bytes.u32()?);
        let content = bytes.take(length as usize)?;
        match name {
            b"link" => {
                let (id, bitmaps) = content.split_at_checked(id_bytes)?;
                let id: String = id.iter().map(|byte| format!("{byte:02x}")).collect();
                link = id.contains(|digit| digit != '0').then(|| Link {
                    shared_name: format!("sharedindex.{id}"),
                    bitmaps: bitmaps.to_vec(),
                });
            }
            // The one only announces sparse directories, and a capital marks what a reader may pass over.
            b"sdir" | [b'A'..=b'Z', ..] => {}
            _ => return None,
        }
    }
    Some(IndexFile { entries, link })
}

/// What is left to read. Numbers are big-endian.
struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn u16(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes(self.take(2)?.try_into().ok()?))
    }

    fn u32(&mut self) -> Option<u32> {
        Some(u32::from_be_bytes(self.take(4)?.try_into().ok()?))
    }

    fn u64(&mut self) -> Option<u64> {
        Some(u64::from_be_bytes(self.take(8)?.try_into().ok()?))
    }

    /// Seven bits a byte, with one added at each step so that a number has one spelling.
    fn varint(&mut self) -> Option<usize> {
        let mut value: usize = 0;
        loop {
            let byte = self.take(1)?[0];
            value = value.checked_add(usize::from(byte & 0x7f))?;
            if byte & 0x80 == 0 {
                return Some(value);
            }
            value = value.checked_add(1)?.checked_mul(0x80)?;
        }
    }

    fn entry(&mut self, version: u32, id_bytes: usize, previous: &[u8]) -> Option<IndexEntry> {
        let before = self.0.len();
        let _times_and_inode = self.take(24)?;
        let mode = self.u32()?;
        let _owner = self.take(8)?;
        let file_size = self.u32()?;
        let id = Oid::from_bytes(&self.take(id_bytes)?[..SHA1_BYTES]).ok()?;
        let flags = self.u16()?;
        let flags_extended = if flags & EXTENDED == 0 {
            0
        } else {
            self.u16()?
        };
        let kept = match version {
            4 => &previous[..previous.len().checked_sub(self.varint()?)?],
            _ => &[],
        };
        let path = [kept, self.take(memchr::memchr(0, self.0)?)?].concat();
        let zeros = match version {
            4 => 1,
            _ => 8 - (before - self.0.len()) % 8,
        };
        self.take(zeros)?;
        (path.len() <= LONGEST_PATH).then_some(IndexEntry {
            ctime: IndexTime::new(0, 0),
            mtime: IndexTime::new(0, 0),
            dev: 0,
            ino: 0,
            mode,
            uid: 0,
            gid: 0,
            file_size,
            id,
            flags,
            flags_extended,
            path,
        })
    }

    /// The first `length` bits of an EWAH bitmap. Each of its markers gives a run of words whose bits are all
    /// alike, and the number of plain words that follow.
    fn bitmap(&mut self, length: usize) -> Option<Vec<bool>> {
        let mut bits = Vec::new();
        if !self.0.is_empty() {
            let (_size, count) = (self.u32()?, self.u32()?);
            let mut words = Bytes(self.take((count as usize).checked_mul(8)?)?);
            let _last_marker = self.u32()?;
            while let Some(marker) = words.u64() {
                let run = u64::from((marker >> 1) as u32) * 64;
                let run = run.min(length.saturating_sub(bits.len()) as u64) as usize;
                bits.extend(std::iter::repeat_n(marker & 1 == 1, run));
                for _ in 0..marker >> 33 {
                    let word = words.u64()?;
                    bits.extend((0..64).map(|bit| word >> bit & 1 == 1));
                }
            }
        }
        bits.resize(length, false);
        Some(bits)
    }
}
