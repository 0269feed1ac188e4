//! A `marketplace.json`. A defect of its own fields loses all of it, and a defect of an entry loses that entry.

use super::{Defect, Listed, NameProblem, PathProblem, Problem, Toll, check, manifest};
use crate::hosts::claude_code::json_files::{self, JsonFile, PLUGIN_FILE, Plugin};
use crate::hosts::common::shape::Shape::{Any, Either, Flag, List, Object, OneOf, Text, Word};
use crate::hosts::common::shape::{OBJECT, Shape, TEXTS, optional, required};
use crate::model::files::Files;
use crate::syntax::Node;
use crate::text::paths;
use crate::text::phrase::lists;

const MARKETPLACE: Shape = Object(&[
    required("name", Word),
    required("owner", manifest::PERSON),
    required("plugins", List(&Any)),
    optional("description version", Text),
    optional(
        "metadata",
        Object(&[optional("description pluginRoot version", Text)]),
    ),
]);

const ENTRIES: Shape = Object(&[optional(
    "plugins",
    Either(&[List(&OBJECT), Any], "a list of objects"),
)]);

const SOURCE: Shape = Object(&[required(
    "source",
    OneOf("github url git-subdir npm archive command"),
)]);

const ENTRY: Shape = Object(&[
    required("source", Either(&[Text, SOURCE], "a path or an object")),
    optional("category", Text),
    optional("tags", TEXTS),
    optional("strict", Flag),
]);

/// What each kind of remote source needs.
const SOURCES: [(&str, Shape); 6] = [
    ("github", Object(&[required("repo", Word)])),
    ("url", Object(&[required("url", Word)])),
    ("git-subdir", Object(&[required("url path", Word)])),
    ("npm", Object(&[required("package", Word)])),
    ("archive", Object(&[required("url", Word)])),
    ("command", Object(&[required("command", Word)])),
];

/// What the host calls the plugins that come from no marketplace.
const OWN_NAMES: &str = "builtin inline skills-dir synced";

/// The host adds these only from its maker's repositories.
const MAKERS_NAMES: &str = "agent-skills anthropic-agent-skills anthropic-plugin-directory claude-code-marketplace \
    claude-code-plugins claude-community claude-for-financial-services claude-for-legal claude-plugin-directory \
    claude-tag-plugins financial-services-plugins first-party-plugins healthcare knowledge-work-plugins life-sciences";

/// The components that an entry with `strict: false` may not declare beside a `plugin.json`.
const EXCLUSIVE_KEYS: [&str; 6] = [
    "agents",
    "commands",
    "hooks",
    "outputStyles",
    "skills",
    "themes",
];

pub(super) fn defects(file: &JsonFile, tree: &Node) -> Vec<Defect> {
    let mut defects = check(tree, &MARKETPLACE, Toll::File);
    defects.extend(check(tree, &ENTRIES, Toll::Entry));
    if let Some(name) = tree.get("name")
        && let Some(problem) = name_problem(name.as_str().unwrap_or_default(), tree)
    {
        defects.push(Defect::new(
            "name",
            name.span,
            Problem::Name(problem),
            Toll::File,
        ));
    }
    let takes_bare_names = json_files::plugin_root(tree).is_some();
    for plugin in file.plugins().iter().filter(|plugin| plugin.node.is_map()) {
        let found = of_entry(plugin.node, takes_bare_names);
        defects.extend(found.into_iter().map(|defect| in_entry(plugin, defect)));
    }
    defects
}

fn in_entry(plugin: &Plugin<'_>, defect: Defect) -> Defect {
    let entry = Some(Listed {
        name: plugin.name().map(str::to_owned),
        root: plugin.root.clone(),
    });
    Defect { entry, ..defect }
}

fn of_entry(entry: &Node, takes_bare_names: bool) -> Vec<Defect> {
    let mut defects = manifest::of_definition(entry, Toll::Entry);
    defects.extend(check(entry, &manifest::DESCRIBING, Toll::Entry));
    defects.extend(check(entry, &ENTRY, Toll::Entry));
    let Some(source) = entry.get("source") else {
        return defects;
    };
    let sources: &'static [_] = &SOURCES;
    if let Some((_, needs)) = sources
        .iter()
        .find(|(kind, _)| source.text("source") == Some(kind))
    {
        for mut defect in check(source, needs, Toll::Entry) {
            defect.key.insert_str(0, "source.");
            defects.push(defect);
        }
    }
    if let Some(problem) = source
        .as_str()
        .and_then(|path| source_problem(path, takes_bare_names))
    {
        defects.push(Defect::new(
            "source",
            source.span,
            Problem::Path(problem),
            Toll::Entry,
        ));
    }
    defects
}

fn source_problem(path: &str, may_be_bare: bool) -> Option<PathProblem> {
    if path.contains(':') {
        Some(PathProblem::Remote)
    } else if path.split('/').any(|name| name == "..") {
        Some(PathProblem::Dots)
    } else if path.starts_with('/') {
        Some(PathProblem::Outside)
    } else {
        (!path.starts_with("./") && path != "." && !may_be_bare).then_some(PathProblem::Bare)
    }
}

fn name_problem(name: &str, marketplace: &Node) -> Option<NameProblem> {
    let is_taken =
        |(at, c): (usize, char)| c.is_ascii_alphanumeric() || (at > 0 && "-_.".contains(c));
    if let Some((_, refused)) = name.trim().char_indices().find(|&it| !is_taken(it)) {
        return Some(NameProblem::Character(refused));
    }
    let name = name.to_lowercase();
    let letters = name.replace(['-', '_', '.'], "");
    let imitates = |maker: &&str| {
        let rest = letters.strip_prefix(*maker).unwrap_or_default();
        rest.starts_with("plugins")
            || rest.starts_with("marketplace")
            || letters.contains(&format!("official{maker}"))
            || letters.contains(&format!("{maker}official"))
    };
    let is_the_makers = lists(MAKERS_NAMES, &name) || ["claude", "anthropic"].iter().any(imitates);
    let is_reserved =
        lists(OWN_NAMES, &name) || (is_the_makers && !is_owned_by_the_maker(marketplace));
    is_reserved.then_some(NameProblem::Reserved)
}

/// The host goes by where a marketplace is fetched from. Its files do not say that, so its `owner` is believed.
fn is_owned_by_the_maker(marketplace: &Node) -> bool {
    let owner = |key| {
        marketplace
            .at(&["owner", key])
            .and_then(Node::as_str)
            .unwrap_or_default()
    };
    owner("name").starts_with("Anthropic") || owner("email").ends_with("@anthropic.com")
}

/// The entries with `strict: false` that declare components, though their plugin has a manifest.
pub(crate) fn conflicts(files: &dyn Files, file: &JsonFile) -> Vec<Defect> {
    let mut defects = Vec::new();
    for plugin in file.plugins() {
        let Some(strict) = plugin
            .node
            .field("strict")
            .filter(|it| it.value.as_bool() == Some(false))
        else {
            continue;
        };
        let has_a_manifest = plugin
            .root
            .iter()
            .any(|root| files.exists(&paths::join(root, PLUGIN_FILE)));
        let declared = EXCLUSIVE_KEYS
            .iter()
            .find(|key| plugin.node.get(key).is_some());
        if let Some(key) = declared.filter(|_| has_a_manifest) {
            let defect = Defect::new(key, strict.span(), Problem::Conflict, Toll::Entry);
            defects.push(in_entry(&plugin, defect));
        }
    }
    defects
}
