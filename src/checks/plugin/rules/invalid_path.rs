use super::{loss, own_file};
use crate::checks::{Check, Context, Fix, Lost, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::json_files::{self, JsonFile};
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Node, Span};
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/invalid-path",
    Level::Error,
    include_str!("invalid_path.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    let Some(file) = own_file(unit) else { return };
    let takes_bare_names = file
        .tree
        .as_ref()
        .ok()
        .and_then(json_files::plugin_root)
        .is_some();
    for plugin in file.plugins() {
        let source = plugin
            .node
            .get("source")
            .filter(|_| file.kind == Kind::Marketplace);
        for (key, node) in source
            .map(|node| ("source", node))
            .into_iter()
            .chain(plugin.paths())
        {
            judge(file, key, node, takes_bare_names && key == "source", report);
        }
    }
}

fn judge(file: &JsonFile, key: &str, node: &Node, may_be_bare: bool, report: &mut Reporter) {
    let Some(path) = node.as_str().filter(|path| !path.trim().is_empty()) else {
        return;
    };
    let is_source = key == "source";
    let (what, help, is_bare) = if is_source && path.contains(':') {
        (
            "is not a path",
            "Write a remote source as an object, such as `{\"source\": \"url\", \"url\": …}`.",
            false,
        )
    } else if is_source && path.split('/').any(|segment| segment == "..") {
        (
            "has `..` in it",
            "Start from the directory that holds `.claude-plugin`, and stay below it.",
            false,
        )
    } else if path.starts_with('/') || paths::normalise("", path).is_none() {
        (
            "leads out of the plugin",
            "Keep the file inside the plugin, which is installed without its surroundings.",
            false,
        )
    } else if path.starts_with("./")
        || may_be_bare
        || (path == "." && (is_source || key == "skills"))
    {
        return;
    } else {
        (
            "does not start with `./`",
            "Put `./` before it.",
            !path.starts_with('$'),
        )
    };
    let after_quote = Span::point(node.span.start + 1);
    report
        .at(
            &file.source,
            node.span,
            format!("{} in {} {what}. {}", code(path), code(key), loss(file)),
        )
        .subject(format!("{key} {path}"))
        .loses(ClaudeCode, Lost::Unit)
        .help(help)
        .fix(is_bare.then(|| Fix::safe("Start it with `./`", after_quote, "./")));
}
