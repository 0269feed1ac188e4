//! Which directories are skills.

use super::skill::ENTRY_FILE;
use crate::hosts::loadout;
use crate::model::files::{Entry, EntryKind, Files};
use crate::syntax::frontmatter::Frontmatter;
use crate::text::paths;

/// Where a skill keeps what it copies or shows.
const SAMPLE_FOLDERS: [&str; 4] = ["assets", "examples", "references", "templates"];

/// Folders of what a repository shows, as opposed to what it offers for installing.
const EXHIBIT_FOLDERS: [&str; 13] = [
    "demo",
    "demos",
    "doc",
    "docs",
    "evals",
    "example",
    "examples",
    "sample",
    "samples",
    "snippets",
    "template",
    "templates",
    "tutorials",
];

/// Whether `dir` lies among documentation or demonstrations. A plugin may well be called `docs`.
pub(crate) fn is_among_exhibits(files: &dyn Files, dir: &str) -> bool {
    paths::upwards(dir)
        .any(|it| EXHIBIT_FOLDERS.contains(&paths::name(it)) && !loadout::is_plugin(files, it))
}

/// The entry file of the nearest skill whose directory holds `path`.
pub(crate) fn holding(files: &dyn Files, path: &str) -> Option<String> {
    paths::ancestors(path).find_map(|dir| entry_in(files, dir))
}

/// Whether a skill holds `path`, other than one at the top, which holds the whole repository.
pub(crate) fn is_inside_one(files: &dyn Files, path: &str) -> bool {
    holding(files, path).is_some_and(|entry| entry.contains('/'))
}

/// Whether the directory `dir` is a sample folder of some skill, or lies in one.
pub(crate) fn is_sample(files: &dyn Files, dir: &str) -> bool {
    let mut folders = paths::upwards(dir);
    folders.any(|folder| {
        SAMPLE_FOLDERS.contains(&paths::name(folder)) && holding(files, folder).is_some()
    })
}

/// The entry file of the skill whose directory is `dir`.
pub(crate) fn entry_in(files: &dyn Files, dir: &str) -> Option<String> {
    let entries = files.skim(dir);
    let entry = entry_in_any_case(&entries, 0)?;
    let path = paths::join(dir, &entry.name);
    (entry.name == ENTRY_FILE || is_meant_as_entry(files, &path)).then_some(path)
}

/// Narrows sorted `entries`, which match up to byte `at`, a letter at a time, since this is asked of a directory
/// of thousands once for each of them. The right spelling wins over any other.
fn entry_in_any_case(entries: &[Entry], at: usize) -> Option<&Entry> {
    let Some(&right) = ENTRY_FILE.as_bytes().get(at) else {
        let is_file = |entry: &&Entry| matches!(entry.kind, EntryKind::File | EntryKind::Link);
        return entries
            .first()
            .filter(|entry| entry.name.len() == at)
            .filter(is_file);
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
    if !dir.is_empty() && is_skills_directory(files, paths::parent(dir)) {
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

/// Whether `dir` is the `skills` of the repository, of a host's directory or of a plugin.
fn is_skills_directory(files: &dyn Files, dir: &str) -> bool {
    let holder = paths::parent(dir);
    matches!(paths::name(dir), "skills" | "skill")
        && (holder.is_empty()
            || paths::name(holder).starts_with('.')
            || loadout::is_plugin(files, holder))
}

/// The file that stands for the skill whose entry file is at `entry`. That is `entry`, unless its directory
/// holds only links into another skill's. Such a mirror is that other skill.
pub(in crate::hosts) fn original(files: &dyn Files, entry: String) -> String {
    if files.kind(&entry) != Some(EntryKind::Link) {
        return entry;
    }
    let Ok(real) = files.file_at(&entry) else {
        return entry;
    };
    let (dir, real_dir) = (paths::parent(&entry), paths::parent(&real));
    let leads_to_its_twin = |link: &Entry| {
        let twin = files.resolve(&paths::join(real_dir, &link.name));
        link.kind == EntryKind::Link
            && twin.is_ok()
            && files.resolve(&paths::join(dir, &link.name)) == twin
    };
    // A file that merely stores the text lies in a directory whose name means nothing.
    let is_a_skill_itself = real_dir.is_empty()
        || paths::name(real_dir) == paths::name(dir)
        || is_skills_directory(files, paths::parent(real_dir));
    let is_mirror = paths::name(&real) == ENTRY_FILE
        && is_a_skill_itself
        && files.list(dir).iter().all(leads_to_its_twin);
    if is_mirror { real } else { entry }
}
