//! Finding and reading skill packages.

use std::sync::Arc;

use aho_corasick::AhoCorasick;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::placement;
use crate::checks::drift::{self, Pinning};
use crate::checks::finder::{Affected, Finder, Touched, Untouched};
use crate::hosts::host::PLUGIN_MARKERS;
use crate::hosts::references::{self, Origins};
use crate::hosts::skill::{self, ENTRY_FILE, Skill, is_markdown};
use crate::model::files::{Entry, EntryKind, Files, ReadError};
use crate::model::gap::Gap;
use crate::model::unit::{Kind, Problem, Unit, UnitId};
use crate::syntax::Source;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::mentions::Depth;
use crate::syntax::script::Script;
use crate::text::paths::{self, FOREIGN};
use crate::text::phrase::code;

/// The bundled files that an agent may read or run. The others are assets, and are never opened.
const TEXT_EXTENSIONS: [&str; 47] = [
    "md", "markdown", "mdx", "mdc", "txt", "rst", "prompt", "tmpl", "template", "j2", "json",
    "jsonc", "yaml", "yml", "toml", "ini", "cfg", "conf", "env", "pem", "key", "sh", "bash", "zsh",
    "fish", "ps1", "psm1", "bat", "cmd", "py", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts",
    "tsx", "rs", "go", "rb", "pl", "php", "lua", "java", "cs", "sql",
];

/// Text that may as well be a large asset. Past the size limit it is a gap, like a file with no extension.
const DATA_EXTENSIONS: [&str; 6] = ["html", "htm", "xml", "svg", "csv", "ipynb"];

pub(super) struct Skills;

impl Finder for Skills {
    fn kinds(&self) -> &'static [Kind] {
        &[Kind::Skill]
    }

    fn entry(&self, files: &dyn Files, path: &str, kind: EntryKind) -> Option<UnitId> {
        if paths::name(path).eq_ignore_ascii_case(ENTRY_FILE) {
            entry_in(files, paths::parent(path)).filter(|id| id.path == path)
        } else {
            (kind == EntryKind::Link && is_lost_package(files, path)).then(|| id(path.to_owned()))
        }
    }

    fn owners(&self, files: &dyn Files, path: &str) -> Vec<UnitId> {
        let own = files
            .kind(path)
            .and_then(|kind| self.entry(files, path, kind));
        own.or_else(|| package_of(files, path))
            .into_iter()
            .collect()
    }

    fn load(&self, files: &dyn Files, id: &UnitId) -> Unit {
        let mut unit = Unit::unread(id);
        let Some(entry) = unit.keep(&id.path, files.text(&id.path)) else {
            return unit;
        };
        let dir = paths::parent(&id.path);
        let frontmatter = Frontmatter::parse(&entry);
        let past_limit = frontmatter.error.iter().filter(|error| error.past_limit);
        unit.problems
            .extend(past_limit.map(|error| Problem::unparsed(&entry, error)));
        let placement = placement::of_skill(files, dir);
        unit.root = dir.to_owned();
        unit.name = skill::effective_name(&frontmatter, dir);
        unit.scope = (!placement.is_sub_document).then(|| placement.scope.clone());
        for path in text_files(files, id) {
            read_bundled(files, &path, &mut unit);
        }
        let bundled = unit.sources[1..].to_vec();
        unit.set_document(Skill {
            path: id.path.clone(),
            entry,
            frontmatter,
            placement,
            scripts: bundled.iter().cloned().filter_map(Script::new).collect(),
            bundled,
        });
        unit
    }

    fn name(&self, unit: &Untouched<'_>) -> Option<String> {
        skill::effective_name(
            &Frontmatter::parse(unit.entry()?),
            paths::parent(&unit.id.path),
        )
    }

    fn affected<'a>(&self, touched: &'a Touched<'a>) -> Option<Affected<'a>> {
        if touched.gone.is_empty() && touched.beyond_skill_text.is_empty() {
            return None;
        }
        let (base, head) = (touched.change.base(), touched.change.head());
        let gone_names = names_of(touched);
        let may_change_hosts = touched.change.files().iter().any(|file| {
            let is_marker = || {
                PLUGIN_MARKERS
                    .iter()
                    .any(|(marker, _)| file.path.contains(marker))
            };
            [file.before, file.after].contains(&Some(EntryKind::Link))
                || (file.before != file.after && is_marker())
        });
        Some(Box::new(move |unit| {
            let (id, dir) = (unit.id, paths::parent(&unit.id.path));
            let bundled = text_files(head, id);
            let mut own = std::iter::once(&id.path).chain(&bundled);
            own.any(|path| head.kind(path) == Some(EntryKind::Link) && touched.reaches(path))
                || has_touched_source(touched, unit)
                || (may_change_hosts
                    && placement::of_skill(base, dir) != placement::of_skill(head, dir))
                || gone_names.as_ref().is_some_and(|names| {
                    let has_one = |document: &Source| has_whole_name(names, &document.text);
                    let documents = bundled.iter().filter(|path| is_markdown(path));
                    let mut documents = documents.filter_map(|path| head.text(path).ok());
                    (unit.entry().is_some_and(has_one)
                        || documents.any(|document| has_one(&document)))
                        && loses_a_file(touched, id)
                })
        }))
    }

    fn is_hidden_in_tests(&self, _: Kind) -> bool {
        true
    }
}

