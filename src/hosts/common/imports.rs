//! The files outside a unit that its text brings before the model: what `@path` attaches, and the documents
//! that it links to or names from a host's variable. The text rules read them with the unit.

use rustc_hash::FxHashSet;

use super::package;
use super::skill::is_markdown;
use super::text_file::{self, Content};
use crate::model::files::Files;
use crate::model::loadout::Place;
use crate::model::unit::{Kind, Unit};
use crate::syntax::mentions::{self, Anchor, Depth};
use crate::syntax::{ReadError, Source};
use crate::text::paths;

/// Each path that follows an `@` in `source`, as it is written.
fn attached(source: &Source) -> impl Iterator<Item = &str> {
    let text = source.text.as_str();
    memchr::memchr_iter(b'@', text.as_bytes()).filter_map(move |at| {
        if !text[..at]
            .chars()
            .next_back()
            .is_none_or(char::is_whitespace)
        {
            return None;
        }
        let word = text[at + 1..].split(char::is_whitespace).next()?;
        Some(word.trim_end_matches(['.', ',', ';', ':', ')']))
    })
}

/// Adds those files of a skill, an agent or a command to its sources.
pub(in crate::hosts) fn attach(files: &dyn Files, unit: &mut Unit) {
    let mut known: Option<FxHashSet<String>> = None;
    for path in named(unit) {
        let Ok(real) = files.file_at(&path) else {
            continue;
        };
        let known = known.get_or_insert_with(|| {
            unit.sources
                .iter()
                .map(|source| source.path.clone())
                .collect()
        });
        // A file of another skill is read with that skill.
        if !known.insert(real.clone()) || package::is_inside_one(files, &real) {
            continue;
        }
        match text_file::read(files, &real, false) {
            Ok(Content::Text(source)) => unit.sources.push(source),
            Err(error @ (ReadError::TooLarge { .. } | ReadError::Io(_))) => {
                unit.gaps.push(text_file::gap(&real, &error.to_string()));
            }
            _ => {}
        }
        if path != real {
            unit.places.push(Place {
                seen: path.clone(),
                real,
            });
        }
        unit.named_paths.push(path);
    }
}

/// The paths that the entry file may mean, whether or not anything is there.
fn named(unit: &Unit) -> Vec<String> {
    let Some(prompt) = unit.prompt() else {
        return Vec::new();
    };
    let (source, root) = (prompt.entry, prompt.root);
    let dir = paths::parent(&source.path);
    let mut found = Vec::new();
    if unit.id.kind != Kind::Agent {
        for written in attached(source) {
            let from_variable = written
                .split_once('/')
                .filter(|(start, _)| start.starts_with("${CLAUDE_"));
            let written = from_variable.map_or(written, |(_, rest)| rest);
            found.extend(
                [&root.path, dir]
                    .into_iter()
                    .filter_map(|from| paths::normalise(from, written)),
            );
        }
    }
    // A link leaves the unit's directory only by going up.
    if !source.text.contains("../") && !source.text.contains("CLAUDE_") {
        return found;
    }
    for mention in mentions::find(source, prompt.frontmatter.body, Depth::Certain) {
        let from = match mention.anchor {
            Some(Anchor::Plugin) if root.is_plugin => root.path.as_str(),
            Some(Anchor::Project) if !root.is_plugin => root.path.as_str(),
            None | Some(Anchor::Skill) => dir,
            _ => continue,
        };
        if is_markdown(&mention.path) {
            found.extend(paths::normalise(from, &mention.path));
        }
    }
    found
}
