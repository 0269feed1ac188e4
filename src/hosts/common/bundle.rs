//! The files that come with a skill.
//!
//! They are all that lies in its directory, through links too, but for the skills inside it. Two things are
//! left out unless the skill's Markdown names them: the code of a source package that merely has a `SKILL.md`,
//! and what lies behind a link to a directory above, which would be the whole repository.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::package;
use super::skill::is_markdown;
use super::text_file::{self, Content};
use crate::model::files::{EntryKind, Files};
use crate::model::loadout::Place;
use crate::model::unit::{Problem, Unit};
use crate::syntax::mentions::{self, Depth};
use crate::syntax::{ReadError, Source};
use crate::text::paths::{self, FOREIGN};

/// A file with one of these extensions is text whatever it holds, and has to be readable.
const TEXT_EXTENSIONS: [&str; 47] = [
    "md", "markdown", "mdx", "mdc", "txt", "rst", "prompt", "tmpl", "template", "j2", "json",
    "jsonc", "yaml", "yml", "toml", "ini", "cfg", "conf", "env", "pem", "key", "sh", "bash", "zsh",
    "fish", "ps1", "psm1", "bat", "cmd", "py", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts",
    "tsx", "rs", "go", "rb", "pl", "php", "lua", "java", "cs", "sql",
];

/// A file past the size limit with one of these extensions is taken for what its name says, and is no gap.
const MEDIA_EXTENSIONS: [&str; 22] = [
    "png", "jpg", "jpeg", "gif", "webp", "mp3", "mp4", "mov", "webm", "wav", "pdf", "pptx", "docx",
    "xlsx", "ttf", "otf", "woff", "woff2", "zip", "gz", "onnx", "bin",
];

/// The files that make their directory a source package: a manifest, or the file that a module is entered by.
const PACKAGE_MARKERS: [&str; 10] = [
    "__init__.py",
    "index.js",
    "index.ts",
    "mod.rs",
    "pyproject.toml",
    "setup.py",
    "package.json",
    "Cargo.toml",
    "go.mod",
    "pom.xml",
];

/// The folders that belong to a skill even in a source package.
const SKILL_FOLDERS: [&str; 6] = [
    "agents",
    "assets",
    "reference",
    "references",
    "scripts",
    "templates",
];

/// What a skill's directory holds besides the entry file.
#[derive(Default)]
pub(crate) struct Bundle {
    /// A file that is itself a link is not followed.
    pub(crate) files: Vec<Place>,
    /// The links to directories.
    pub(crate) links: Vec<String>,
    /// Whether something is left out that counts if the skill names it.
    pub(crate) is_partial: bool,
}

/// `is_installed` says that a host loads the skill from a directory of skills, which makes all of it the skill.
pub(crate) fn list(files: &dyn Files, entry: &str, is_installed: bool) -> Bundle {
    let top = paths::parent(entry);
    let mut bundle = Bundle::default();
    let mut followed = FxHashSet::default();
    let mut dirs = vec![Place::plain(top)];
    while let Some(dir) = dirs.pop() {
        let is_source = !is_installed && is_source_package(files, top, &dir);
        bundle.is_partial |= is_source;
        for item in files.list(&dir.real).iter() {
            let is_skills_own = dir.seen == top && SKILL_FOLDERS.contains(&item.name.as_str());
            let place = dir.join(&item.name);
            if place.seen == entry || (is_source && !is_skills_own) {
                continue;
            }
            match item.kind {
                EntryKind::File => bundle.files.push(place),
                EntryKind::Directory => {
                    let is_foreign = top.is_empty() && FOREIGN.contains(&item.name.as_str());
                    let is_a_skill =
                        !place.is_linked() && package::entry_in(files, &place.real).is_some();
                    if !is_foreign && !is_a_skill {
                        dirs.push(place);
                    }
                }
                EntryKind::Link => match files.resolve(&place.real) {
                    Ok(target) if target.kind == EntryKind::Directory => {
                        bundle.links.push(place.real);
                        if paths::within(&target.path, top) {
                            bundle.is_partial = true;
                        } else if followed.insert(target.path.clone()) {
                            dirs.push(Place {
                                seen: place.seen,
                                real: target.path,
                            });
                        }
                    }
                    _ => bundle.files.push(place),
                },
                EntryKind::Submodule => {}
            }
        }
    }
    bundle.files.sort();
    bundle
}

