//! The places where a shell script that a plugin's command runs leaves the plugin, with nothing to fall back on.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::commands::PLUGIN_ROOT;
use crate::model::unit::Unit;
use crate::syntax::script::Language;
use crate::syntax::shell::{self, FileRole, Surroundings};
use crate::syntax::{Source, Span};
use crate::text::paths;

/// For each script, since each costs a search of its text.
const MOST_EXITS: usize = 16;

pub(super) struct Exit<'a> {
    pub(super) script: &'a Arc<Source>,
    pub(super) span: Span,
    /// The file that it starts or sources.
    pub(super) target: String,
}

pub(super) fn exits<'a>(unit: &'a Unit, root: &str) -> Vec<Exit<'a>> {
    let (inside, outside): (Vec<_>, Vec<_>) = unit
        .scripts
        .iter()
        .partition(|it| paths::within(root, &it.place.seen));
    let outside: FxHashSet<_> = outside.iter().map(|it| it.place.seen.as_str()).collect();
    // A link's neighbours are those of its target here, and those of the link once it is a copy.
    let scripts = inside.into_iter().filter(|it| {
        !outside.is_empty()
            && !it.place.is_linked()
            && Language::of(&it.source) == Some(Language::Bash)
    });
    let mut exits = Vec::new();
    for script in scripts.map(|it| &it.source) {
        let surroundings = Surroundings {
            directory: None,
            variables: &[(PLUGIN_ROOT, root)],
            script: Some(&script.path),
        };
        let needed = shell::named_files(&script.text, &surroundings)
            .into_iter()
            .filter(|it| it.role != FileRole::Argument && !it.is_optional)
            .filter(|it| outside.contains(it.path.as_str()));
        for file in needed.take(MOST_EXITS) {
            exits.extend(sure_place(script, &file.written).map(|span| Exit {
                script,
                span,
                target: file.path,
            }));
        }
    }
    exits
}

/// Where a command has `written`, unless the script has another way for when that is missing.
fn sure_place(script: &Source, written: &str) -> Option<Span> {
    // The first steps of the path may be in a variable.
    let tail = written.rsplit("../").next()?;
    let mut lines = script.lines().map(|(_, line)| line.trim());
    let line = lines.find(|line| !line.starts_with('#') && line.contains(tail))?;
    let (before, after) = line.split_once(tail)?;
    let fallback = after.split_once("||").map(|(_, it)| it.trim_start());
    let has_a_fallback = before.contains("||")
        || fallback.is_some_and(|it| !it.starts_with("exit") || it.starts_with("exit 0"));

    let word = before.rsplit([' ', '\t']).next()?;
    let variable = word.trim_start_matches(['"', '$', '{']);
    let variable = variable.split(['}', '"', '/']).next()?;
    let may_vary = word.contains('=')
        || word.contains('$')
            && !variable.is_empty()
            && script.text.matches(&format!("{variable}=")).count() > 1;
    (!has_a_fallback && !may_vary).then(|| Span::of(line, &script.text))
}
