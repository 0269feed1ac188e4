//! pip's `requirements.txt`.

use std::sync::Arc;

use super::{indexes, normalise, pep508};
use crate::checks::deps::formats::{
    Dialect, Format, Manifest, Origin, Requirement, Role, Scope, shape,
};
use crate::syntax::{Source, Span};
use crate::text::address::path_of;
use crate::text::mask::without_credentials;
use crate::text::paths;

/// A `-r` or `-c` line.
#[derive(Debug)]
pub(crate) struct Include {
    /// Relative to the including file.
    pub(crate) path: String,
    /// Whether the file only narrows versions, and installs nothing.
    pub(crate) constrains: bool,
    pub(crate) span: Span,
}

pub(crate) fn parse(source: &Arc<Source>) -> (Manifest, Vec<Include>) {
    let mut manifest = Manifest::new(source, Format::Requirements);
    let mut includes = Vec::new();
    let scope = scope_of(&source.path);
    for line in logical_lines(source) {
        let (text, span) = (line.text.trim(), line.span);
        let requirement = match option(text) {
            Some((flag @ ("-r" | "--requirement" | "-c" | "--constraint"), path)) => {
                let constrains = matches!(flag, "-c" | "--constraint");
                includes.push(Include {
                    path: path.trim_matches(['"', '\'']).to_owned(),
                    constrains,
                    span,
                });
                continue;
            }
            Some(("-e" | "--editable", target)) => requirement(target, span),
            Some(_) => {
                indexes::pip(text, source, span, &mut manifest.registries);
                continue;
            }
            None => requirement(text, span),
        };
        match requirement {
            Some(requirement) if requirement.name.is_empty() => {}
            Some(requirement) => {
                let role = if line.indirect {
                    Role::Indirect
                } else {
                    requirement.role
                };
                manifest.requirements.push(Requirement {
                    scope,
                    role,
                    ..requirement
                });
            }
            None => manifest.skip(span, "a line is not a requirement"),
        }
    }
    // A file that is half prose or more is a document, and a word alone on its line is a heading.
    if manifest.unread.len() >= manifest.requirements.len() {
        manifest
            .requirements
            .retain(|requirement| !requirement.range.is_empty());
    }
    (manifest, includes)
}

/// The scope that the file's name implies.
pub(crate) fn scope_of(path: &str) -> Scope {
    let in_docs_or_tests = matches!(
        paths::name(paths::parent(path)),
        "doc" | "docs" | "test" | "tests"
    ) && !paths::parent(paths::parent(path)).ends_with("skills");
    Scope::of_group(paths::name(path)).max(Scope::development_if(in_docs_or_tests))
}

struct Line {
    text: String,
    /// The first of its lines in the file.
    span: Span,
    /// Whether pip-compile's `# via` comment names only other packages.
    indirect: bool,
}

/// Lines with their `\` continuations joined and their comments dropped.
fn logical_lines(source: &Source) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    let mut continued = false;
    for (_, line) in shape::lines(source) {
        let (text, comment) = line.split_at(word_starting(line, "#").unwrap_or(line.len()));
        let (text, continues) = text
            .trim_end()
            .strip_suffix('\\')
            .map_or((text, false), |text| (text, true));
        match lines.last_mut() {
            Some(last) if continued => last.text.push_str(text),
            _ if text.trim().is_empty() => {}
            _ => lines.push(Line {
                text: text.to_owned(),
                span: Span::of(text.trim(), &source.text),
                indirect: false,
            }),
        }
        continued = continues;
        if let Some(last) = lines
            .last_mut()
            .filter(|_| line.starts_with(' ') || !text.is_empty())
        {
            let is_via = comment == "# via" || comment.starts_with("# via ");
            let names_the_project = comment.contains(" -r ") || comment.contains('(');
            last.indirect = (last.indirect || is_via) && !names_the_project;
        }
    }
    lines
}

/// Where `prefix` first stands at the start of `text` or after white space.
fn word_starting(text: &str, prefix: &str) -> Option<usize> {
    text.match_indices(prefix)
        .map(|(at, _)| at)
        .find(|&at| at == 0 || text[..at].ends_with(char::is_whitespace))
}

/// `-r file`, `-rfile` or `--requirement=file`.
fn option(line: &str) -> Option<(&str, &str)> {
    let (flag, value) = match line.strip_prefix('-')? {
        long if long.starts_with('-') => line.split_once(['=', ' ', '\t']).unwrap_or((line, "")),
        _ => line.split_at_checked(2)?,
    };
    Some((flag, value.trim()))
}

/// A requirement, or a bare address or path. A directory has no name.
fn requirement(text: &str, span: Span) -> Option<Requirement> {
    let text = text[..word_starting(text, "--").unwrap_or(text.len())].trim();
    let first = text.split([' ', ';', '@']).next().unwrap_or(text);
    let is_archive = [".whl", ".tar.gz", ".zip"]
        .iter()
        .any(|suffix| first.ends_with(suffix));
    if !(first.contains(['/', '\\']) || first.starts_with('.') || is_archive) {
        return pep508::parse(text, span);
    }
    let address = text.split([' ', ';']).next().unwrap_or(text);
    let origin = Origin::at(address);
    let path = if origin == Origin::Local {
        address
    } else {
        path_of(address)
    };
    let file = paths::name(path.split('@').next().unwrap_or(path));
    let name = match address.split_once("egg=") {
        Some((_, egg)) => egg.split(['&', '[', '=']).next().unwrap_or(egg),
        None if origin == Origin::Local && !is_archive => "",
        None if file.ends_with(".whl") => file.split('-').next().unwrap_or(file),
        None if origin != Origin::Local && file.is_empty() => "unnamed",
        None => [".git", ".tar.gz", ".zip"]
            .iter()
            .fold(file, |file, suffix| file.trim_end_matches(suffix)),
    };
    Some(
        Requirement::new(
            &normalise(name),
            &without_credentials(address),
            Dialect::Pep440,
            span,
        )
        .with_origin(origin),
    )
}
