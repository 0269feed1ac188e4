//! The read-only view of one side of a change. It is all that rules can see of a repository.

use std::borrow::Cow;
use std::sync::Arc;

use compact_str::CompactString;

use super::memo::Memo;
pub(crate) use crate::syntax::ReadError;
use crate::syntax::{Source, limits};
use crate::text::paths;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum EntryKind {
    File,
    Directory,
    Link,
    Submodule,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) name: CompactString,
    pub(crate) kind: EntryKind,
}

/// Where a path leads once its links are followed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Resolved {
    pub(crate) path: String,
    pub(crate) kind: EntryKind,
}

/// Names are case-sensitive on every platform, and no method leaves the repository.
pub(crate) trait Files: Sync {
    /// The entries of the directory at exactly `dir`, sorted by name. Empty if there is none.
    fn list(&self, dir: &str) -> Arc<[Entry]>;

    /// [`Files::list`] for a caller that passes over every plain file whose name means nothing to a host.
    fn skim(&self, dir: &str) -> Arc<[Entry]> {
        self.list(dir)
    }

    /// The content of the file, or the target of the link, at exactly `path`.
    fn raw(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError>;

    /// [`Files::raw`] for a file that is only searched. If a partial clone lacks it, the run goes on.
    fn raw_if_present(&self, path: &str, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.raw(path, limit)
    }

    /// The commit of the submodule at exactly `path`.
    fn submodule(&self, _path: &str) -> Option<String> {
        None
    }

    /// What git knows the file or the directory at exactly `path` by, which takes no reading of it. A file of a
    /// working tree has none.
    fn stored_id(&self, _path: &str) -> Option<String> {
        None
    }

    /// Whether the file at exactly `path` has its executable bit.
    fn is_executable(&self, path: &str) -> bool;

    fn memo(&self) -> &Memo;

    /// For what follows from a [`Files::stored_id`] alone, and so holds for the other side too.
    fn memo_of_stored(&self) -> &Memo {
        self.memo()
    }

    /// What is at exactly `path`; links are not followed.
    fn kind(&self, path: &str) -> Option<EntryKind> {
        if path.is_empty() {
            return Some(EntryKind::Directory);
        }
        let entries = self.list(paths::parent(path));
        let found = entries.binary_search_by(|entry| (*entry.name).cmp(paths::name(path)));
        found.ok().map(|index| entries[index].kind)
    }

    /// Follows the links, `.` and `..` of `path` as a file system would.
    fn resolve(&self, path: &str) -> Result<Resolved, ReadError> {
        match self.kind(path) {
            // Most paths are written as they are listed.
            Some(kind) if kind != EntryKind::Link && !path.starts_with('/') => Ok(Resolved {
                path: path.to_owned(),
                kind,
            }),
            _ => self.trace(path, &mut |_| {}),
        }
    }

    /// [`Files::resolve`], telling `visit` of every path that the answer depends on.
    fn trace(&self, path: &str, visit: &mut dyn FnMut(&str)) -> Result<Resolved, ReadError> {
        let mut ahead: Vec<_> = path.rsplit('/').map(Cow::Borrowed).collect();
        let mut at = Resolved {
            path: String::new(),
            kind: EntryKind::Directory,
        };
        let mut links = 0;
        while let Some(segment) = ahead.pop() {
            match (&*segment, at.kind) {
                ("" | ".", _) => continue,
                (_, EntryKind::Submodule) => return Err(ReadError::InSubmodule),
                (_, EntryKind::File) => return Err(ReadError::Missing),
                ("..", _) if at.path.is_empty() => return Err(ReadError::Outside),
                ("..", _) => {
                    at.path.truncate(paths::parent(&at.path).len());
                    continue;
                }
                _ => {}
            }
            let next = paths::join(&at.path, &segment);
            visit(&next);
            match self.kind(&next).ok_or(ReadError::Missing)? {
                EntryKind::Link if links == limits::LINKS => return Err(ReadError::LinkLoop),
                EntryKind::Link => {
                    links += 1;
                    let target = self.raw(&next, limits::TEXT_FILE_BYTES)?;
                    if target.starts_with(b"/") {
                        return Err(ReadError::Outside);
                    }
                    let target = paths::from_bytes(&target);
                    ahead.extend(target.rsplit('/').map(|it| Cow::Owned(it.to_owned())));
                }
                kind => at = Resolved { path: next, kind },
            }
        }
        Ok(at)
    }

    fn exists(&self, path: &str) -> bool {
        self.resolve(path).is_ok()
    }

    /// The text of `path`, through links. The source carries the path of the file that holds it.
    fn text(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        self.text_up_to(path, limits::TEXT_FILE_BYTES)
    }

    /// The real path of the file that `path` is or leads to.
    fn file_at(&self, path: &str) -> Result<String, ReadError> {
        if self.kind(path) == Some(EntryKind::File) {
            return Ok(path.to_owned());
        }
        let found = self.resolve(path)?;
        if found.kind == EntryKind::File {
            Ok(found.path)
        } else {
            Err(ReadError::NotAFile)
        }
    }

    /// Whether something is at `relative` below `dir`, even a link that leads nowhere.
    fn has(&self, dir: &str, relative: &str) -> bool {
        let slash = relative.bytes().position(|byte| byte == b'/');
        let first = &relative[..slash.unwrap_or(relative.len())];
        let has_first = self.kind(&paths::join(dir, first)).is_some();
        if !has_first || slash.is_none() {
            return has_first;
        }
        let holder = self.resolve(&paths::join(dir, paths::parent(relative)));
        holder.is_ok_and(|holder| {
            self.kind(&paths::join(&holder.path, paths::name(relative)))
                .is_some()
        })
    }

    fn text_up_to(&self, path: &str, limit: u64) -> Result<Arc<Source>, ReadError> {
        let path = self.file_at(path)?;
        let bytes = self.raw(&path, limit)?;
        Ok(Arc::new(Source::decode(path, bytes)))
    }

    /// Every file, link and submodule below `dir`, in path order. `enter` picks the subdirectories.
    fn walk(&self, dir: &str, enter: &dyn Fn(&str) -> bool) -> Vec<(String, EntryKind)> {
        let mut found = Vec::new();
        let mut dirs = vec![dir.to_owned()];
        while let Some(dir) = dirs.pop() {
            for entry in self.list(&dir).iter() {
                let path = paths::join(&dir, &entry.name);
                match entry.kind {
                    EntryKind::Directory if enter(&path) => dirs.push(path),
                    EntryKind::Directory => {}
                    kind => found.push((path, kind)),
                }
            }
        }
        found.sort_by(|a, b| a.0.cmp(&b.0));
        found
    }
}
