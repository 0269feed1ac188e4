//! The one cache on disk. Losing it, or any part of it, costs only time.

use std::path::{Component, Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use std::{env, fs, io};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{atomic, log};
use crate::text::digest;

/// Changes when the layout does, so that two versions can share a directory.
const LAYOUT: &str = "v1";

/// A directory of entries, grouped in named areas. Without a usable directory, every read is a miss.
#[derive(Debug, Clone, Default)]
pub(crate) struct Cache {
    root: Option<PathBuf>,
}

/// A value that was stored earlier.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry<T> {
    pub(crate) value: T,
    /// Seconds since the Unix epoch.
    pub(crate) fetched_at: u64,
    pub(crate) age: Duration,
}

impl Cache {
    /// The cache in `SKILLWIRE_CACHE_DIR`, or else in the platform's cache directory. One inside `workspace`
    /// is refused, because a pull request could commit entries to it.
    pub(crate) fn open(workspace: Option<&Path>) -> Self {
        let chosen =
            variable("SKILLWIRE_CACHE_DIR").or_else(|| Some(platform_dir()?.join("skillwire")));
        chosen.map_or_else(Self::default, |dir| Self::at(&dir, workspace))
    }

    pub(crate) fn at(dir: &Path, workspace: Option<&Path>) -> Self {
        let root = resolved(dir);
        if workspace.is_some_and(|workspace| root.starts_with(resolved(workspace))) {
            log::warn(format!(
                "the cache {} is inside the repository, so it is not used. Set SKILLWIRE_CACHE_DIR to a directory outside it",
                dir.display()
            ));
            return Self::default();
        }
        Self {
            root: Some(root.join(LAYOUT)),
        }
    }

    /// The entry under `key`, however old. One that is damaged, or dated in the future, is a miss.
    pub(crate) fn get<T: DeserializeOwned>(&self, area: &str, key: &str) -> Option<Entry<T>> {
        let text = fs::read_to_string(self.path(area, key)?.with_extension("entry")).ok()?;
        let (sum, rest) = text.split_once(' ')?;
        let (fetched_at, json) = rest
            .split_once('\n')
            .filter(|_| digest::sha256([rest]) == sum)?;
        let fetched_at = fetched_at.parse().ok()?;
        let age = Duration::from_secs(now().checked_sub(fetched_at)?);
        Some(Entry {
            value: serde_json::from_str(json).ok()?,
            fetched_at,
            age,
        })
    }

    /// Stores `value` as fetched now. A failure shows only under `--verbose`.
    pub(crate) fn put<T: Serialize + ?Sized>(&self, area: &str, key: &str, value: &T) {
        if let Err(error) = self.put_dated(area, key, value, now()) {
            log::detail(format!("cannot write to the cache: {error}"));
        }
    }

    fn put_dated<T: Serialize + ?Sized>(
        &self,
        area: &str,
        key: &str,
        value: &T,
        time: u64,
    ) -> io::Result<()> {
        let Some(path) = self.path(area, key) else {
            return Ok(());
        };
        let rest = format!("{time}\n{}", serde_json::to_string(value)?);
        atomic::replace(
            &path.with_extension("entry"),
            format!("{} {rest}", digest::sha256([&rest])).as_bytes(),
        )
    }

    /// A directory of the caller's own for something big, such as a repository. `None` if it cannot be made.
    pub(crate) fn dir(&self, area: &str, key: &str) -> Option<PathBuf> {
        self.path(area, key)
            .filter(|dir| fs::create_dir_all(dir).is_ok())
    }

    /// Keys come from files under review, so only their digest reaches the file system.
    fn path(&self, area: &str, key: &str) -> Option<PathBuf> {
        Some(
            self.root
                .as_ref()?
                .join(area)
                .join(&digest::sha256([key])[..40]),
        )
    }
}

/// Seconds since the Unix epoch, as entries are dated.
pub(crate) fn now() -> u64 {
    SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .map_or(0, |since| since.as_secs())
}

fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
}

fn platform_dir() -> Option<PathBuf> {
    if cfg!(windows) {
        return variable("LOCALAPPDATA");
    }
    let in_home = if cfg!(target_os = "macos") {
        "Library/Caches"
    } else {
        ".cache"
    };
    variable("XDG_CACHE_HOME")
        .filter(|dir| dir.is_absolute())
        .or_else(|| Some(variable("HOME")?.join(in_home)))
}

/// `path` made absolute, with the links in the part of it that exists followed.
fn resolved(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute
        .components()
        .fold(PathBuf::new(), |mut so_far, component| {
            if component == Component::ParentDir {
                so_far.pop();
            } else {
                so_far.push(component);
            }
            so_far.canonicalize().unwrap_or(so_far)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cache() -> (tempfile::TempDir, Cache) {
        let dir = tempfile::tempdir().unwrap();
        let cache = Cache::at(dir.path(), None);
        (dir, cache)
    }

    #[test]
    fn an_entry_knows_its_age() {
        let (_dir, cache) = cache();
        cache.put_dated("area", "../key", &7, now() - 100).unwrap();
        let entry = cache.get::<u8>("area", "../key").unwrap();
        assert_eq!(entry.value, 7);
        assert!((100..110).contains(&entry.age.as_secs()));
    }

    #[test]
    fn an_entry_from_the_future_is_a_miss() {
        let (_dir, cache) = cache();
        cache.put_dated("area", "key", &7, now() + 100).unwrap();
        assert_eq!(cache.get::<u8>("area", "key"), None);
    }

    #[test]
    fn a_damaged_entry_is_a_miss_even_if_it_parses() {
        let (_dir, cache) = cache();
        cache.put("area", "key", &75);
        let file = cache.path("area", "key").unwrap().with_extension("entry");
        let text = fs::read_to_string(&file).unwrap();
        fs::write(&file, &text[..text.len() - 1]).unwrap();
        assert_eq!(cache.get::<u8>("area", "key"), None);
    }

    #[test]
    fn a_cache_inside_the_workspace_is_not_used() {
        let workspace = tempfile::tempdir().unwrap();
        let cache = Cache::at(
            &workspace.path().join("new/../cache"),
            Some(workspace.path()),
        );
        cache.put("area", "key", &7);
        assert_eq!(cache.dir("area", "key"), None);
        assert_eq!(fs::read_dir(workspace.path()).unwrap().count(), 0);
    }
}
