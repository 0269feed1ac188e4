use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::checks::release::shelves::{Shelves, entry_file, names_in};
use crate::checks::release::{bots, habit};
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::model::change::Changes;
use crate::model::finding::Level;
use crate::text::paths;
use crate::text::phrase::{code, list, shell_word};

pub(super) const RULE: Rule = Rule::new(
    "release/unlinked-skill",
    Level::Warning,
    include_str!("unlinked_skill.md"),
    Check::Run(check),
);

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let Some(change) = run.change else { return };
    let (base, head) = (change.base(), change.head());
    let publishing = &run.facts.publishing;
    let mut linking = BTreeMap::new();
    for dir in &publishing.skills {
        let (folder, name) = (paths::parent(dir), paths::name(dir));
        let entry = entry_file(folder, name);
        let loses_a_link = || {
            publishing
                .shelves
                .holding(name, folder)
                .any(|it| change.touches(&paths::join(it, name)))
        };
        if !head.exists(&entry) || habit::is_draft(name) || base.exists(&entry) && !loses_a_link() {
            continue;
        }
        let shelves = linking
            .entry(folder)
            .or_insert_with(|| linking_all(change, &publishing.shelves, folder));
        let is_lacking = |shelf: &&Linking<'_>| {
            !shelf.targets.contains(&entry)
                && !head.exists(&entry_file(shelf.path, name))
                && !bots::keep_up(base, shelf.path, &["skill"])
        };
        let mut lacking: Vec<_> = shelves
            .iter()
            .filter(is_lacking)
            .map(|it| it.path)
            .collect();
        lacking.retain(|_| !habit::is_internal(head, dir));
        let Some(first) = lacking.first() else {
            continue;
        };
        let message = format!(
            "{} has no link in {}, which had one to every skill of {}, so a host that looks there does not find it.",
            code(name),
            list(lacking.iter().map(|it| code(it))),
            code(folder)
        );
        let target = paths::relative(first, dir);
        let command = format!(
            "ln -s -- {} {}",
            shell_word(&target),
            shell_word(&paths::join(first, name))
        );
        report
            .location(super::top_of(head, &entry), message)
            .subject(dir)
            .help(format!("Add the link, as with {}.", code(&command)))
            .data("folders", lacking);
    }
}

/// A folder of links.
struct Linking<'a> {
    path: &'a str,
    /// The entry files that it leads to in the head, under any name.
    targets: FxHashSet<String>,
}

/// The folders that had a link to every skill of `folder`, and that the change does not give up.
fn linking_all<'a>(
    change: &dyn Changes,
    shelves: &'a Shelves,
    folder: &'a str,
) -> Vec<Linking<'a>> {
    let (base, head) = (change.base(), change.head());
    let names = &names_in(base, folder).0;
    let mut found = Vec::new();
    for path in names
        .iter()
        .take(1)
        .flat_map(|name| shelves.holding(name, folder))
    {
        let is_linked = |name: &String| {
            base.file_at(&entry_file(path, name))
                .is_ok_and(|real| real == entry_file(folder, name))
        };
        // One link in a plugin borrows a skill, and shows no habit.
        let is_a_habit = names.len() > 1 || path.starts_with('.');
        if is_a_habit && names.iter().all(is_linked) {
            let entries = head.list(path);
            let targets: FxHashSet<_> = entries
                .iter()
                .filter_map(|it| head.file_at(&entry_file(path, &it.name)).ok())
                .collect();
            if targets.iter().any(|it| paths::within(folder, it)) {
                found.push(Linking { path, targets });
            }
        }
    }
    found
}
