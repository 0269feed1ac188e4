//! What makes Claude Code take nothing from a settings file, an agent or a plugin.
//!
//! Only faults that are known to have that effect belong here. A file that is wrongly taken for dropped would
//! have its grants go unreported.

use super::json_files::{JsonFile, PLUGIN_FILE};
use crate::hosts::common::agent::Agent;
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::model::unit::Kind;
use crate::syntax::{Node, Span, Value, json};
use crate::text::paths;
use crate::text::phrase::code;

/// The settings that have to be objects, lists, strings and switches, with `.` between levels.
pub(crate) const SETTINGS_OBJECTS: &[&str] = &[
    "permissions",
    "env",
    "sandbox",
    "enabledPlugins",
    "statusLine",
];
pub(crate) const SETTINGS_LISTS: &[&str] = &[
    "permissions.allow",
    "permissions.ask",
    "permissions.deny",
    "permissions.additionalDirectories",
];
pub(crate) const SETTINGS_TEXTS: &[&str] = &["model"];
pub(crate) const SETTINGS_FLAGS: &[&str] = &["includeCoAuthoredBy"];

/// Why the host ignores all of a file that is valid JSON, and where.
pub(super) fn of_file(file: &JsonFile, tree: &Node) -> Option<(String, Span)> {
    if file.kind != Kind::Settings {
        return None;
    }
    if let Some(mode) = unknown_mode_in(tree) {
        return Some((
            "`permissions.defaultMode` is no mode that it knows".to_owned(),
            mode.span,
        ));
    }
    let misfit = |keys: &[&'static str], fits: fn(&Node) -> bool| {
        keys.iter().find_map(|key| {
            let node = key.split('.').try_fold(tree, Node::get)?;
            (!fits(node)).then_some((*key, node.span))
        })
    };
    // The host passes over a wrong item in a list, and applies the rest.
    let is_list = |node: &Node| matches!(node.value, Value::List(_));
    let (key, span) = misfit(SETTINGS_OBJECTS, Node::is_map)
        .or_else(|| misfit(SETTINGS_LISTS, is_list))
        .or_else(|| misfit(SETTINGS_TEXTS, |node| node.as_str().is_some()))
        .or_else(|| misfit(SETTINGS_FLAGS, |node| node.as_bool().is_some()))?;
    Some((format!("{} has the wrong type", code(key)), span))
}

/// The modes of the host's releases so far.
const MODES: [&str; 7] = [
    "default",
    "manual",
    "plan",
    "dontAsk",
    "acceptEdits",
    "auto",
    "bypassPermissions",
];

fn unknown_mode_in(settings: &Node) -> Option<&Node> {
    let mode = settings.at(&["permissions", "defaultMode"])?;
    (!mode.as_str().is_some_and(|mode| MODES.contains(&mode))).then_some(mode)
}

/// Settings with an unknown mode count as dropped. A later release may know the mode and apply them, so what
/// they would grant there is a gap.
pub(super) fn unknown_mode(file: &JsonFile) -> Option<Gap> {
    let tree = file
        .tree
        .as_ref()
        .ok()
        .filter(|_| file.kind == Kind::Settings)?;
    unknown_mode_in(tree)?;
    let reason = format!(
        "what {} grants was not checked: `claude-code` ignores settings whose `permissions.defaultMode` it does not know, and a later release may know this one",
        code(&file.source.path)
    );
    Some(Gap::lasting("unknown-mode", reason).at(&file.source.path))
}

/// Why the host skips an agent whose frontmatter loads, and where. In a plugin it makes up what is missing.
pub(super) fn of_agent(agent: &Agent) -> Option<(String, Span)> {
    let fields = agent.loaded().filter(|_| !agent.location.root.is_plugin)?;
    for key in ["name", "description"] {
        if fields.text(key).is_none_or(str::is_empty) {
            return Some((
                format!("it has no {}", code(key)),
                agent.frontmatter.top(&agent.entry),
            ));
        }
    }
    let name = fields.get("name")?;
    let is_refused = name
        .as_str()
        .is_some_and(|name| name.contains(':') || name.starts_with('-'));
    is_refused.then(|| {
        (
            "its name has a `:` or starts with `-`".to_owned(),
            name.span,
        )
    })
}

/// Whether the plugin at `root` has a manifest that is not JSON, or that has no name.
pub(super) fn refuses_plugin(files: &dyn Files, root: &str) -> bool {
    let Ok(source) = files.text(&paths::join(root, PLUGIN_FILE)) else {
        return false;
    };
    match json::parse(&source) {
        Ok(manifest) => manifest.get("name").is_none(),
        Err(error) => !error.past_limit,
    }
}
