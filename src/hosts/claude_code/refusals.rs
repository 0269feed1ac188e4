//! What makes Claude Code take nothing from one of its JSON files, or from a plugin.
//!
//! Only defects that are known to have that effect belong here. A file that is wrongly taken for dropped would
//! have its grants go unreported.

use super::json_files::{self, ConfigFiles, HOOKS_FILE, JsonFile, PLUGIN_FILE};
use super::schema::{Defect, Problem, Toll};
use super::sections;
use crate::hosts::Host::ClaudeCode;
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::model::loadout::Root;
use crate::model::unit::Kind;
use crate::syntax::Span;
use crate::text::paths;
use crate::text::phrase::code;

/// Why the host ignores all of a file that is valid JSON, and where.
pub(super) fn of_file(file: &JsonFile) -> Option<(String, Span)> {
    // Stored alerts rest on the grants of a file whose credentials have no `mode`, so that is only an error.
    let lacks_a_mode = |defect: &Defect| {
        matches!(defect.problem, Problem::Missing)
            && defect.key.starts_with("sandbox.credentials.")
            && defect.key.ends_with(".mode")
    };
    let mut defects = file.defects.iter().filter(|defect| !lacks_a_mode(defect));
    if let Some(defect) = defects.find(|defect| defect.toll == Toll::File) {
        let cause = match (&defect.problem, code(&defect.key)) {
            _ if defect.key.is_empty() => "it is not an object".to_owned(),
            (Problem::Missing, key) => format!("it has no {key}"),
            (Problem::WrongType { .. }, key) => format!("{key} has the wrong type"),
            (_, key) => format!("{key} has a value that it does not take"),
        };
        return Some((cause, defect.span));
    }
    if let Some(span) = sections::broken_guard(file) {
        return Some(("a hook that guards tools is malformed".to_owned(), span));
    }
    let server = sections::broken_server(file).filter(|_| file.kind == Kind::Plugin)?;
    Some(("one of its servers is malformed".to_owned(), server))
}

/// Settings with an unknown mode, or another such choice, count as dropped. A later release may know the choice and
/// apply them, so what they would grant there is a gap.
pub(super) fn unknown_choice(file: &JsonFile) -> Option<Gap> {
    let mut defects = file.defects.iter().filter(|_| file.kind == Kind::Settings);
    let choice = defects.find(|defect| defect.is_unknown_choice())?;
    let reason = format!(
        "what {} grants was not checked: {} ignores settings whose {} it does not know, and a later release may know this one",
        code(&file.source.path),
        ClaudeCode.with_version(),
        code(&choice.key)
    );
    Some(Gap::lasting("unknown-mode", reason).at(&file.source.path))
}

struct IsRefused(bool);

/// Whether the host refuses the manifest of the plugin at `root`, or a guard among its hooks.
pub(super) fn refuses_plugin(files: &dyn Files, root: &str) -> bool {
    let read = |path, kind| {
        json_files::read(files, &paths::join(root, path), kind, &Root::plugin(root)).ok()
    };
    let is_refused = |manifest: &ConfigFiles| match &manifest.file.tree {
        Ok(_) => of_file(&manifest.file).is_some(),
        Err(error) => !error.past_limit,
    };
    let known = files.memo().of(root, || {
        let (manifest, hooks) = (
            read(PLUGIN_FILE, Kind::Plugin),
            read(HOOKS_FILE, Kind::Hooks),
        );
        let mut all = manifest.iter().chain(&hooks).flat_map(ConfigFiles::files);
        IsRefused(
            manifest.iter().any(is_refused)
                || all.any(|file| sections::broken_guard(file).is_some()),
        )
    });
    known.0
}
