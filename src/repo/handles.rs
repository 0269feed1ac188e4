//! Handles on the same object directories, one for each thread.
//!
//! libgit2 locks a handle for the whole of a read, inflating included, so threads that shared one would take turns.
//! The packs and their caches are still shared.

use std::sync::{Mutex, OnceLock, PoisonError};

use git2::Odb;

/// Further threads share these.
const WORKERS: usize = 8;

pub(super) struct Handles {
    main: Odb<'static>,
    /// Each is opened by its thread's first read.
    workers: [OnceLock<Option<Odb<'static>>>; WORKERS],
    directories: Mutex<Vec<String>>,
}

impl Handles {
    pub(super) fn new() -> Result<Self, git2::Error> {
        Ok(Self {
            main: Odb::new()?,
            workers: Default::default(),
            directories: Mutex::default(),
        })
    }

    pub(super) fn add(&self, directory: &str) -> Result<(), git2::Error> {
        let mut directories = self
            .directories
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let open = self
            .workers
            .iter()
            .filter_map(|worker| worker.get()?.as_ref());
        for odb in open.chain([&self.main]) {
            odb.add_disk_alternate(directory)?;
        }
        directories.push(directory.to_owned());
        Ok(())
    }

    pub(super) fn own(&self) -> &Odb<'static> {
        let open = || {
            let odb = Odb::new().ok()?;
            for directory in self
                .directories
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .iter()
            {
                odb.add_disk_alternate(directory).ok()?;
            }
            Some(odb)
        };
        let worker = rayon::current_thread_index()
            .map(|thread| self.workers[thread % WORKERS].get_or_init(open));
        worker.and_then(Option::as_ref).unwrap_or(&self.main)
    }
}