/// Whether `dir`, at or below the skill's directory `top`, is a library's or a program's source.
fn is_source_package(files: &dyn Files, top: &str, dir: &Place) -> bool {
    let below = paths::below(top, &dir.seen).unwrap_or_default();
    let is_in_skill_folder = below
        .split('/')
        .next()
        .is_some_and(|first| SKILL_FOLDERS.contains(&first));
    // Go has no marker below the manifest: every folder of its files is a package.
    let is_marker = |name: &str| PACKAGE_MARKERS.contains(&name) || has_extension(name, &["go"]);
    let has_marker = || files.list(&dir.real).iter().any(|it| is_marker(&it.name));
    !is_in_skill_folder && (paths::name(&dir.seen) == "src" || has_marker())
}

/// Whether the directory of the skill whose entry file is `entry` is a source package.
pub(in crate::hosts) fn is_in_source_package(files: &dyn Files, entry: &str) -> bool {
    let top = paths::parent(entry);
    is_source_package(files, top, &Place::plain(top))
}

/// Reads the bundle into `unit`, whose only source so far is the entry file. `dir` is the skill's directory.
///
/// It gives the files that are the skill's own. Those behind a link to a directory are only among the unit's
/// sources: the text rules read them, but their paths and scripts answer to wherever they really live.
pub(in crate::hosts) fn read(
    files: &dyn Files,
    dir: &Place,
    is_installed: bool,
    unit: &mut Unit,
) -> Vec<Arc<Source>> {
    let mut reader = BundleReader {
        files,
        dir,
        known: unit
            .sources
            .iter()
            .map(|source| source.path.clone())
            .collect(),
        own: Vec::new(),
    };
    let mut bundle = list(files, &unit.id.path, is_installed);
    // A file that is here both plainly and through a link is the skill's own.
    bundle.files.sort_by_key(Place::is_linked);
    for place in &bundle.files {
        reader.keep(place, unit);
    }
    if bundle.is_partial {
        reader.keep_named(unit);
    }
    reader.own
}

struct BundleReader<'a> {
    files: &'a dyn Files,
    dir: &'a Place,
    /// The real paths that are read, or are known to be no text.
    known: FxHashSet<String>,
    own: Vec<Arc<Source>>,
}

impl BundleReader<'_> {
    fn keep(&mut self, place: &Place, unit: &mut Unit) {
        let path = &place.real;
        let is_text =
            has_extension(path, &TEXT_EXTENSIONS) || paths::name(path).starts_with(".env.");
        let real = self.files.file_at(path);
        if real
            .as_ref()
            .is_ok_and(|real| !self.known.insert(real.clone()))
        {
            return;
        }
        let read = if is_text {
            self.files.text(path).map(Content::Text)
        } else {
            text_file::read(self.files, path, false)
        };
        if matches!(read, Ok(Content::Binary) | Err(ReadError::TooLarge { .. })) {
            unit.binaries.push(path.clone());
        }
        match read {
            Ok(Content::Text(source)) => {
                if source.path != place.seen {
                    let seen = self
                        .dir
                        .view_of(&place.seen)
                        .unwrap_or_else(|| place.seen.clone());
                    unit.places.push(Place {
                        seen,
                        real: source.path.clone(),
                    });
                }
                if !place.is_linked() {
                    self.own.push(Arc::clone(&source));
                }
                unit.sources.push(source);
            }
            Ok(Content::Binary) | Err(ReadError::NotAFile) => {}
            Err(ReadError::TooLarge { .. }) if is_media(path) => {}
            Err(error @ ReadError::InSubmodule) => {
                unit.gaps.push(text_file::gap(path, &error.to_string()))
            }
            Err(error @ ReadError::TooLarge { .. }) if !is_text => {
                unit.gaps.push(text_file::gap(path, &error.to_string()));
            }
            Err(error) => unit.problems.push(Problem::unread(path, &error)),
        }
    }

    /// Keeps the files below the skill's directory that its Markdown names, and those that they name.
    fn keep_named(&mut self, unit: &mut Unit) {
        let top = self.dir.real.as_str();
        let mut next = 0;
        while let Some(document) = unit.sources.get(next).cloned() {
            next += 1;
            if !is_markdown(&document.path) {
                continue;
            }
            for mention in mentions::find(&document, document.content(), Depth::Words) {
                for origin in [paths::parent(&document.path), top] {
                    let named = paths::normalise(origin, &mention.path);
                    let Some(seen) = named.filter(|path| paths::within(top, path)) else {
                        continue;
                    };
                    let Ok(real) = self.files.file_at(&seen) else {
                        continue;
                    };
                    let owner = package::holding(self.files, &seen);
                    if seen != real || owner.as_ref() == Some(&unit.id.path) {
                        self.keep(&Place { seen, real }, unit);
                    }
                }
            }
        }
    }
}

fn is_media(path: &str) -> bool {
    has_extension(path, &MEDIA_EXTENSIONS)
}

fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let found = paths::extension(path);
    found.is_some_and(|found| {
        extensions
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}
