//! What a defect of one of Claude Code's JSON files costs, in a sentence, a level and a loss.

use crate::checks::{Diagnostic, Lost, Reporter};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::json_files::JsonFile;
use crate::hosts::claude_code::schema::{Defect, Problem, Toll};
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};
use crate::text::phrase::code;

/// The defects of the unit's own file, and of the files that it names.
pub(super) fn defects(unit: &Unit) -> impl Iterator<Item = (&JsonFile, &Defect)> {
    let files = unit.config().into_iter().flat_map(|config| config.files());
    files.flat_map(|file| file.defects.iter().map(move |defect| (file, defect)))
}

/// What Claude Code does without, when it cannot use `file`.
pub(super) fn of_file(file: &JsonFile) -> &'static str {
    match file.kind {
        Kind::Plugin => "`claude-code` does not load the plugin.",
        Kind::Marketplace => "`claude-code` refuses the marketplace.",
        Kind::Hooks => "`claude-code` loads the plugin without these hooks.",
        Kind::Monitors => "`claude-code` starts none of these monitors.",
        Kind::Settings => "`claude-code` applies none of these settings, not even `deny` rules.",
        _ => "`claude-code` starts none of these servers.",
    }
}

/// What goes with `file`, which may be only a part of `unit`.
pub(super) fn lost_with(unit: &Unit, file: &JsonFile) -> Lost {
    match unit.config() {
        Some(config) if std::ptr::eq(&config.file, file) => Lost::Unit,
        _ => Lost::Part,
    }
}

/// The name of the marketplace's entry that has the defect, or else nothing.
pub(super) fn entry_name(defect: &Defect) -> &str {
    let name = defect
        .entry
        .as_ref()
        .and_then(|entry| entry.name.as_deref());
    name.unwrap_or_default()
}

/// Reports the sentence `what`, and then the defect's toll.
pub(super) fn tell<'r>(
    report: &'r mut Reporter,
    unit: &Unit,
    (file, defect): (&JsonFile, &Defect),
    what: &str,
) -> &'r mut Diagnostic {
    let toll = match (defect.toll, entry_name(defect)) {
        (Toll::File, _) => of_file(file).to_owned(),
        (Toll::Entry, "") => "`claude-code` cannot install this one plugin.".to_owned(),
        (Toll::Entry, name) => format!("`claude-code` cannot install or load {}.", code(name)),
        (Toll::Value, _) => "`claude-code` skips it, and uses the rest.".to_owned(),
        (Toll::Validation, _) => {
            "`claude-code` loads the plugin, but `claude plugin validate` fails.".to_owned()
        }
    };
    let finding = report.at(&file.source, defect.span, format!("{what} {toll}"));
    // A later release may know another kind of source.
    if defect.is_unknown_choice() && defect.key == "source.source" {
        finding.level(Level::Warning);
    }
    let root = defect
        .entry
        .as_ref()
        .and_then(|entry| entry.root.as_deref());
    match (defect.toll, root) {
        (Toll::File, _) => finding.loses(ClaudeCode, lost_with(unit, file)),
        (Toll::Entry, Some(root)) => finding.refuses_plugin(ClaudeCode, root),
        (Toll::Entry, None) => finding.loses(ClaudeCode, Lost::Part),
        (Toll::Value, _)
            if matches!(defect.problem, Problem::Rule(_)) && defect.key == "permissions.allow" =>
        {
            // The user is asked instead, and nothing is let through.
            finding.level(Level::Warning).loses(ClaudeCode, Lost::Part)
        }
        (Toll::Value, _) => finding.loses(ClaudeCode, Lost::Part),
        (Toll::Validation, _) => finding.level(Level::Warning).harms_no_host(),
    }
}
