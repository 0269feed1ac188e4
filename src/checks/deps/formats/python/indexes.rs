//! The settings by which pip, uv, Poetry and Pipenv take packages from other indexes.

use std::sync::Arc;

use crate::checks::deps::formats::shape::items_at;
use crate::checks::deps::formats::{Registries, Serves};
use crate::syntax::{Node, Source, Span, one_or_many};

/// pip's options, by their long names, which are uv's keys too.
const OPTIONS: [(&str, Serves); 4] = [
    ("index-url", Serves::All),
    ("pypi-url", Serves::All),
    ("extra-index-url", Serves::Any),
    ("find-links", Serves::Linked),
];

/// A line of a requirements file that holds only options. It may hold several.
pub(super) fn pip(line: &str, source: &Arc<Source>, span: Span, registries: &mut Registries) {
    let mut words = line.split_whitespace();
    while let Some(word) = words.next() {
        let (name, attached) = match (word.strip_prefix("--"), word.split_at_checked(2)) {
            (Some(long), _) => long.split_once('=').unwrap_or((long, "")),
            (None, Some(("-i", attached))) => ("index-url", attached),
            (None, Some(("-f", attached))) => ("find-links", attached),
            _ => continue,
        };
        // pip takes any start of a long name.
        let is_meant = |option: &str| !name.is_empty() && option.starts_with(name);
        let Some((_, serves)) = OPTIONS.into_iter().find(|(option, _)| is_meant(option)) else {
            continue;
        };
        let address = match attached {
            "" => words.next().unwrap_or_default(),
            attached => attached,
        };
        registries.add_index(address.trim_matches(['"', '\'']), serves, source, span);
    }
}

/// The table `[tool.uv]`.
pub(super) fn uv(table: &Node, source: &Arc<Source>, registries: &mut Registries) {
    for index in items_at(table, &["index"]) {
        let name = index.text("name");
        let serves = if is_set(index, "explicit") {
            assigned(name)
        } else if is_set(index, "default") {
            all(name)
        } else {
            Serves::Any
        };
        add(index, serves, source, registries);
        registries.private.extend(name.map(str::to_owned));
    }
    for table in std::iter::once(table).chain(table.get("pip")) {
        for (key, serves) in OPTIONS {
            for item in table.get(key).map_or(&[][..], one_or_many) {
                let address = item.as_str().unwrap_or_default();
                registries.add_index(address, serves.clone(), source, item.span);
            }
        }
    }
}

/// The table `[tool.poetry]`. A source with no priority is a primary one, which turns the default index off.
pub(super) fn poetry(table: &Node, source: &Arc<Source>, registries: &mut Registries) {
    for index in items_at(table, &["source"]) {
        let name = index.text("name");
        let serves = match index.text("priority") {
            Some("explicit") => assigned(name),
            Some("supplemental" | "secondary") => Serves::Any,
            _ if is_set(index, "secondary") => Serves::Any,
            _ => Serves::All,
        };
        add(index, serves, source, registries);
        registries.private.extend(name.map(str::to_owned));
    }
}

/// Pipenv's sources. Gives the name of the first, which is the default.
pub(super) fn pipenv<'a>(
    sources: &'a [Node],
    source: &Arc<Source>,
    registries: &mut Registries,
) -> Option<&'a str> {
    let (first, others) = sources.split_first()?;
    add(first, all(first.text("name")), source, registries);
    for index in others {
        let name = index.text("name");
        add(index, assigned(name), source, registries);
        registries.private.extend(name.map(str::to_owned));
    }
    first.text("name")
}

fn add(index: &Node, serves: Serves, source: &Arc<Source>, registries: &mut Registries) {
    if let Some(url) = index.get("url") {
        registries.add_index(url.as_str().unwrap_or_default(), serves, source, url.span);
    }
}

fn is_set(table: &Node, key: &str) -> bool {
    table.get(key).and_then(Node::as_bool) == Some(true)
}

fn all(name: Option<&str>) -> Serves {
    if name.is_some_and(|name| name.eq_ignore_ascii_case("pypi")) {
        Serves::AllAsDefault
    } else {
        Serves::All
    }
}

fn assigned(name: Option<&str>) -> Serves {
    Serves::Assigned(name.unwrap_or_default().to_owned())
}
