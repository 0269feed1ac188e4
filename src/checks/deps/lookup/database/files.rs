//! The JSON files and zip archives of an advisory database. Neither is trusted.

use std::fs::{self, DirEntry, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::SystemTime;

use indicatif::ProgressBar;
use rustc_hash::FxHashSet;
use zip::ZipArchive;

use crate::checks::deps::formats::advisory::Record;
use crate::syntax::limits::MIB;
use crate::text::phrase;

const RECORD_BYTES: u64 = 32 * MIB;
/// How many times its own size an archive may expand to, beyond one record. OSV's expand about fivefold.
const EXPANSION: u64 = 100;
/// Below this many entries, starting a thread costs more than it saves.
const MANY_ENTRIES: usize = 4096;

/// A file that is no record.
pub(super) struct Unread {
    /// Its name, and why.
    pub(super) text: String,
    /// Whether the entries after it are not read either, which matters more than any one record.
    pub(super) ends_an_archive: bool,
}

pub(super) struct Listing {
    root: PathBuf,
    files: Vec<PathBuf>,
    /// Changes when any file's name, size or time does.
    pub(super) fingerprint: u64,
    pub(super) newest: Option<SystemTime>,
}

impl Listing {
    /// Every `.json` and `.zip` at any depth below `root`, or `root` itself if it is a file.
    pub(super) fn of(root: &Path) -> io::Result<Self> {
        let mut listing = Self {
            root: root.to_owned(),
            files: Vec::new(),
            fingerprint: 0,
            newest: None,
        };
        let (mut ahead, mut visited) = (Vec::new(), FxHashSet::default());
        listing.add(root.to_owned(), Some(fs::metadata(root)?), &mut ahead);
        while let Some(dir) = ahead.pop() {
            // Links are followed, but to each directory only once.
            if !visited.insert(dir.canonicalize()?) {
                continue;
            }
            let entries = fs::read_dir(&dir)?.collect::<io::Result<Vec<_>>>()?;
            let examined = examine(&entries);
            for (path, metadata) in examined
                .into_iter()
                .filter(|(path, _)| !path.ends_with(".git"))
            {
                listing.add(path, metadata, &mut ahead);
            }
        }
        Ok(listing)
    }

    /// A file without `metadata` stays in the list, so that reading it fails in plain view.
    fn add(&mut self, path: PathBuf, metadata: Option<fs::Metadata>, dirs: &mut Vec<PathBuf>) {
        let is_data = path
            .extension()
            .is_some_and(|extension| extension == "json" || extension == "zip");
        if metadata.as_ref().is_some_and(fs::Metadata::is_dir) {
            dirs.push(path);
        } else if is_data && metadata.as_ref().is_none_or(fs::Metadata::is_file) {
            let modified = metadata
                .as_ref()
                .and_then(|metadata| metadata.modified().ok());
            let mut hasher = DefaultHasher::new();
            let below_root = &path.as_os_str().as_encoded_bytes()[self.root.as_os_str().len()..];
            (
                below_root,
                metadata.map(|metadata| metadata.len()),
                modified,
            )
                .hash(&mut hasher);
            self.fingerprint = self.fingerprint.wrapping_add(hasher.finish());
            self.newest = self.newest.max(modified);
            self.files.push(path);
        }
    }

    /// Gives `take` each record, or the name of what is none and why.
    pub(super) fn read(
        &self,
        progress: &ProgressBar,
        mut take: impl FnMut(Result<Record, Unread>) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut files: Vec<&PathBuf> = self.files.iter().collect();
        files.sort_by_key(|path| path.as_os_str());
        progress.set_length(files.len() as u64);
        for path in files {
            let name = path
                .strip_prefix(&self.root)
                .ok()
                .filter(|name| *name != Path::new(""))
                .unwrap_or(path)
                .to_string_lossy();
            let fault = |name: &str, error: io::Error| Unread {
                ends_an_archive: error.kind() == io::ErrorKind::FileTooLarge,
                text: format!("{}: {error}", phrase::code(name)),
            };
            progress.inc(1);
            if path
                .extension()
                .is_some_and(|extension| extension == "json")
            {
                take(
                    File::open(path)
                        .and_then(|file| record(file, &mut 0))
                        .map_err(|error| fault(&name, error)),
                )?;
                continue;
            }
            let opened = File::open(path).and_then(|file| {
                Ok((
                    file.metadata()?.len(),
                    ZipArchive::new(BufReader::new(file))?,
                ))
            });
            let (size, mut archive) = match opened {
                Ok(opened) => opened,
                Err(error) => {
                    take(Err(fault(&name, error)))?;
                    continue;
                }
            };
            progress.inc_length(archive.len() as u64);
            let mut expanded = 0;
            for number in 0..archive.len() {
                progress.inc(1);
                if expanded > RECORD_BYTES + size.saturating_mul(EXPANSION) {
                    take(Err(fault(
                        &name,
                        io::Error::new(
                            io::ErrorKind::FileTooLarge,
                            format!("it expands more than {EXPANSION}-fold"),
                        ),
                    )))?;
                    break;
                }
                let entry = archive
                    .name_for_index(number)
                    .and_then(Result::ok)
                    .unwrap_or_default()
                    .into_owned();
                if entry.ends_with(".json") && !entry.starts_with("__MACOSX/") {
                    let read = archive
                        .by_index(number)
                        .map_err(io::Error::from)
                        .and_then(|file| record(file, &mut expanded));
                    take(read.map_err(|error| fault(&format!("{name}/{entry}"), error)))?;
                }
            }
        }
        Ok(())
    }
}

/// The path and metadata of each entry, through links. It uses threads of its own: a worker of the shared pool
/// that waited here would take up another unit, which would wait for this listing.
fn examine(entries: &[DirEntry]) -> Vec<(PathBuf, Option<fs::Metadata>)> {
    let one = |entry: &DirEntry| {
        let (path, own) = (entry.path(), entry.metadata().ok());
        let followed = own
            .filter(|own| !own.is_symlink())
            .or_else(|| fs::metadata(&path).ok());
        (path, followed)
    };
    if entries.len() < MANY_ENTRIES {
        return entries.iter().map(one).collect();
    }
    let mut examined = Vec::new();
    examined.resize_with(entries.len(), Default::default);
    let share = entries
        .len()
        .div_ceil(thread::available_parallelism().map_or(1, usize::from));
    thread::scope(|scope| {
        for (slots, part) in examined.chunks_mut(share).zip(entries.chunks(share)) {
            scope.spawn(move || {
                for (slot, entry) in slots.iter_mut().zip(part) {
                    *slot = one(entry);
                }
            });
        }
    });
    examined
}

/// Reads one record, and adds the bytes that took to `total`.
fn record(file: impl Read, total: &mut u64) -> io::Result<Record> {
    let mut bytes = Vec::with_capacity(8192);
    let outcome = file.take(RECORD_BYTES + 1).read_to_end(&mut bytes);
    *total += bytes.len() as u64;
    if outcome? as u64 > RECORD_BYTES {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            RECORD_BYTES / MIB
        )));
    }
    Record::parse(&bytes).map_err(|error| {
        io::Error::other(format!("it is not an OSV record (line {})", error.line()))
    })
}
