use super::{loss, own_file};
use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::json_files::JsonFile;
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Node, Span};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/missing-field",
    Level::Error,
    include_str!("missing_field.md"),
    Check::Unit(check),
);

/// The keys that each kind of remote source needs. The list of kinds is open.
const SOURCES: [(&str, &[&str]); 6] = [
    ("github", &["repo"]),
    ("url", &["url"]),
    ("git-subdir", &["url", "path"]),
    ("npm", &["package"]),
    ("archive", &["url"]),
    ("command", &["command"]),
];

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    let Some(file) = own_file(unit) else { return };
    let mut require =
        |node: &Node, what: &str, keys: &[&str]| require(file, node, what, keys, report);
    match (file.kind, &file.tree) {
        (Kind::Plugin, Ok(tree)) => require(tree, "The manifest", &["name"]),
        (Kind::Marketplace, Ok(tree)) => {
            require(tree, "The marketplace", &["name", "owner", "plugins"]);
            tree.get("owner")
                .into_iter()
                .for_each(|owner| require(owner, "`owner`", &["name"]));
            for plugin in file.plugins() {
                let entry = plugin.name().map_or_else(|| "an entry".to_owned(), code);
                let label = plugin.name().map_or_else(|| "This entry".to_owned(), code);
                require(plugin.node, &label, &["name", "source"]);
                let Some(source) = plugin.node.get("source") else {
                    continue;
                };
                let known = SOURCES
                    .iter()
                    .find(|(kind, _)| source.text("source") == Some(kind));
                require(
                    source,
                    &format!("The source of {entry}"),
                    known.map_or(&["source"], |(_, keys)| keys),
                );
            }
        }
        _ => {}
    }
}

fn require(file: &JsonFile, node: &Node, what: &str, keys: &[&str], report: &mut Reporter) {
    let is_blank = |value: &Node| value.as_str().is_some_and(|text| text.trim().is_empty());
    for key in keys
        .iter()
        .filter(|key| node.is_map() && node.get(key).is_none_or(is_blank))
    {
        let opening = Span::new(node.span.start, node.span.start + 1);
        let span = node.field(key).map_or(opening, |field| field.span());
        report
            .at(
                &file.source,
                span,
                format!("{what} has no {}. {}", code(key), loss(file)),
            )
            .subject(format!("{what} {key}"))
            .loses(ClaudeCode, Lost::Unit)
            .help(format!("Set {}.", code(key)));
    }
}
