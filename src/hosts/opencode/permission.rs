//! OpenCode's permission rules. The last that matches decides, and what none matches is allowed.

use super::config;
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::shape::Shape::{Either, Flag, Map, Object, OneOf};
use crate::hosts::common::shape::{Shape, optional};
use crate::hosts::common::{rulings, tools};
use crate::model::grant::{Decision, Permission, Rulebook, Ruling, Spelling};
use crate::model::unit::Location;
use crate::syntax::limits::ORDERED_RULES;
use crate::syntax::{Field, Node, Span};
use crate::text::paths;
use crate::text::phrase::lists;

const ACTION: Shape = OneOf("allow ask deny");
const RULE: Shape = Either(&[ACTION, Map(&ACTION)], "an action or a map of patterns");

pub(super) const SHAPE: Shape = Object(&[
    optional(
        "permission",
        Either(&[ACTION, Map(&RULE)], "an action or a map of tools"),
    ),
    optional("tools", Map(&Flag)),
]);

/// The tools that take no patterns.
pub(super) const PLAIN_TOOLS: Shape = Object(&[optional(
    "permission",
    Either(
        &[
            Object(&[optional(
                "webfetch websearch todowrite question doom_loop",
                ACTION,
            )]),
            Shape::Any,
        ],
        "a map",
    ),
)]);

const SPELLING: Spelling = Spelling {
    command: r#""npm test *": "allow""#,
    path: r#""docs/*": "allow""#,
    ..Spelling::NONE
};

const NAMES: [(&str, &str); 12] = [
    ("bash", "Bash"),
    ("edit", "Edit"),
    ("read", "Read"),
    ("glob", "Glob"),
    ("grep", "Grep"),
    ("list", "LS"),
    ("task", "Agent"),
    ("skill", "Skill"),
    ("webfetch", "WebFetch"),
    ("websearch", "WebSearch"),
    ("lsp", "LSP"),
    ("todowrite", "TodoWrite"),
];

const DEFAULTS: [(&str, &str, Decision); 5] = [
    ("external_directory", "*", Decision::Ask),
    ("doom_loop", "*", Decision::Ask),
    ("read", "*.env", Decision::Ask),
    ("read", "*.env.*", Decision::Ask),
    ("read", "*.env.example", Decision::Approve),
];

/// The rules in `fields`, which are the project's own or else those of the `agent`.
pub(super) fn rulebook(
    file: &mut FileReader<'_>,
    fields: &Fields<'_>,
    agent: Option<&str>,
) -> Rulebook {
    let own = rulings::within_limits(file, rules(fields));
    let top = fields.top();
    let mut inherited: Vec<_> = DEFAULTS
        .iter()
        .map(|(tool, pattern, decision)| ruling(tool, pattern, *decision, top.clone()))
        .collect();
    inherited
        .extend((agent == Some("plan")).then(|| ruling("edit", "*", Decision::Deny, top.clone())));
    // The files of the directories above come first.
    let dirs: Vec<_> = paths::upwards(file.root()).collect();
    for (source, tree) in dirs
        .iter()
        .rev()
        .flat_map(|dir| config::all(file.files, dir))
    {
        if agent.is_some() || source.path != file.source.path {
            let others = rules(&Fields::of_file(&source, Some(&tree))).into_iter();
            inherited.extend(others.filter(rulings::is_short).take(ORDERED_RULES));
        }
    }
    let mut keys = ["permission", "permissions", "tools"].into_iter();
    let key = keys.find(|key| fields.has(key)).unwrap_or("permission");
    Rulebook {
        key,
        spelling: &SPELLING,
        otherwise: Decision::Approve,
        inherited,
        own,
        location: fields.near(key),
    }
}

fn rules(fields: &Fields<'_>) -> Vec<Ruling> {
    let mut all = Vec::new();
    let mut add = |tool: &str, pattern: &str, decision, span: Span| {
        all.push(ruling(tool, pattern, decision, fields.at(span)))
    };
    let overridden = fields
        .get("permission")
        .map(Node::index)
        .unwrap_or_default();
    for switch in fields.inside("tools") {
        let tool = if lists("write patch multiedit", &switch.key) {
            "edit"
        } else {
            &switch.key
        };
        let decision = if switch.value.as_bool() == Some(false) {
            Decision::Deny
        } else {
            Decision::Approve
        };
        if !overridden.contains_key(tool) {
            add(tool, "*", decision, switch.key_span);
        }
    }
    if let Some(action) = fields.get("permission").filter(|action| !action.is_map()) {
        add("*", "*", decision(action), action.span);
    }
    for tool in in_order(fields.get("permission")) {
        if !tool.value.is_map() {
            add(&tool.key, "*", decision(&tool.value), tool.key_span);
        }
        for pattern in in_order(Some(&tool.value)) {
            add(
                &tool.key,
                &pattern.key,
                decision(&pattern.value),
                pattern.key_span,
            );
        }
    }
    // The form of version 2.
    for rule in fields.get("permissions").map_or(&[][..], Node::items) {
        let tool = match rule.text("action").unwrap_or("*") {
            "shell" => "bash",
            "subagent" => "task",
            other => other,
        };
        if let Some(effect) = rule.get("effect") {
            add(
                tool,
                rule.text("resource").unwrap_or("*"),
                decision(effect),
                effect.span,
            );
        }
    }
    all
}

/// As JavaScript has them: a key that comes twice has its first place and its last value.
fn in_order(map: Option<&Node>) -> Vec<&Field> {
    let mut last = map.map(Node::index).unwrap_or_default();
    map.map_or(&[][..], Node::fields)
        .iter()
        .filter_map(|field| last.remove(&*field.key))
        .collect()
}

/// A variable in its place may stand for anything.
fn decision(action: &Node) -> Decision {
    match action.as_str() {
        Some("deny") => Decision::Deny,
        Some("ask") => Decision::Ask,
        _ => Decision::Approve,
    }
}

fn ruling(tool: &str, pattern: &str, decision: Decision, location: Location) -> Ruling {
    let name = NAMES
        .iter()
        .find(|(own, _)| *own == tool)
        .map_or(tool, |(_, name)| name);
    let permission = Permission::limited(name, pattern);
    let pattern = permission.limit.clone().unwrap_or_else(|| "*".to_owned());
    let written = permission
        .limit
        .as_ref()
        .map_or_else(|| tool.to_owned(), |limit| format!("{tool}: {limit}"));
    Ruling {
        tool: tool.to_owned(),
        pattern,
        decision,
        entry: tools::entry(permission, &written, location),
    }
}
