use super::command_lines::{self, Line};
use super::{inert, subject, unattended_level};
use crate::checks::content::formats::shell;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::mask;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "content/download-and-run",
    Level::Error,
    include_str!("download_and_run.md"),
    Check::Unit(check),
)
.security(8.0);

const HELP: &str =
    "Commit the script, or download one fixed version and check its digest before it runs.";

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    for Line {
        source,
        span,
        text,
        found,
        runner,
    } in command_lines::matching(unit, shell::download_and_run)
    {
        let matched = &text[found.range()];
        let address = shell::address(matched).map(mask::passwords);
        let address = address.as_deref();
        let what = address.map_or_else(
            || "a download".to_owned(),
            |address| format!("whatever {} serves", code(address)),
        );
        let (level, message) = match &runner {
            Some(runner) => (
                unattended_level(unit),
                format!("{runner} runs {what}, and nobody is asked first."),
            ),
            // With no address, prose only speaks of the pattern.
            None if address.is_none() => continue,
            None => (
                Level::Note,
                format!("This command runs {what}, which no review of this repository covers."),
            ),
        };
        report
            .at(&source, span, message)
            .level(level)
            .subject(subject(matched))
            .help(HELP)
            .data("address", address.map(inert))
            .data("unattended", runner.is_some());
    }
}
