use rustc_hash::{FxHashMap, FxHashSet};

use crate::checks::content::formats::runner;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{Command, Trigger};
use crate::model::unit::Unit;
use crate::syntax::{Node, json};
use crate::text::paths;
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
    for command in starters(context.before.and_then(|before| before.unit)) {
        if let Some(package) = runner::fetched(&command.line) {
            *was_pinned.entry(package.name).or_insert(true) &= package.is_pinned;
        }
    }
    for command in starters(unit) {
        let Some(package) = runner::fetched(&command.line).filter(|package| !package.is_pinned)
        else {
            continue;
        };
        let how = match was_pinned.get(&package.name) {
            Some(false) => continue,
            Some(true) => "no longer names a version of",
            None => "names no exact version of",
        };
        let (starter, key, name) = match &command.trigger {
            Trigger::McpServer(name) => (format!("The MCP server {}", code(name)), "server", name),
            Trigger::Hook(event) if !is_declared(context, command, &package.name) => {
                (format!("The {} hook", code(event)), "event", event)
            }
            _ => continue,
        };
        let message = format!(
            "{starter} {how} {}, so a later release runs with no review.",
            code(&package.name)
        );
        report
            .at(&command.source, command.span, message)
            .subject(if key == "server" { name } else { &package.name })
            .help(format!(
                "Name the version that you reviewed, as in {}.",
                code(&format!("{}{}VERSION", package.name, package.separator))
            ))
            .data(key, name.as_str())
            .data("package", package.name);
    }
}

fn starters(unit: Option<&Unit>) -> impl Iterator<Item = &Command> {
    let commands = unit.into_iter().flat_map(Unit::commands);
    commands.filter(|it| matches!(it.trigger, Trigger::McpServer(_) | Trigger::Hook(_)))
}

/// Whether the project that the command runs in depends on `package`. `npx` then takes the installed copy.
fn is_declared(context: &Context<'_>, command: &Command, package: &str) -> bool {
    struct Declared(FxHashSet<String>);
    let Some(project) = command
        .environments
        .first()
        .and_then(|it| it.directory.as_deref())
    else {
        return false;
    };
    let declares = |dir: &str| {
        let declared = context.files.memo().of(dir, || {
            let source = context.files.text(&paths::join(dir, "package.json")).ok();
            let tree = source
                .and_then(|it| json::parse(&it).ok())
                .unwrap_or(Node::EMPTY_MAP);
            let fields = ["dependencies", "devDependencies"]
                .into_iter()
                .filter_map(|key| tree.get(key))
                .flat_map(Node::fields);
            // A program may be named after the last part of its package, as `biome` is.
            let names = fields.flat_map(|it| [it.key.as_str(), paths::name(&it.key)]);
            Declared(
                names
                    .map(|name| if name == "typescript" { "tsc" } else { name }.to_owned())
                    .collect(),
            )
        });
        declared.0.contains(package)
    };
    !command.line.contains(&format!("{package}@")) && paths::upwards(project).any(declares)
}
