use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::checks::content::Mask;
use crate::checks::release::shelves::{entry_file, is_frozen, names_in};
use crate::checks::release::{bots, habit};
use crate::checks::{Check, Fix, ForeignEdit, Reporter, Rule, RunContext};
use crate::hosts::common::published;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files};
use crate::model::finding::Level;
use crate::model::unit::Location;
use crate::syntax::{Source, Span, limits};
use crate::text::paths;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "release/diverged-copy",
    Level::Warning,
    include_str!("diverged_copy.md"),
    Check::Run(check),
);

/// This many pairs of two folders may differ for reasons of their own, whatever their share.
const EXCEPTIONS: usize = 2;

/// How the skills of one name in two folders compared in the base.
struct Mirroring {
    /// Whether they were kept alike.
    is_kept_up: bool,
    /// Whether the second folder also had every skill of the first.
    is_complete: bool,
}

/// What the change does to a skill.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Added,
    Edited,
    Deleted,
}

/// A copy that has fallen behind, with the paths in it that now differ.
struct Behind<'a> {
    dir: String,
    files: Vec<&'a str>,
}

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let Some(change) = run.change else { return };
    let (base, head) = (change.base(), change.head());
    let publishing = &run.facts.publishing;
    let mut habits = BTreeMap::new();
    // Each copy is named once, however many others have moved on without it.
    let mut told = FxHashSet::default();
    for dir in publishing
        .skills
        .iter()
        .filter(|dir| !is_frozen(paths::parent(dir)))
    {
        let (folder, name) = (paths::parent(dir), paths::name(dir));
        let entry = entry_file(folder, name);
        let fate = match (base.kind(&entry), head.kind(&entry)) {
            _ if told.contains(dir) => continue,
            (Some(_), Some(EntryKind::File)) => Fate::Edited,
            (None, Some(EntryKind::File)) if !habit::is_draft(name) => Fate::Added,
            // To give up a whole folder, or to link to the copy, is to end the mirroring.
            (Some(EntryKind::File), None)
                if !head.exists(dir) && head.exists(folder) && change.moved_to(dir).is_none() =>
            {
                Fate::Deleted
            }
            _ => continue,
        };
        // A folder that has every skill of this one has the first.
        let names = (fate == Fate::Added).then(|| names_in(base, folder));
        let known = names
            .as_ref()
            .and_then(|it| it.0.first())
            .map_or(name, String::as_str);
        let mut behind = Vec::new();
        for shelf in publishing.shelves.holding(known, folder) {
            let copy = paths::join(shelf, name);
            if told.contains(&copy) {
                continue;
            }
            let files = if fate == Fate::Edited {
                differing(change, dir, &copy)
            } else {
                Vec::new()
            };
            let is_behind = match fate {
                Fate::Edited => !files.is_empty(),
                Fate::Added => !head.exists(&copy) && !base.exists(&copy) && head.exists(shelf),
                Fate::Deleted => head.exists(&entry_file(shelf, name)),
            };
            let mut is_mirrored = || {
                let habit = habits
                    .entry((folder, shelf))
                    .or_insert_with(|| mirroring(base, folder, shelf));
                habit.is_kept_up
                    && (habit.is_complete || fate == Fate::Edited)
                    && (fate != Fate::Deleted
                        || names_in(base, shelf).0.len() == names_in(base, folder).0.len())
            };
            if is_behind && is_mirrored() && !bots::keep_up(base, shelf, &["skill"]) {
                told.insert(copy.clone());
                behind.push(Behind { dir: copy, files });
            }
        }
        if !behind.is_empty() {
            tell(change, dir, fate, behind, report);
        }
    }
}

fn tell(
    change: &dyn Changes,
    dir: &str,
    fate: Fate,
    behind: Vec<Behind<'_>>,
    report: &mut Reporter,
) {
    let (head, entry) = (change.head(), paths::join(dir, ENTRY_FILE));
    let copies = short_list(behind.iter().map(|it| code(&it.dir)), 3);
    let mut files: Vec<_> = behind.iter().flat_map(|it| &it.files).copied().collect();
    files.sort_by_key(|path| (*path != ENTRY_FILE, *path));
    files.dedup();
    let (location, message) = match fate {
        Fate::Added => (
            super::top_of(head, &entry),
            format!(
                "There is no copy of {} at {copies}, though every other skill of {} has one there.",
                code(paths::name(dir)),
                code(paths::parent(dir))
            ),
        ),
        Fate::Deleted => (
            super::top_of(head, &paths::join(&behind[0].dir, ENTRY_FILE)),
            format!(
                "This change deletes {} and leaves {copies}. Their folders had the same skills before.",
                code(dir)
            ),
        ),
        Fate::Edited => (
            first_edit(change, &paths::join(dir, files[0]), &entry),
            format!(
                "After this change {} differs from {copies} in {}. They were alike before.",
                code(dir),
                short_list(files.iter().map(|it| code(it)), 3)
            ),
        ),
    };
    // Two plugins that had one skill may mean to go their own ways.
    let holder = |skill: &'_ str| paths::parent(paths::parent(skill)).to_owned();
    let name = |skill: &str| {
        published::manifests(head, &holder(skill))
            .iter()
            .find_map(|it| Some(it.tree.text("name")?.to_owned()))
    };
    let own = name(dir);
    let is_one_plugin = behind.iter().all(|it| {
        own.as_ref()
            .zip(name(&it.dir))
            .is_none_or(|(own, other)| *own == other)
    });
    let fix = fix(change, dir, &behind).filter(|_| fate == Fate::Edited);
    report
        .location(location, message)
        .subject(dir)
        .help("Make the same change in each copy, or run the script that does.")
        .fix(fix.map(|fix| fix.only_if(is_one_plugin)))
        .data(
            "copies",
            Vec::from_iter(behind.into_iter().map(|it| it.dir)),
        );
}

