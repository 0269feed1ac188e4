//! Following a unit's unattended commands into the files that they run or read.
//!
//! A shell script is read for the files that it runs in turn. Each file is read once for a unit.

use std::collections::VecDeque;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::commands::named_files;
use super::skill::is_markdown;
use super::text_file::{self, Content};
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::model::grant::{Command, Grants, Hook, ReachedFile, Trigger};
use crate::model::loadout::Place;
use crate::model::unit::Unit;
use crate::syntax::script::Language;
use crate::syntax::shell::{FileRole, NamedFile};
use crate::syntax::{ReadError, Source};
use crate::text::paths;

/// What some commands lead to.
#[derive(Default)]
pub(crate) struct Reached {
    pub(crate) scripts: Vec<ReachedFile>,
    /// Those of their texts that were not known.
    sources: Vec<Arc<Source>>,
    binaries: Vec<String>,
    /// With those at which nothing is.
    paths: Vec<String>,
    gaps: Vec<Gap>,
}

/// Adds what the unit's commands reach to its scripts, and to the sources that the text rules read.
pub(in crate::hosts) fn attach(files: &dyn Files, unit: &mut Unit) {
    // A file counts for the first command that reaches it, and it matters most whether that is a guard.
    let hooks = unit.grants().flat_map(Grants::live_hooks);
    let guards = hooks
        .filter(|hook| hook.guard.is_some())
        .filter_map(Hook::command);
    let reached = follow(files, guards.chain(unit.commands()), &unit.sources);
    if reached.paths.is_empty() {
        return;
    }
    unit.named_paths.extend(reached.paths);
    let places = reached.scripts.iter().map(|script| &script.place);
    unit.places
        .extend(places.filter(|place| place.is_linked()).cloned());
    unit.scripts = reached.scripts;
    unit.sources.extend(reached.sources);
    unit.binaries.extend(reached.binaries);
    unit.gaps.extend(reached.gaps);
}

/// A file that is among `known` is not held a second time.
pub(crate) fn follow<'a>(
    files: &dyn Files,
    commands: impl Iterator<Item = &'a Command>,
    known: &[Arc<Source>],
) -> Reached {
    let mut waiting: VecDeque<(NamedFile, &Command)> = VecDeque::new();
    for command in commands {
        waiting.extend(command.files.iter().map(|file| (file.clone(), command)));
    }
    if waiting.is_empty() {
        return Reached::default();
    }

    let mut known: FxHashMap<String, Arc<Source>> = known
        .iter()
        .map(|source| (source.path.clone(), Arc::clone(source)))
        .collect();
    let mut visited = FxHashSet::default();
    let (mut scripts, mut sources, mut gaps) = (Vec::new(), Vec::new(), Vec::new());
    let mut binaries = Vec::new();
    let mut named_by_commands = waiting.len();
    while let Some((mut file, command)) = waiting.pop_front() {
        let is_inner = named_by_commands == 0;
        named_by_commands = named_by_commands.saturating_sub(1);
        if file.role == FileRole::Script
            && let Some(module) = as_module(files, &file.path)
        {
            file.path = module;
        }
        let is_code = file.role != FileRole::Argument;
        if !visited.insert((file.path.clone(), is_code)) {
            continue;
        }
        let source = match text_file::read(files, &file.path, is_code) {
            Ok(Content::Text(source)) => source,
            Ok(Content::Binary) if is_code => {
                gaps.push(text_file::gap(
                    &file.path,
                    "it runs without a prompt, but is a binary file",
                ));
                binaries.push(file.path);
                continue;
            }
            Err(error @ (ReadError::TooLarge { .. } | ReadError::Io(_))) => {
                gaps.push(text_file::gap(&file.path, &error.to_string()));
                binaries.extend(is_code.then_some(file.path));
                continue;
            }
            Err(error @ (ReadError::Outside | ReadError::InSubmodule)) if is_code => {
                gaps.push(text_file::gap(&file.path, &error.to_string()));
                continue;
            }
            _ => continue,
        };
        let source = known.entry(source.path.clone()).or_insert_with(|| {
            sources.push(Arc::clone(&source));
            source
        });
        if is_code && is_shell(source) {
            let inner = named_files(files, &source.text, &command.environments, Some(&file.path));
            let run = inner
                .into_iter()
                .filter(|inner| inner.role != FileRole::Argument);
            waiting.extend(run.map(|inner| (inner, command)));
        }
        scripts.push(ReachedFile {
            is_run: is_code || may_steer(&command.trigger, source),
            is_code,
            interpreter: file.interpreter,
            place: Place {
                seen: file.path,
                real: source.path.clone(),
            },
            source: Arc::clone(source),
            trigger: command.trigger.clone(),
            started_at: command.span,
            inner_role: (is_inner && !file.is_optional).then_some(file.role),
        });
    }

    Reached {
        scripts,
        sources,
        binaries,
        paths: visited.into_iter().map(|(path, _)| path).collect(),
        gaps,
    }
}

/// The file that an interpreter runs when `path` lacks its extension, or is a package's directory.
fn as_module(files: &dyn Files, path: &str) -> Option<String> {
    if files.file_at(path).is_ok() {
        return None;
    }
    let endings = [".js", ".ts", "/index.js", "/index.ts", "/__main__.py"];
    endings
        .iter()
        .map(|ending| format!("{path}{ending}"))
        .find(|module| files.file_at(module).is_ok())
}

/// A script in no other language is a shell's, whatever it is called.
fn is_shell(source: &Source) -> bool {
    match Language::of(source) {
        Some(language) => language == Language::Bash,
        None if source.text.starts_with("#!") => {
            source.lines().take(1).any(|(_, line)| line.contains("sh"))
        }
        None => !matches!(
            paths::extension(&source.path),
            Some("ps1" | "rb" | "pl" | "php" | "lua")
        ),
    }
}

/// Whether a file that is only an argument may still decide what runs: code that an unknown program is
/// given, or the configuration of a hook. An expansion's and a server's other arguments are data.
fn may_steer(trigger: &Trigger, source: &Source) -> bool {
    let takes_data = matches!(
        trigger,
        Trigger::Expansion | Trigger::McpServer(_) | Trigger::LanguageServer(_)
    );
    Language::of(source).is_some() || !(takes_data || is_markdown(&source.path))
}
