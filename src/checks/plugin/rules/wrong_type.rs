use super::{loss, own_file};
use crate::checks::{Check, Context, Fix, Lost, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::json_files::JsonFile;
use crate::hosts::claude_code::refusals::{
    SETTINGS_FLAGS, SETTINGS_LISTS, SETTINGS_OBJECTS, SETTINGS_TEXTS,
};
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Node, Span, Value};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/wrong-type",
    Level::Error,
    include_str!("wrong_type.md"),
    Check::Unit(check),
);

#[derive(Debug, Clone, Copy)]
enum Shape {
    Text,
    Texts,
    Flag,
    Object,
    Objects,
    List,
    Paths,
    PathsOrObject,
    TextOrObject,
}

use Shape::{Flag, List, Object, Objects, Paths, PathsOrObject, Text, TextOrObject, Texts};

/// Keys, with `.` between levels, by the shape of their values.
type Shapes = &'static [(Shape, &'static [&'static str])];

const PLUGIN: Shapes = &[
    (
        Text,
        &[
            "name",
            "displayName",
            "version",
            "description",
            "homepage",
            "repository",
            "license",
            "author.name",
        ],
    ),
    (Texts, &["keywords"]),
    (Flag, &["defaultEnabled"]),
    (Object, &["author", "userConfig"]),
    (List, &["channels", "dependencies"]),
    (Paths, &["skills", "agents", "workflows", "outputStyles"]),
    (
        PathsOrObject,
        &["commands", "hooks", "mcpServers", "lspServers"],
    ),
];
const ENTRY: Shapes = &[
    (Text, &["category"]),
    (Texts, &["tags"]),
    (Flag, &["strict"]),
    (TextOrObject, &["source"]),
];
const MARKETPLACE: Shapes = &[
    (Text, &["name", "owner.name"]),
    (Object, &["owner"]),
    (Objects, &["plugins"]),
];
const SETTINGS: Shapes = &[
    (Object, SETTINGS_OBJECTS),
    (Texts, SETTINGS_LISTS),
    (Text, SETTINGS_TEXTS),
    (Flag, SETTINGS_FLAGS),
];

impl Shape {
    fn fits(self, node: &Node) -> bool {
        let is_text = |node: &Node| node.as_str().is_some();
        let all = |fits: &dyn Fn(&Node) -> bool| matches!(&node.value, Value::List(items) if items.iter().all(fits));
        match self {
            Text => is_text(node),
            Texts => all(&is_text),
            Flag => node.as_bool().is_some(),
            Object => node.is_map(),
            Objects => all(&Node::is_map),
            List => all(&|_| true),
            Paths => is_text(node) || all(&is_text),
            PathsOrObject => TextOrObject.fits(node) || all(&|item| TextOrObject.fits(item)),
            TextOrObject => is_text(node) || node.is_map(),
        }
    }

    fn name(self) -> &'static str {
        match self {
            Text => "a string",
            Texts => "a list of strings",
            Flag => "`true` or `false`",
            Object => "an object",
            Objects => "a list of objects",
            List => "a list",
            Paths => "a path or a list of paths",
            PathsOrObject => "a path, a list of paths or an object",
            TextOrObject => "a path or an object",
        }
    }
}

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    let Some(file) = own_file(unit).filter(|file| file.kind != Kind::Monitors) else {
        return;
    };
    let Ok(tree) = &file.tree else { return };
    if !tree.is_map() {
        let message = format!(
            "The file holds {}, not an object. {}",
            tree.kind(),
            loss(file)
        );
        report
            .at(&file.source, Span::point(tree.span.start), message)
            .loses(ClaudeCode, Lost::Unit)
            .help("Put its fields between `{` and `}`.");
        return;
    }
    match file.kind {
        Kind::Plugin => compare(file, tree, "", PLUGIN, report),
        Kind::Settings => compare(file, tree, "", SETTINGS, report),
        Kind::Mcp => compare(file, tree, "", &[(Object, &["mcpServers"])], report),
        Kind::Marketplace => {
            compare(file, tree, "", MARKETPLACE, report);
            for plugin in file.plugins() {
                for shapes in [PLUGIN, ENTRY] {
                    compare(
                        file,
                        plugin.node,
                        plugin.name().unwrap_or_default(),
                        shapes,
                        report,
                    );
                }
            }
        }
        _ => {}
    }
}

fn compare(file: &JsonFile, holder: &Node, entry: &str, shapes: Shapes, report: &mut Reporter) {
    for (shape, key) in shapes
        .iter()
        .flat_map(|(shape, keys)| keys.iter().map(|key| (*shape, *key)))
    {
        let found = key.split('.').try_fold(holder, Node::get);
        let Some(node) = found.filter(|node| !shape.fits(node)) else {
            continue;
        };
        let found = match (&node.value, shape) {
            (Value::List(_), Texts | Objects | Paths | PathsOrObject) => "a list with other values",
            (Value::Map(_), _) => "an object",
            _ => node.kind(),
        };
        let written = file.source.slice(node.span);
        let mended = match (shape, &node.value) {
            (Object, Value::String(_)) if key == "author" || key == "owner" => {
                Some(format!("{{\"name\": {written}}}"))
            }
            (Texts, Value::String(_)) => Some(format!("[{written}]")),
            (Text, Value::Number(_)) => Some(format!("\"{written}\"")),
            _ => None,
        };
        let title = format!("Make it {}", shape.name());
        report
            .at(
                &file.source,
                node.span,
                format!(
                    "{} is {found}, not {}. {}",
                    code(key),
                    shape.name(),
                    loss(file)
                ),
            )
            .subject(format!("{entry} {key}"))
            .loses(ClaudeCode, Lost::Unit)
            .help(format!("{title}."))
            .fix(mended.map(|text| Fix::suggested(title, node.span, text)));
    }
}
