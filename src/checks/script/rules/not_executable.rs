use super::started::{self, Started};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::Source;
use crate::text::paths;
use crate::text::phrase::{code, shell_word};

pub(super) const RULE: Rule = Rule::new(
    "script/not-executable",
    Level::Warning,
    include_str!("not_executable.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let is_suspect = |source: &Source| {
        // Windows runs these by their extension, and has no executable bit.
        let is_for_windows = matches!(paths::extension(&source.path), Some("bat" | "ps1"));
        !is_for_windows && !source.text.is_empty() && !context.files.is_executable(&source.path)
    };
    for Started {
        source,
        is_direct,
        by,
    } in started::by(unit, context, is_suspect)
    {
        if !is_direct {
            continue;
        }
        let name = paths::name(&source.path);
        let command = format!("git update-index --chmod=+x {}", shell_word(&source.path));
        let message = format!(
            "{} is not executable, but {by} it directly, which fails with \"Permission denied\".",
            code(name)
        );
        report
            .at(&source, source.line(1), message)
            .subject(name)
            .help(format!(
                "Run {}, or name its interpreter before it.",
                code(&command)
            ));
    }
}
