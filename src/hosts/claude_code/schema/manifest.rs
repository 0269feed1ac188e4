//! A plugin's `plugin.json`. The host loads a plugin without what only describes it, and refuses it for the rest.

use super::{Defect, NameProblem, PathProblem, Problem, Toll, check};
use crate::hosts::claude_code::json_files::{PATH_KEYS, Plugin};
use crate::hosts::common::shape::Shape::{
    Address, Any, Closed, Either, Flag, List, Map, Number, Object, OneOf, Text, Word,
};
use crate::hosts::common::shape::{OBJECT, Shape, TEXTS, optional, required};
use crate::hosts::common::skill::ENTRY_FILE;
use crate::syntax::Node;
use crate::text::paths;

pub(super) const PERSON: Shape = Object(&[required("name", Word), optional("email url", Text)]);

pub(super) const DESCRIBING: Shape = Object(&[
    optional("$schema description displayName license repository", Text),
    optional("homepage", Address),
    optional("author", PERSON),
    optional("keywords", TEXTS),
]);

const OPTION: Shape = Closed(&[
    required("type", OneOf("string number boolean directory file")),
    required("title description", Text),
    optional("required sensitive multiple", Flag),
    optional("min max", Number),
    optional(
        "default",
        Either(
            &[Text, Number, Flag, TEXTS],
            "a string, a number, a switch or a list",
        ),
    ),
    optional("options", TEXTS),
]);

const MONITOR: Shape = Closed(&[
    required("name command description", Word),
    optional("when", Text),
]);
const MONITORS: Shape = Either(&[Text, List(&MONITOR)], "a path or a list of objects");

const DEPENDENCY: Shape = Either(
    &[Text, Object(&[required("name", Word)])],
    "a name or an object",
);

const PATH_OR_OBJECT: Shape = Either(&[Text, OBJECT], "a path or an object");
const PATHS_OR_OBJECT: &str = "a path, a list of paths or an object";

pub(super) const DEFINING: Shape = Object(&[
    required("name", Word),
    optional("version", Text),
    optional("defaultEnabled", Flag),
    optional("settings", OBJECT),
    optional("userConfig", Map(&OPTION)),
    optional("channels", List(&Object(&[required("server", Word)]))),
    optional("dependencies", List(&DEPENDENCY)),
    optional("monitors", MONITORS),
    optional(
        "experimental",
        Either(
            &[Object(&[optional("monitors", MONITORS)]), Any],
            "an object",
        ),
    ),
    optional(
        "agents outputStyles skills workflows",
        Either(&[Text, TEXTS], "a path or a list of paths"),
    ),
    optional(
        "commands",
        Either(&[Text, TEXTS, Map(&OBJECT)], PATHS_OR_OBJECT),
    ),
    optional(
        "hooks lspServers mcpServers",
        Either(&[Text, List(&PATH_OR_OBJECT), OBJECT], PATHS_OR_OBJECT),
    ),
]);

const LANGUAGE_SERVERS: Shape = Object(&[optional(
    "lspServers",
    Either(
        &[
            Map(&Object(&[
                required("command", Word),
                required("extensionToLanguage", OBJECT),
            ])),
            Any,
        ],
        PATHS_OR_OBJECT,
    ),
)]);

pub(super) fn defects(manifest: &Node) -> Vec<Defect> {
    let mut defects = of_definition(manifest, Toll::File);
    defects.extend(check(manifest, &DESCRIBING, Toll::Validation));
    if let Some(name) = manifest
        .get("name")
        .filter(|name| passes_as_the_makers(name))
    {
        let problem = Problem::Name(NameProblem::Reserved);
        defects.push(Defect::new("name", name.span, problem, Toll::Validation));
    }
    defects
}

/// Of the fields that say what a plugin is and holds, in a manifest or in a marketplace's entry.
pub(super) fn of_definition(node: &Node, toll: Toll) -> Vec<Defect> {
    let mut defects = check(node, &DEFINING, toll);
    defects.extend(check(node, &LANGUAGE_SERVERS, toll));
    if let Some(name) = node.get("name") {
        let text = name.as_str().unwrap_or_default().trim();
        let refused = text.chars().find(|c| " @/\\:".contains(*c));
        let problem = refused.map(|c| Problem::Name(NameProblem::Character(c)));
        defects.extend(problem.map(|problem| Defect::new("name", name.span, problem, toll)));
    }
    for option in node.get("userConfig").map_or(&[][..], Node::fields) {
        let mut characters = option.key.chars();
        if let Some(refused) = characters.find(|c| !c.is_ascii_alphanumeric() && *c != '_') {
            let problem = Problem::Name(NameProblem::Character(refused));
            defects.push(Defect::new("userConfig", option.key_span, problem, toll));
        }
    }
    for (key, path) in (Plugin { node, root: None }).paths() {
        if let Some((problem, own_toll)) = path_problem(key, path.as_str().unwrap_or_default()) {
            let toll = own_toll.unwrap_or(toll);
            defects.push(Defect::new(key, path.span, Problem::Path(problem), toll));
        }
    }
    defects
}

/// With its toll, if that is less than the whole plugin.
fn path_problem(key: &str, path: &str) -> Option<(PathProblem, Option<Toll>)> {
    let has_ending = |endings: &[&str]| endings.iter().any(|ending| path.ends_with(ending));
    Some(match key {
        _ if path.starts_with('/') => (PathProblem::Outside, None),
        "skills" if path == "." => return None,
        _ if paths::normalise("", path).is_none() => (
            PathProblem::Outside,
            path.starts_with("./").then_some(Toll::Value),
        ),
        _ if !path.starts_with("./") => (PathProblem::Bare, None),
        "agents" if !has_ending(&[".md"]) => (PathProblem::NotMarkdown, None),
        _ if !PATH_KEYS.contains(&key) && !has_ending(&[".json", ".mcpb", ".dxt"]) => {
            (PathProblem::NotJson, None)
        }
        "skills" if paths::name(path) == ENTRY_FILE => (PathProblem::SkillFile, Some(Toll::Value)),
        _ if path.split('/').any(|name| name == "..") => {
            (PathProblem::Dots, Some(Toll::Validation))
        }
        _ => return None,
    })
}

fn passes_as_the_makers(name: &Node) -> bool {
    let name = name.as_str().unwrap_or_default().to_lowercase();
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).collect();
    let is_maker = |word: &str| matches!(word, "claude" | "anthropic" | "anthropics");
    let is_official =
        |pair: &[&str]| pair.contains(&"official") && pair.iter().any(|it| is_maker(it));
    is_maker(words[0]) || name.starts_with("cc-plugin-") || words.windows(2).any(is_official)
}