fn id(path: String) -> UnitId {
    UnitId {
        path,
        kind: Kind::Skill,
    }
}

/// The nearest skill whose directory holds `path`.
pub(super) fn package_of(files: &dyn Files, path: &str) -> Option<UnitId> {
    paths::ancestors(path).find_map(|dir| entry_in(files, dir))
}

/// The skill whose directory is `dir`.
fn entry_in(files: &dyn Files, dir: &str) -> Option<UnitId> {
    let entries = files.list(dir);
    let entry = entry_in_any_case(&entries, 0)?;
    let path = paths::join(dir, &entry.name);
    let is_alias = entry.kind == EntryKind::Link
        && files
            .resolve(&path)
            .is_ok_and(|real| paths::name(&real.path) == ENTRY_FILE);
    (!is_alias && (&*entry.name == ENTRY_FILE || is_meant_as_entry(files, &path))).then(|| id(path))
}

/// Narrows sorted `entries`, which match up to byte `at`, a letter at a time, since this is asked of a directory
/// of thousands once for each of them. The right spelling wins over any other.
fn entry_in_any_case(entries: &[Entry], at: usize) -> Option<&Entry> {
    let Some(&right) = ENTRY_FILE.as_bytes().get(at) else {
        return entries.first().filter(|entry| {
            entry.name.len() == at && matches!(entry.kind, EntryKind::File | EntryKind::Link)
        });
    };
    let other = if right.is_ascii_uppercase() {
        right.to_ascii_lowercase()
    } else {
        right.to_ascii_uppercase()
    };
    [right, other].iter().find_map(|letter| {
        let from = entries.partition_point(|entry| entry.name.as_bytes().get(at) < Some(letter));
        let to = entries.partition_point(|entry| entry.name.as_bytes().get(at) <= Some(letter));
        (from < to).then(|| entry_in_any_case(&entries[from..to], at + 1))?
    })
}

/// Tells a miscased `SKILL.md` from a page of documentation that happens to be called `skill.md`.
fn is_meant_as_entry(files: &dyn Files, path: &str) -> bool {
    let dir = paths::parent(path);
    if !dir.is_empty() && placement::readers_of_directory(files, paths::parent(dir)).is_some() {
        return true;
    }
    let Ok(source) = files.text(path) else {
        return false;
    };
    let frontmatter = Frontmatter::parse(&source);
    let name = frontmatter.get("name").and_then(|name| name.as_str());
    frontmatter.get("description").is_some()
        && name.is_some_and(|name| dir.is_empty() || name == paths::name(dir))
}

/// Whether a link stands where a host expects a skill, and leads nowhere that can be read.
fn is_lost_package(files: &dyn Files, link: &str) -> bool {
    [link, paths::parent(link)]
        .iter()
        .any(|dir| placement::readers_of_directory(files, dir).is_some())
        && files
            .resolve(link)
            .is_err_and(|error| error != ReadError::InSubmodule)
}

