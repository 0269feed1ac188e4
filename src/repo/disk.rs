//! A directory on disk, as git would commit it: without ignored files, and never through a link.

use std::fs;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use super::listing::{EntryInfo, Item, Listing, Listings};
use crate::model::files::{EntryKind, ReadError};
use crate::text::paths;

pub(super) struct Disk {
    pub(super) root: PathBuf,
    /// `None` where ignored files are wanted too.
    ignores: Option<Ignores>,
    checkout: Option<IndexView>,
}

/// What the index knows that the disk does not show.
pub(super) struct IndexView {
    /// Tracked files count even when a pattern ignores them.
    pub(super) tracked: Listings,
    /// The files that a sparse checkout leaves off the disk.
    pub(super) sparse: Listings,
    /// Git's `core.fileMode`: whether the executable bits on disk mean anything.
    #[cfg_attr(not(unix), expect(dead_code, reason = "there they never do"))]
    pub(super) has_modes: bool,
}

struct Ignores {
    /// The patterns of `.git/info/exclude` and the user's own, which rank below every `.gitignore`.
    outer: Gitignore,
    by_directory: RwLock<FxHashMap<String, Arc<Gitignore>>>,
}

impl Disk {
    pub(super) fn new(
        root: PathBuf,
        outer_patterns: &[PathBuf],
        checkout: Option<IndexView>,
    ) -> Self {
        let ignores = Ignores {
            outer: patterns(outer_patterns),
            by_directory: RwLock::default(),
        };
        Self {
            root,
            ignores: Some(ignores),
            checkout,
        }
    }

    pub(super) fn unfiltered(root: PathBuf) -> Self {
        Self {
            root,
            ignores: None,
            checkout: None,
        }
    }

    /// `dir` must be one that its parent's listing calls a directory.
    pub(super) fn list(&self, dir: &str) -> io::Result<Listing> {
        let sparse = self
            .checkout
            .as_ref()
            .and_then(|checkout| checkout.sparse.get(dir));
        let mut items = match self.present(dir) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && sparse.is_some() => Vec::new(),
            items => items?,
        };
        let tracked = self
            .checkout
            .as_ref()
            .and_then(|checkout| checkout.tracked.get(dir));
        let ignored = self
            .ignores
            .as_ref()
            .map(|ignores| ignores.test(self, dir, &items));
        items.retain_mut(
            |item| match tracked.and_then(|tracked| tracked.get(&item.entry.name)) {
                Some(EntryInfo {
                    kind: EntryKind::Submodule,
                    stored,
                }) if item.entry.kind == EntryKind::Directory => {
                    (item.entry.kind, item.stored) = (EntryKind::Submodule, stored);
                    true
                }
                Some(_) => true,
                None => {
                    !ignored.as_ref().is_some_and(|ignored| ignored(item))
                        && !self.is_other_repository(dir, item)
                }
            },
        );
        items.extend(sparse.iter().flat_map(|sparse| sparse.items()));
        Ok(Listing::new(items))
    }

    pub(super) fn read(
        &self,
        path: &str,
        kind: EntryKind,
        limit: u64,
    ) -> Result<Vec<u8>, ReadError> {
        let failed = |error: io::Error| ReadError::Io(error.to_string());
        let path = self.place(path);
        if kind == EntryKind::Link {
            let target = fs::read_link(path).map_err(failed)?;
            let rooted = if target.is_absolute() && cfg!(windows) {
                "/"
            } else {
                ""
            };
            let target = paths::from_bytes(target.as_os_str().as_encoded_bytes())
                .replace(std::path::MAIN_SEPARATOR, "/");
            return Ok(format!("{rooted}{target}").into_bytes());
        }
        let file = fs::File::open(path).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        if size > limit {
            return Err(ReadError::TooLarge { limit });
        }
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size).read_to_end(&mut bytes).map_err(failed)?;
        Ok(bytes)
    }

    /// Where the disk keeps no modes the index does, and a file that it lacks gets the benefit of the doubt.
    pub(super) fn is_executable(&self, path: &str) -> bool {
        #[cfg(unix)]
        if self
            .checkout
            .as_ref()
            .is_none_or(|checkout| checkout.has_modes)
        {
            use std::os::unix::fs::PermissionsExt;
            return fs::metadata(self.place(path))
                .is_ok_and(|found| found.permissions().mode() & 0o100 != 0);
        }
        let listing = self
            .checkout
            .as_ref()
            .and_then(|checkout| checkout.tracked.get(paths::parent(path)));
        let stored = listing.and_then(|listing| listing.get(paths::name(path))?.stored);
        stored.is_none_or(|stored| stored.is_executable())
    }

    /// A name that is not UTF-8 is listed in another spelling, so its entry has to be found again.
    fn place(&self, path: &str) -> PathBuf {
        if !path.contains(char::REPLACEMENT_CHARACTER) {
            return self.root.join(path);
        }
        path.split('/').fold(self.root.clone(), |dir, name| {
            let mut entries = fs::read_dir(&dir).into_iter().flatten().flatten();
            let entry = entries
                .find(|entry| paths::from_bytes(entry.file_name().as_encoded_bytes()) == name);
            entry.map_or_else(|| dir.join(name), |entry| entry.path())
        })
    }

    /// Devices and pipes are left out, as git leaves them out.
    fn present(&self, dir: &str) -> io::Result<Vec<Item>> {
        let mut items = Vec::new();
        for entry in fs::read_dir(self.place(dir))? {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_symlink() => EntryKind::Link,
                kind if kind.is_dir() => EntryKind::Directory,
                kind if kind.is_file() => EntryKind::File,
                _ => continue,
            };
            let name = entry.file_name();
            if name != ".git" {
                items.push(Item::loose(
                    &paths::from_bytes(name.as_encoded_bytes()),
                    kind,
                ));
            }
        }
        Ok(items)
    }

    fn is_other_repository(&self, dir: &str, item: &Item) -> bool {
        self.checkout.is_some()
            && item.entry.kind == EntryKind::Directory
            && self
                .root
                .join(dir)
                .join(&*item.entry.name)
                .join(".git")
                .exists()
    }
}