/// The changed files of `dir` that `copy` had alike, and now has otherwise. None, if `copy` was no copy or is gone.
fn differing<'a>(change: &'a dyn Changes, dir: &str, copy: &str) -> Vec<&'a str> {
    let (base, head) = (change.base(), change.head());
    let entry = paths::join(copy, ENTRY_FILE);
    let is_a_copy = [base, head]
        .iter()
        .all(|side| side.kind(&entry) == Some(EntryKind::File));
    if !is_a_copy || !are_alike(base, &paths::join(dir, ENTRY_FILE), &entry) {
        return Vec::new();
    }
    let had_the_same_files = || {
        base.stored_id(dir)
            .is_some_and(|id| Some(id) == base.stored_id(copy))
    };
    let changed = change.below(dir).iter().filter_map(|file| {
        let inside = paths::below(dir, &file.path)?;
        let twin = paths::join(copy, inside);
        let was_alike = match file.before {
            Some(_) => are_alike(base, &file.path, &twin),
            // That file is Codex's alone.
            None => had_the_same_files() && inside != "agents/openai.yaml",
        };
        let differs = was_alike && !are_alike(head, &file.path, &twin);
        (differs && !is_tailored(change, &file.path, &twin)).then_some(inside)
    });
    changed.collect()
}

/// Whether the two differ only in lines that are new in both, as when a build fills in each host's own words.
fn is_tailored(change: &dyn Changes, path: &str, twin: &str) -> bool {
    if change.file(twin).is_none() {
        return false;
    }
    let (Ok(one), Ok(other)) = (change.head().text(path), change.head().text(twin)) else {
        return false;
    };
    let old = change.base().text(path).ok();
    let old: FxHashSet<_> = old.iter().flat_map(|it| it.text.lines()).collect();
    let mut pairs = one.text.lines().zip(other.text.lines());
    one.text.lines().count() == other.text.lines().count()
        && pairs.all(|(a, b)| a == b || !old.contains(a) && !old.contains(b))
}

/// Whether both are missing or have one content. Files of a commit are compared without being read.
fn are_alike(files: &dyn Files, a: &str, b: &str) -> bool {
    match files.stored_id(a).zip(files.stored_id(b)) {
        Some((a, b)) => a == b,
        None => {
            files.raw(a, limits::LOCK_FILE_BYTES).ok() == files.raw(b, limits::LOCK_FILE_BYTES).ok()
        }
    }
}

fn mirroring(base: &dyn Files, folder: &str, shelf: &str) -> Mirroring {
    let has_a_copy = |name: &String| base.kind(&entry_file(shelf, name)) == Some(EntryKind::File);
    let names = names_in(base, folder);
    let shared = names.0.iter().filter(|name| has_a_copy(name));
    let alike: Vec<_> = shared
        .map(|name| are_alike(base, &entry_file(folder, name), &entry_file(shelf, name)))
        .collect();
    let is_a_habit = habit::holds(alike.iter().copied());
    Mirroring {
        is_kept_up: is_a_habit || alike.iter().filter(|it| !**it).count() <= EXCEPTIONS,
        is_complete: is_a_habit && alike.len() > 1 && alike.len() == names.0.len(),
    }
}

/// The first line that the change edits in `path`, where a review comment can stand.
fn first_edit(change: &dyn Changes, path: &str, entry: &str) -> Location {
    let (Ok(old), Ok(new)) = (change.base().text(path), change.head().text(path)) else {
        return super::top_of(
            change.head(),
            if change.head().exists(path) {
                path
            } else {
                entry
            },
        );
    };
    let line = new.line_at(edited_part(&old, &new).1.start);
    Location::Text(new, line)
}

/// What stands between the start and the end that two texts share, in each.
fn edited_part(old: &Source, new: &Source) -> (Span, Span) {
    let (old, new) = (old.text.as_str(), new.text.as_str());
    let shared = old.split_inclusive('\n').zip(new.split_inclusive('\n'));
    let start: usize = shared
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len())
        .sum();
    let shared = old[start..]
        .split_inclusive('\n')
        .rev()
        .zip(new[start..].split_inclusive('\n').rev());
    let end: usize = shared
        .take_while(|(a, b)| a == b)
        .map(|(a, _)| a.len())
        .sum();
    (
        Span::new(start, old.len() - end),
        Span::new(start, new.len() - end),
    )
}

/// `None` unless all that differs is text that the change edits in `dir` alone, and holds no secret.
fn fix(change: &dyn Changes, dir: &str, behind: &[Behind<'_>]) -> Option<Fix> {
    let mut fix = Fix::titled("Make the same edit in each copy");
    for copy in behind {
        for inside in &copy.files {
            let twin = paths::join(&copy.dir, inside);
            let (old, new) = (
                change.head().text(&twin).ok()?,
                change.head().text(&paths::join(dir, inside)).ok()?,
            );
            if change.file(&twin).is_some()
                || old.path != twin
                || new.text.contains('\0')
                || old.text == new.text
            {
                return None;
            }
            let (span, written) = edited_part(&old, &new);
            if Mask::knowing([&new]).is_needed(new.slice(written)) {
                return None;
            }
            fix = fix.and_in(ForeignEdit {
                source: Arc::clone(&old),
                span,
                text: new.slice(written).to_owned(),
            });
        }
    }
    Some(fix)
}
