//! What a command runs without naming it as its script: the tasks of a `package.json`, and the files that inline code
//! or a dispatcher loads.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::imports;
use crate::model::files::Files;
use crate::model::grant::Command;
use crate::syntax::{Node, Source, Span, json};
use crate::text::paths;
use crate::text::phrase::lists;

pub(super) const MANIFEST: &str = "package.json";

/// How many tasks one command is followed through.
const MOST_TASKS: usize = 32;

#[derive(Default)]
pub(super) struct Indirect {
    pub(super) tasks: Vec<Task>,
    /// The real paths of the scripts.
    pub(super) scripts: Vec<String>,
}

pub(super) struct Task {
    pub(super) manifest: Arc<Source>,
    pub(super) line: String,
    pub(super) span: Span,
}

/// A `package.json`, read once for all commands.
pub(super) struct Manifest(pub(super) Option<(Arc<Source>, Node)>);

pub(super) fn manifest(files: &dyn Files, dir: &str) -> Arc<Manifest> {
    files.memo().of(dir, || {
        let source = files.text(&paths::join(dir, MANIFEST)).ok();
        Manifest(source.and_then(|it| Some((Arc::clone(&it), json::parse(&it).ok()?))))
    })
}

impl Indirect {
    pub(super) fn of(files: &dyn Files, command: &Command) -> Self {
        let mut found = Self::default();
        let Some(environment) = command.environments.first() else {
            return found;
        };
        let plugin = environment
            .variables
            .iter()
            .find(|(name, _)| name.contains("PLUGIN_ROOT"));
        let plugin = plugin.map(|(_, dir)| dir);
        // Inline code and a plugin's dispatcher find their root by themselves, and are given the rest of a path.
        let has_inline_code = [" -e ", " -c ", " --eval "]
            .iter()
            .any(|it| command.line.contains(it));
        let root = match plugin {
            Some(_) if has_inline_code || command.line.contains("PLUGIN_ROOT") => plugin,
            _ => environment.directory.as_ref().filter(|_| has_inline_code),
        };
        if let Some(dir) = root {
            found.scripts.extend(scripts_in(files, dir, &command.line));
        }
        if starts_tasks(&command.line) {
            let named = command.files.iter().map(|file| &file.path);
            let plugin = plugin.filter(|_| command.line.contains("PLUGIN_ROOT"));
            let mut dirs = named.chain(plugin).chain(&environment.directory);
            if let Some(dir) = dirs.find(|dir| files.exists(&paths::join(dir, MANIFEST))) {
                found.add_tasks(files, dir, &command.line);
            }
        }
        found
    }

    fn add_tasks(&mut self, files: &dyn Files, dir: &str, line: &str) {
        let manifest = manifest(files, dir);
        let Some((source, tree)) = &manifest.0 else {
            return;
        };
        let tasks = tree.get("scripts").map(Node::index).unwrap_or_default();
        let mut seen = FxHashSet::default();
        let mut ahead = vec![line];
        while let Some(line) = ahead.pop() {
            let names = words(line).skip_while(|word| !is_task_runner(word));
            for name in
                names.flat_map(|it| [format!("pre{it}"), it.to_owned(), format!("post{it}")])
            {
                if let Some(task) = tasks.get(&*name).map(|field| &field.value)
                    && let Some(line) = task.as_str()
                    && seen.len() < MOST_TASKS
                    && seen.insert(name)
                {
                    ahead.push(line);
                    self.scripts.extend(scripts_in(files, dir, line));
                    self.tasks.push(Task {
                        manifest: Arc::clone(source),
                        line: line.to_owned(),
                        span: task.span,
                    });
                }
            }
        }
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && !"_-./:".contains(c))
}

fn is_task_runner(word: &str) -> bool {
    lists("npm pnpm yarn bun", word)
}

fn starts_tasks(line: &str) -> bool {
    words(line).any(is_task_runner)
}

fn scripts_in<'a>(
    files: &'a dyn Files,
    dir: &'a str,
    line: &'a str,
) -> impl Iterator<Item = String> + 'a {
    words(line).filter_map(move |word| imports::script_at(files, dir, word.trim_start_matches('/')))
}
