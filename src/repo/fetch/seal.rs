//! A checksum over a store in the cache. git trusts what it has fetched, so it would never fetch it again.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use flate2::CrcWriter;
use ignore::WalkBuilder;

const LOCK: &str = "skillwire.lock";
const SEAL: &str = "skillwire.seal";

/// The right to change a store, which one process has at a time.
pub(super) struct StoreLock<'a> {
    dir: &'a Path,
    _lock: File,
}

impl<'a> StoreLock<'a> {
    pub(super) fn wait_for(dir: &'a Path) -> io::Result<Self> {
        let lock = File::create(dir.join(LOCK))?;
        lock.lock()?;
        Ok(Self { dir, _lock: lock })
    }

    /// Whether the store is as the last [`StoreLock::seal`] left it.
    pub(super) fn is_sealed(&self) -> bool {
        fs::read(self.dir.join(SEAL)).is_ok_and(|seal| self.checksum().is_ok_and(|now| seal == now))
    }

    pub(super) fn seal(&self) -> io::Result<()> {
        fs::write(self.dir.join(SEAL), self.checksum()?)
    }

    pub(super) fn empty(&self) -> io::Result<()> {
        for entry in fs::read_dir(self.dir)?
            .flatten()
            .filter(|entry| entry.file_name() != LOCK)
        {
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())?
            } else {
                fs::remove_file(entry.path())?
            }
        }
        Ok(())
    }

    fn checksum(&self) -> io::Result<[u8; 4]> {
        let mut sum = CrcWriter::new(io::sink());
        for entry in WalkBuilder::new(self.dir)
            .standard_filters(false)
            .sort_by_file_name(Ord::cmp)
            .build()
        {
            let entry = entry.map_err(io::Error::other)?;
            if entry.path().is_file() && entry.file_name() != SEAL && entry.file_name() != LOCK {
                io::copy(&mut entry.file_name().as_encoded_bytes(), &mut sum)?;
                io::copy(&mut File::open(entry.path())?, &mut sum)?;
            }
        }
        Ok(sum.crc().sum().to_be_bytes())
    }
}
