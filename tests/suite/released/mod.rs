//! What each release promised, held against today's binary. The records are in `tests/released/VERSION/`, and
//! every test here runs over every such folder. See "Compatibility" in `docs/install.md`.

mod action;
mod case;
mod commands;
mod comments;
mod configuration;
mod findings;
mod keys;
mod library;
mod outputs;
mod schemas;
mod stored;
mod variables;

use std::fs;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

/// The folder of one release's records.
struct Release(PathBuf);

impl Release {
    fn all() -> Vec<Self> {
        let entries = fs::read_dir(in_project("tests/released")).unwrap();
        let mut folders: Vec<_> = entries
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_dir())
            .collect();
        assert!(!folders.is_empty(), "no release is recorded");
        folders.sort();
        folders.into_iter().map(Self).collect()
    }

    fn version(&self) -> &str {
        self.0.file_name().unwrap().to_str().unwrap()
    }

    fn text(&self, file: &str) -> String {
        fs::read_to_string(self.0.join(file))
            .unwrap_or_else(|error| panic!("{}/{file}: {error}", self.version()))
    }

    fn toml<T: DeserializeOwned>(&self, file: &str) -> T {
        toml::from_str(&self.text(file))
            .unwrap_or_else(|error| panic!("{}/{file}: {error}", self.version()))
    }
}

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Fails with all that `breaks` finds in any release.
#[track_caller]
fn assert_kept(breaks: impl Fn(&Release) -> Vec<String>) {
    let mut all = Vec::new();
    for release in Release::all() {
        all.extend(
            breaks(&release)
                .iter()
                .map(|what| format!("{}: {what}", release.version())),
        );
    }
    assert!(all.is_empty(), "a release is broken:\n{}", all.join("\n"));
}
