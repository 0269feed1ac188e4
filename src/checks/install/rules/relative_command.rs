use crate::checks::install::commands::{self, PLUGIN_ROOT};
use crate::checks::install::own_script::fix_to;
use crate::checks::prose::is_script;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::Host;
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::model::grant::Command;
use crate::model::unit::Unit;
use crate::syntax::shell::{self, FileRole, NamedFile, Surroundings};
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "install/relative-command",
    Level::Warning,
    include_str!("relative_command.md"),
    Check::Unit(check),
);

const PROJECT_DIR: &str = "CLAUDE_PROJECT_DIR";

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    for (command, root) in commands::of_plugin(unit, context) {
        if commands::is_remote(&command.line) {
            continue;
        }
        let Some((file, origin)) = own_file(context.files, command, root) else {
            continue;
        };
        let inside = paths::below(root, &file.path).unwrap_or_default();
        let right = format!("${{{PLUGIN_ROOT}}}/{inside}");
        let message = format!(
            "{} is a file of the plugin, but {} looks for it in the user's project, and fails there.",
            code(&file.written),
            command.trigger.runner()
        );
        let written = match file.is_anchored {
            true => vec![
                format!("${{{PROJECT_DIR}}}/{}", file.written),
                format!("${PROJECT_DIR}/{}", file.written),
            ],
            false => vec![file.written.clone()],
        };
        // After a `cd`, the path starts elsewhere.
        let is_plain = commands::is_plain(inside)
            && paths::normalise(origin, &file.written).as_ref() == Some(&file.path);
        let fix = written
            .iter()
            .filter(|_| is_plain)
            .find_map(|old| commands::with_word(fix_to(&right), command, old, &right));
        report
            .at(&command.source, command.span, message)
            .subject(inside)
            .help(format!("Write {}.", code(&right)))
            .data("reference", file.written.as_str())
            .data("target", file.path.as_str())
            .data("hosts", [Host::ClaudeCode.name()])
            .fix(fix);
    }
}

/// The first file of the plugin that the command runs from the project, with the directory that its author had in mind.
fn own_file<'a>(
    files: &dyn Files,
    command: &'a Command,
    root: &'a str,
) -> Option<(NamedFile, &'a str)> {
    let mut origins = vec![root, paths::parent(&command.source.path), ""];
    origins.dedup();
    origins.into_iter().find_map(|origin| {
        let surroundings = Surroundings {
            directory: Some(origin),
            variables: &[(PROJECT_DIR, origin)],
            script: None,
        };
        let file = shell::named_files(&command.line, &surroundings)
            .into_iter()
            .find(|file| {
                let is_run = file.role != FileRole::Argument
                    || command.has_arguments && is_script(&file.path);
                // A path that the plugin's variable leads to as well is a default for when that is not set.
                let is_anchored_too = command
                    .files
                    .iter()
                    .any(|it| it.is_anchored && it.path == file.path);
                is_run
                    && !file.is_optional
                    && !is_anchored_too
                    && paths::within(root, &file.path)
                    && files.file_at(&file.path).is_ok()
            });
        Some((file?, origin))
    })
}
