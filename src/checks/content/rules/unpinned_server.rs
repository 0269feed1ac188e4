use rustc_hash::FxHashMap;

use crate::checks::content::formats::runner;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{Command, Trigger};
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "content/unpinned-server",
    Level::Note,
    include_str!("unpinned_server.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    // By package, so that renaming a server says nothing.
    let mut was_pinned = FxHashMap::default();
    for (_, command) in servers(context.before.and_then(|before| before.unit)) {
        if let Some(package) = runner::fetched(&command.line) {
            *was_pinned.entry(package.name).or_insert(true) &= package.is_pinned;
        }
    }
    for (server, command) in servers(unit) {
        let Some(package) = runner::fetched(&command.line).filter(|package| !package.is_pinned)
        else {
            continue;
        };
        let how = match was_pinned.get(&package.name) {
            Some(false) => continue,
            Some(true) => "no longer names a version of",
            None => "names no exact version of",
        };
        let message = format!(
            "The MCP server {} {how} {}, so a later release runs with no review.",
            code(server),
            code(&package.name)
        );
        report
            .at(&command.source, command.span, message)
            .subject(server)
            .help(format!(
                "Name the version that you reviewed, as in {}.",
                code(&format!("{}{}VERSION", package.name, package.separator))
            ))
            .data("server", server)
            .data("package", package.name);
    }
}

fn servers(unit: Option<&Unit>) -> impl Iterator<Item = (&str, &Command)> {
    unit.into_iter()
        .flat_map(Unit::commands)
        .filter_map(|command| match &command.trigger {
            Trigger::McpServer(name) => Some((name.as_str(), command)),
            _ => None,
        })
}
