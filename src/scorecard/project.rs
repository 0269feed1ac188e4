//! A project directory, reduced to what the checks ask about.

use std::fs;
use std::path::Path;

use ignore::{DirEntry, WalkBuilder};
use rayon::prelude::*;

use super::check::{Outcome, Status};
use super::manifest::Manifest;
use super::signs::{Sign, Signs};
use crate::syntax::{Source, limits};
use crate::system::log;
use crate::text::{paths, phrase};

const DEPTH: usize = 20;
const FILES: usize = 10_000;
/// Places that one piece of evidence names.
const SITES: usize = 5;
const OTHER_EXTENSIONS: &[&str] = &[
    "js", "mjs", "cjs", "ts", "mts", "sh", "bash", "go", "rb", "java", "kt", "cs", "swift", "c",
    "cc", "cpp", "php", "zig",
];
const FOREIGN_DIRS: &[&str] = &["target", "node_modules", "vendor", "site-packages"];
/// Code that is no part of the shipped tool.
const TEST_NAMES: &[&str] = &[
    "tests",
    "test",
    "benches",
    "examples",
    "tests.rs",
    "conftest.py",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ecosystem {
    Rust,
    Python,
}

pub(super) struct Project {
    pub(super) manifest: Manifest,
    pub(super) has_agents_md: bool,
    /// In path order.
    files: Vec<SourceFile>,
}

struct SourceFile {
    path: String,
    signs: Vec<(Sign, usize)>,
}

impl SourceFile {
    fn lines(&self, wanted: Sign) -> impl Iterator<Item = usize> {
        self.signs
            .iter()
            .filter(move |(sign, _)| *sign == wanted)
            .map(|&(_, line)| line)
    }

    fn shows(&self, sign: Sign) -> bool {
        self.lines(sign).next().is_some()
    }
}

impl Project {
    pub(super) fn read(root: &Path, include_tests: bool) -> crate::model::error::Result<Self> {
        let paths = walk(root, include_tests);
        let manifest = Manifest::read(root, &paths)?;
        let is_build_script = |path: &str| {
            paths::name(path) == "build.rs"
                && root.join(paths::parent(path)).join("Cargo.toml").is_file()
        };
        let is_source = |path: &&String| match (manifest.ecosystem, paths::extension(path)) {
            (Some(Ecosystem::Rust), extension) => extension == Some("rs") && !is_build_script(path),
            (Some(Ecosystem::Python), extension) => extension == Some("py") && *path != "setup.py",
            (None, extension) => extension.is_some_and(|it| OTHER_EXTENSIONS.contains(&it)),
        };
        let read = |path: &String| {
            let source = read_source(root, path).inspect_err(|why| {
                log::warn(format_args!("{path} is left out of the score: {why}"))
            });
            Some(SourceFile {
                path: path.clone(),
                signs: Signs::of(source.ok()?),
            })
        };
        let files = paths
            .par_iter()
            .filter(is_source)
            .filter_map(read)
            .collect();
        Ok(Self {
            manifest,
            has_agents_md: root.join("AGENTS.md").is_file(),
            files,
        })
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|file| &*file.path)
    }

    pub(super) fn shows(&self, sign: Sign) -> bool {
        self.files.iter().any(|file| file.shows(sign))
    }

    /// Whether one file has both.
    pub(super) fn shows_together(&self, one: Sign, other: Sign) -> bool {
        self.files
            .iter()
            .any(|file| file.shows(one) && file.shows(other))
    }

    /// Passes where `sign` is absent, and otherwise gives `status` with the places.
    pub(super) fn forbids(&self, sign: Sign, status: Status, fault: &str) -> Outcome {
        if !self.shows(sign) {
            return Outcome::PASS;
        }
        let sites = self.files.iter().flat_map(|file| {
            file.lines(sign)
                .map(|line| phrase::code(&format!("{}:{line}", file.path)))
        });
        Outcome::new(
            status,
            format!("{fault}: {}", phrase::short_list(sites, SITES)),
        )
    }

    /// Warns where `sign` is present and `remedy` is nowhere.
    pub(super) fn needs(&self, sign: Sign, remedy: Sign, fault: &str) -> Outcome {
        if self.shows(remedy) {
            Outcome::PASS
        } else {
            self.forbids(sign, Status::Warn, fault)
        }
    }
}

pub(super) fn read_source(root: &Path, path: &str) -> Result<Source, String> {
    let file = root.join(path);
    if fs::metadata(&file).is_ok_and(|it| it.len() > limits::TEXT_FILE_BYTES) {
        return Err(crate::model::files::ReadError::TooLarge {
            limit: limits::TEXT_FILE_BYTES,
        }
        .to_string());
    }
    Ok(Source::decode(
        path.to_owned(),
        fs::read(file).map_err(|error| error.to_string())?,
    ))
}

/// The project's own source files and Cargo manifests, in path order. Links are not followed.
fn walk(root: &Path, include_tests: bool) -> Vec<String> {
    let is_own = move |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_test =
            TEST_NAMES.contains(&&*name) || name.starts_with("test_") && name.ends_with(".py");
        let is_foreign = FOREIGN_DIRS.contains(&&*name);
        !is_foreign && (include_tests || !is_test)
    };
    let mut walk = WalkBuilder::new(root);
    walk.parents(false)
        .git_global(false)
        .require_git(false)
        .max_depth(Some(DEPTH));
    let entries = walk
        .sort_by_file_name(Ord::cmp)
        .filter_entry(is_own)
        .build()
        .filter_map(|entry| {
            entry
                .inspect_err(|error| {
                    log::warn(format_args!(
                        "part of the project is left out of the score: {error}"
                    ))
                })
                .ok()
        });
    let is_wanted = |path: &String| {
        let is_code =
            |extension| matches!(extension, "rs" | "py") || OTHER_EXTENSIONS.contains(&extension);
        paths::name(path) == "Cargo.toml" || paths::extension(path).is_some_and(is_code)
    };
    let relative = |entry: DirEntry| {
        let parts = entry
            .path()
            .strip_prefix(root)
            .ok()?
            .iter()
            .map(|part| part.to_string_lossy());
        entry
            .file_type()?
            .is_file()
            .then(|| parts.collect::<Vec<_>>().join("/"))
    };
    let mut found = entries.filter_map(relative).filter(is_wanted);
    let paths = found.by_ref().take(FILES).collect();
    if found.next().is_some() {
        log::warn(format_args!(
            "only the first {FILES} source files are scored; name a directory nearer to the tool"
        ));
    }
    paths
}
