//! Gemini CLI's policies: rules in TOML, of which the one with the highest priority decides.

use super::{permission, settings};
use crate::hosts::common::file_reader::{FileReader, local_path};
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::shape::Shape::{Count, Either, List, Object, OneOf, Text};
use crate::hosts::common::shape::{Shape, TEXTS, optional, required};
use crate::hosts::common::{expressions, hooks, rulings, tools};
use crate::hosts::loadout::{Search, SearchRoot};
use crate::model::files::Files;
use crate::model::grant::{Decision, Permission, Rulebook, Ruling};
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::{Node, one_or_many};
use crate::text::paths;

const DROPS: Response = Response::drops("use[s] none of these rules");

pub(super) const FILE: HostFile = HostFile::new(
    ".gemini/policies/*.toml",
    Kind::Settings,
    Syntax::Toml,
    read,
)
.if_unparsed(DROPS);

const NAMES: Shape = Either(&[Text, TEXTS], "a string or a list of strings");

const SHAPE: Shape = Object(&[optional(
    "rule",
    List(&Object(&[
        required("toolName", NAMES),
        required("decision", OneOf("allow deny ask_user")),
        required("priority", Count(0)),
        optional("commandPrefix", NAMES),
        optional("commandRegex argsPattern mcpName", Text),
    ])),
)]);

/// The files and directories that the project's settings load policies from.
fn named(files: &dyn Files, root: &str) -> Vec<String> {
    let Some(settings) = settings::of(files, root) else {
        return Vec::new();
    };
    let lists = ["policyPaths", "adminPolicyPaths"]
        .into_iter()
        .filter_map(|key| settings.get(key));
    lists
        .flat_map(one_or_many)
        .filter_map(|path| local_path("", path.as_str()?))
        .collect()
}

pub(super) fn search_named(search: &mut Search<'_>, origin: &SearchRoot) {
    for path in named(search.files(), &origin.place.real) {
        search.host_files_at(origin, &path, &FILE);
    }
}

fn read(file: &mut FileReader<'_>) {
    let in_extension = file.entry.root.is_plugin;
    if !in_extension && !is_named(file) {
        let what = "No `policyPaths` in `.gemini/settings.json` names this file or its directory.";
        file.object(Ground::Ignored, file.top(), what, DROPS)
            .help(r#"Add `"policyPaths": [".gemini/policies"]` there."#);
        return;
    }
    file.expect(&SHAPE, DROPS);
    let mut rules: Vec<_> = file
        .tree
        .get("rule")
        .map_or(&[][..], Node::items)
        .iter()
        .collect();
    rules.sort_by_key(|rule| {
        (
            rule.text("priority").and_then(|it| it.parse::<u32>().ok()),
            decision(rule),
        )
    });
    // An extension's policies cannot approve.
    rules.retain(|rule| !in_extension || decision(rule) != Decision::Approve);
    let own = rules
        .into_iter()
        .flat_map(|rule| rulings_of(file, rule))
        .collect();
    file.grants.rulebook = Some(Rulebook {
        key: "rule",
        spelling: &permission::SPELLING,
        otherwise: Decision::Ask,
        inherited: Vec::new(),
        own: rulings::within_limits(file, own),
        location: file.at(file.top()),
    });
}

fn is_named(file: &mut FileReader<'_>) -> bool {
    file.unit
        .named_paths
        .push(paths::join(file.root(), settings::FILE.path));
    let own = paths::below(file.root(), &file.entry.place.seen).unwrap_or_default();
    named(file.files, file.root())
        .iter()
        .any(|path| path == own || path == paths::parent(own))
}

fn decision(rule: &Node) -> Decision {
    match rule.text("decision") {
        Some("allow") => Decision::Approve,
        Some("deny") => Decision::Deny,
        _ => Decision::Ask,
    }
}

fn rulings_of(file: &FileReader<'_>, rule: &Node) -> Vec<Ruling> {
    let strings = |key| {
        rule.get(key)
            .into_iter()
            .flat_map(one_or_many)
            .filter_map(Node::as_str)
    };
    let mut calls: Vec<(Permission, &str)> = strings("commandPrefix")
        .map(|it| (tools::command_prefix(&tools::literal(it)), it))
        .collect();
    for expression in strings("commandRegex") {
        calls.extend(
            expressions::commands(&format!("^(?:{expression})"), expression)
                .into_iter()
                .map(|it| (it, expression)),
        );
    }
    if calls.is_empty() {
        for name in strings("toolName") {
            let whole = rule
                .text("mcpName")
                .map_or_else(|| name.to_owned(), |server| format!("mcp_{server}_{name}"));
            let limit = rule.text("argsPattern").map(tools::literal);
            calls.extend(permission::parse(&whole).into_iter().map(|it| {
                (
                    Permission {
                        limit: limit.clone(),
                        ..it
                    },
                    name,
                )
            }));
        }
    }
    let ruling = |(permission, written): (Permission, &str)| Ruling {
        tool: permission.tool.clone(),
        pattern: permission.limit.clone().unwrap_or_else(|| "*".to_owned()),
        decision: decision(rule),
        entry: tools::entry(permission, written, file.at(hooks::start(rule))),
    };
    calls.into_iter().map(ruling).collect()
}
