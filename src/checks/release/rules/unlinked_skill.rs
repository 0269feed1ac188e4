use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use crate::checks::release::shelves::{Shelves, entry_file, names_in};
use crate::checks::release::{bots, habit};
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::change::Changes;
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
            publishing
                .shelves
                .holding(name, folder)
                .any(|it| change.touches(&paths::join(it, name)))
        };
        let plugin = paths::name(paths::parent(folder));
        let is_a_draft =
            habit::is_draft(name) || !plugin.starts_with('.') && habit::is_draft(plugin);
        if !head.exists(&entry) || is_a_draft || base.exists(&entry) && !loses_a_link() {
            continue;
        }
        let model = Model::of(base, folder);
        let shelves = linking
            .entry(model)
            .or_insert_with(|| linking_all(change, &publishing.shelves, model));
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
            "{} has no link in {}, which had a link to every skill of {}, so a host that looks there does not find it.",
            code(name),
            list(lacking.iter().map(|it| code(it))),
            code(model.path())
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

/// The skills of the base that show where a new one is linked.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Model<'a> {
    /// Those in its own folder.
    Folder(&'a str),
    /// Those of the other plugins in this directory, for the first skill of a plugin.
    Plugins(&'a str),
}

impl<'a> Model<'a> {
    fn of(base: &dyn Files, folder: &'a str) -> Self {
        let plugins = paths::parent(paths::parent(folder));
        let is_in_a_plugin = paths::name(folder) == "skills" && !plugins.is_empty();
        match is_in_a_plugin && names_in(base, folder).0.is_empty() {
            true => Self::Plugins(plugins),
            false => Self::Folder(folder),
        }
    }

    fn path(self) -> &'a str {
        let (Self::Folder(path) | Self::Plugins(path)) = self;
        path
    }

    /// Their directories.
    fn skills(self, base: &dyn Files) -> Vec<String> {
        let folders = match self {
            Self::Folder(folder) => vec![folder.to_owned()],
            Self::Plugins(dir) => base
                .list(dir)
                .iter()
                .map(|it| format!("{dir}/{}/skills", it.name))
                .collect(),
        };
        let mut skills = Vec::new();
        for folder in &folders {
            let names = names_in(base, folder);
            skills.extend(names.0.iter().map(|name| paths::join(folder, name)));
        }
        skills
    }
}

/// The folders that had a link to every skill of `model`, and that the change does not give up.
fn linking_all<'a>(
    change: &dyn Changes,
    shelves: &'a Shelves,
    model: Model<'a>,
) -> Vec<Linking<'a>> {
    let (base, head) = (change.base(), change.head());
    let skills = model.skills(base);
    let Some(first) = skills.first() else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for path in shelves.holding(paths::name(first), model.path()) {
        let is_linked = |dir: &String| {
            base.file_at(&entry_file(path, paths::name(dir)))
                .is_ok_and(|real| real == paths::join(dir, ENTRY_FILE))
                && paths::parent(dir) != path
        };
        // One link in a plugin borrows a skill, and one plugin's links say nothing of the next plugin's.
        let is_a_habit = match model {
            Model::Folder(_) => skills.len() > 1 || path.starts_with('.'),
            Model::Plugins(_) => skills
                .iter()
                .any(|it| paths::parent(it) != paths::parent(first)),
        };
        if is_a_habit && skills.iter().all(is_linked) {
            let entries = head.list(path);
            let targets: FxHashSet<_> = entries
                .iter()
                .filter_map(|it| head.file_at(&entry_file(path, &it.name)).ok())
                .collect();
            if targets.iter().any(|it| paths::within(model.path(), it)) {
                found.push(Linking { path, targets });
            }
        }
    }
    found
}