/// The package's text files but for its entry, and for what belongs to skills inside it.
fn text_files(files: &dyn Files, id: &UnitId) -> Vec<String> {
    if !paths::name(&id.path).eq_ignore_ascii_case(ENTRY_FILE) {
        return Vec::new();
    }
    let dir = paths::parent(&id.path);
    let is_own = |below: &str| {
        entry_in(files, below).is_none()
            && !(dir.is_empty() && FOREIGN.contains(&paths::name(below)))
    };
    let is_text = |path: &str| {
        paths::extension(path).is_none()
            || paths::name(path).starts_with(".env.")
            || is_one_of(path, &TEXT_EXTENSIONS)
            || is_one_of(path, &DATA_EXTENSIONS)
    };
    let found = files.walk(dir, &is_own).into_iter();
    found
        .filter(|(path, kind)| *kind != EntryKind::Submodule && *path != id.path && is_text(path))
        .map(|(path, _)| path)
        .collect()
}

fn is_one_of(path: &str, extensions: &[&str]) -> bool {
    paths::extension(path).is_some_and(|found| {
        extensions
            .iter()
            .any(|known| found.eq_ignore_ascii_case(known))
    })
}

fn read_bundled(files: &dyn Files, path: &str, unit: &mut Unit) {
    let has_extension = paths::extension(path).is_some();
    match files.text(path) {
        // A link to a directory, or to a file that is already here, adds no text.
        Err(ReadError::NotAFile | ReadError::InSubmodule) => {}
        Ok(source) if source.path != path && paths::within(&unit.root, &source.path) => {}
        Ok(source) if !has_extension && is_program(&source) => {}
        Err(error @ ReadError::TooLarge { .. }) if !is_one_of(path, &TEXT_EXTENSIONS) => {
            unit.gaps.push(
                Gap::lasting(
                    "unread-file",
                    format!("{} was not read: {error}", code(path)),
                )
                .at(path),
            );
        }
        read => drop(unit.keep(path, read)),
    }
}

fn is_program(source: &Arc<Source>) -> bool {
    !source.text.starts_with("#!") && source.text.bytes().take(512).any(|byte| byte == 0)
}

/// A search for the last segment of each path that is gone, as prose or a link would write it.
fn names_of(touched: &Touched<'_>) -> Option<AhoCorasick> {
    const IN_LINKS: &AsciiSet = &CONTROLS.add(b' ').add(b'(').add(b')');
    let spellings = |name: &str| {
        [
            name.to_owned(),
            name.replace(' ', "%20"),
            utf8_percent_encode(name, IN_LINKS).to_string(),
        ]
    };
    // What went with its directory is found by the name of that directory.
    let telling = touched
        .gone
        .iter()
        .filter(|path| !touched.gone.contains(paths::parent(path)));
    let names: std::collections::BTreeSet<_> = telling
        .flat_map(|path| spellings(paths::name(path)))
        .collect();
    AhoCorasick::new(&names).ok().filter(|_| !names.is_empty())
}

fn has_touched_source(touched: &Touched<'_>, unit: &Untouched<'_>) -> bool {
    let Untouched { id, head, .. } = *unit;
    let may_be_pinned = unit
        .entry()
        .is_some_and(|entry| drift::may_be_pinned(head, paths::parent(&id.path), entry));
    let pinning = may_be_pinned.then(|| Pinning::of(head, Skills.load(head, id).skill()?));
    pinning
        .flatten()
        .is_some_and(|pinning| pinning.is_touched_by(touched.change, touched.is_home))
}

/// Whether one of `names` stands in `text` as more than a piece of a longer name.
fn has_whole_name(names: &AhoCorasick, text: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || c == '-';
    names.find_overlapping_iter(text).any(|found| {
        !text[..found.start()].ends_with(continues) && !text[found.end()..].starts_with(continues)
    })
}

fn loses_a_file(touched: &Touched<'_>, id: &UnitId) -> bool {
    let unit = Skills.load(touched.change.head(), id);
    let Some(skill) = unit.skill() else {
        return false;
    };
    skill.documents().any(|document| {
        let origins = Origins::of(skill, &document.path);
        let mentions = references::mentions_in(skill, document, Depth::Words);
        mentions
            .iter()
            .any(|mention| references::lost(touched.change, skill, &origins, mention).is_some())
    })
}