impl Ignores {
    /// Takes in the `.gitignore` among `items`, and gives the test for the items of `dir`.
    fn test<'a>(
        &'a self,
        disk: &Disk,
        dir: &'a str,
        items: &[Item],
    ) -> impl Fn(&Item) -> bool + use<'a> {
        if items
            .iter()
            .any(|item| &*item.entry.name == ".gitignore" && item.entry.kind == EntryKind::File)
        {
            let own = Arc::new(patterns(&[disk.root.join(dir).join(".gitignore")]));
            self.by_directory
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert(dir.to_owned(), own);
        }
        let known = self
            .by_directory
            .read()
            .unwrap_or_else(PoisonError::into_inner);
        let nearest_first: Vec<_> = paths::upwards(dir)
            .filter_map(|above| Some((above, Arc::clone(known.get(above)?))))
            .collect();
        move |item| {
            let layers = || {
                nearest_first
                    .iter()
                    .map(|(above, own)| (*above, &**own))
                    .chain([("", &self.outer)])
            };
            let ignored = |path: &str, is_dir| {
                let mut verdicts = layers().filter_map(|(above, patterns)| {
                    Some(patterns.matched(
                        paths::below(above, path).filter(|rest| !rest.is_empty())?,
                        is_dir,
                    ))
                });
                verdicts
                    .find(|verdict| !verdict.is_none())
                    .is_some_and(|verdict| verdict.is_ignore())
            };
            // A tracked file keeps an ignored directory in view, but not the untracked files beside it.
            let path = paths::join(dir, &item.entry.name);
            ignored(&path, item.entry.kind == EntryKind::Directory)
                || paths::ancestors(&path).any(|above| ignored(above, true))
        }
    }
}

/// Like git, this passes over a missing file and a pattern that it cannot read.
fn patterns(files: &[PathBuf]) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for file in files {
        builder.add(file);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
