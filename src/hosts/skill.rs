//! A skill package: a directory with a `SKILL.md`.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::host::Readers;
use crate::model::unit::Unit;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::script::Script;
use crate::syntax::{Field, Source};
use crate::text::paths;

pub(crate) const ENTRY_FILE: &str = "SKILL.md";

/// The frontmatter keys that some host reads.
pub(crate) const KEYS: &[&str] = &[
    "name",
    "description",
    "license",
    "compatibility",
    "metadata",
    "allowed-tools",
    "disallowed-tools",
    "when_to_use",
    "argument-hint",
    "arguments",
    "disable-model-invocation",
    "user-invocable",
    "model",
    "effort",
    "context",
    "agent",
    "background",
    "hooks",
    "paths",
    "shell",
    "command-dispatch",
    "command-tool",
    "command-arg-mode",
];

#[derive(Debug)]
pub(crate) struct Skill {
    /// The path of the entry file. It differs from the source's when that file is a link.
    pub(crate) path: String,
    pub(crate) entry: Arc<Source>,
    pub(crate) frontmatter: Frontmatter,
    pub(crate) placement: Placement,
    /// The package's other text files, without those of skills inside it.
    pub(crate) bundled: Vec<Arc<Source>>,
    /// Those of them that are code. The rules share each one's syntax tree.
    pub(crate) scripts: Vec<Script>,
}

impl Unit {
    pub(crate) fn skill(&self) -> Option<&Skill> {
        self.document()
    }
}

/// What follows from where a skill lives.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Placement {
    pub(crate) readers: Readers,
    /// The directory that hosts install it from.
    pub(crate) scope: String,
    pub(crate) plugin_root: Option<String>,
    /// Whether it lies inside another skill, as one of that skill's documents.
    pub(crate) is_sub_document: bool,
}

impl Skill {
    pub(crate) fn dir(&self) -> &str {
        paths::parent(&self.path)
    }

    /// `None` at the root of a repository, whose name depends on where it is cloned to.
    pub(crate) fn dir_name(&self) -> Option<&str> {
        Some(paths::name(self.dir())).filter(|name| !name.is_empty())
    }

    /// The field that the author meant as `key`, even if it is misspelt, so that one slip is one finding.
    pub(crate) fn meant(&self, key: &str) -> Option<&Field> {
        self.frontmatter.meant(key, KEYS)
    }

    /// The entry file, then the other Markdown files.
    pub(crate) fn documents(&self) -> impl Iterator<Item = &Arc<Source>> {
        std::iter::once(&self.entry).chain(
            self.bundled
                .iter()
                .filter(|source| is_markdown(&source.path)),
        )
    }
}

/// The name that hosts know a skill by: its own, or else its directory's.
pub(crate) fn effective_name(frontmatter: &Frontmatter, dir: &str) -> Option<String> {
    let own = frontmatter
        .meant("name", KEYS)
        .and_then(|field| field.value.as_text())
        .map(normal_name);
    own.filter(|name| !name.is_empty())
        .or_else(|| Some(normal_name(paths::name(dir))).filter(|name| !name.is_empty()))
}

/// A name as the specification compares it: trimmed, and in Unicode form NFKC.
pub(crate) fn normal_name(name: &str) -> String {
    if name.is_ascii() {
        name.trim().to_owned()
    } else {
        name.trim().nfkc().collect()
    }
}

pub(crate) fn is_markdown(path: &str) -> bool {
    paths::extension(path).is_some_and(|found| {
        ["md", "markdown", "mdx"]
            .iter()
            .any(|md| found.eq_ignore_ascii_case(md))
    })
}
