use std::collections::BTreeMap;

use crate::checks::release::shelves::{entry_file, names_in};
use crate::checks::release::{bots, habit};
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::model::files::Files;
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
            change.removes_anything()
                && publishing
                    .shelves
                    .iter()
                    .any(|it| change.touches(&paths::join(it, name)))
        };
        if !head.exists(&entry) || habit::is_draft(name) || base.exists(&entry) && !loses_a_link() {
            continue;
        }
        let shelves = linking.entry(folder).or_insert_with(|| {
            let names = names_in(base, folder);
            let all = publishing.shelves.iter().map(String::as_str);
            // A folder that the change empties is given up, and has not fallen behind.
            let is_kept = |shelf: &str| {
                names
                    .iter()
                    .any(|name| is_linked(head, shelf, folder, name))
            };
            Vec::from_iter(
                all.filter(|shelf| links_all(base, shelf, folder, &names) && is_kept(shelf)),
            )
        });
        let is_lacking = |shelf: &&&str| {
            !head.exists(&entry_file(shelf, name)) && !bots::keep_up(base, shelf, &["skill"])
        };
        let lacking: Vec<_> = shelves.iter().filter(is_lacking).copied().collect();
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

fn links_all(base: &dyn Files, shelf: &str, folder: &str, names: &[String]) -> bool {
    let mut names = names
        .iter()
        .filter(|name| !habit::is_draft(name))
        .peekable();
    shelf != folder
        && names.peek().is_some()
        && names.all(|name| is_linked(base, shelf, folder, name))
}

fn is_linked(files: &dyn Files, shelf: &str, folder: &str, name: &str) -> bool {
    files
        .file_at(&entry_file(shelf, name))
        .is_ok_and(|real| real == entry_file(folder, name))
}
