//! A skill package: a directory with a `SKILL.md`.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use super::bundle;
use super::placement::{self, Placement};
use super::verdict::Verdict;
use crate::hosts::Host;
use crate::hosts::loadout::Found;
use crate::model::files::Files;
use crate::model::loadout::{Holder, Outcome, Place, Reading};
use crate::model::unit::{Problem, Unit};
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
    /// As the author meant it.
    pub(crate) frontmatter: Frontmatter,
    /// What each host makes of the entry file, wherever it lies. A host whose reading is not known has none.
    pub(crate) verdicts: Vec<Verdict>,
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

impl Skill {
    pub(crate) fn dir(&self) -> &str {
        paths::parent(&self.path)
    }

    /// As hosts see it. `None` at the root of a repository, whose name depends on where it is cloned to.
    pub(crate) fn dir_name(&self) -> Option<&str> {
        let name = paths::name(&self.placement.seen_dir);
        (!name.is_empty()).then_some(name)
    }

    /// Whether it lies among documentation or demonstrations, where no host looks.
    pub(crate) fn is_exhibit(&self) -> bool {
        self.placement.readers.all.is_empty() && self.placement.is_among_exhibits
    }

    /// The field that the author meant as `key`, even if it is misspelt, so that one slip is one finding.
    pub(crate) fn meant(&self, key: &str) -> Option<&Field> {
        self.frontmatter.meant(key, KEYS)
    }

    pub(crate) fn verdict(&self, host: Host) -> Option<&Verdict> {
        self.verdicts.iter().find(|verdict| verdict.host == host)
    }

    /// The entry file, then the other Markdown files.
    pub(crate) fn documents(&self) -> impl Iterator<Item = &Arc<Source>> {
        let others = self
            .bundled
            .iter()
            .filter(|source| is_markdown(&source.path));
        std::iter::once(&self.entry).chain(others)
    }
}

/// Reads the skill into `unit`, with a reading for each host that takes grants from a skill.
pub(in crate::hosts) fn load(files: &dyn Files, found: &Found, unit: &mut Unit) {
    let path = &found.id.path;
    let Some(entry) = unit.keep(path, files.text(path)) else {
        return;
    };
    let frontmatter = Frontmatter::parse(&entry);
    if let Some(error) = frontmatter.error.as_ref().filter(|error| error.past_limit) {
        unit.problems.push(Problem::unparsed(&entry, error));
    }
    let placement = placement::of(files, found);
    let dir = paths::parent(path);
    unit.root = dir.to_owned();
    unit.name = effective_name(&frontmatter, &placement.seen_dir);
    unit.scope = (!placement.is_sub_document).then(|| placement.scope.clone());
    for entry in found.entries.iter().filter(|entry| entry.place.is_linked()) {
        unit.places.push(Place {
            seen: paths::parent(&entry.place.seen).to_owned(),
            real: dir.to_owned(),
        });
    }

    let place = Place {
        seen: placement.seen_dir.clone(),
        real: dir.to_owned(),
    };
    let bundled = bundle::read(files, &place, found.is_installed(), unit);
    let scripts = bundled.iter().cloned().filter_map(Script::new).collect();
    let in_plugin = placement.root.is_plugin;
    let verdict = |&host| verdict(host, &entry, &frontmatter, in_plugin);
    let skill = Skill {
        path: path.clone(),
        verdicts: Host::ALL.iter().filter_map(verdict).collect(),
        entry,
        frontmatter,
        placement,
        bundled,
        scripts,
    };
    unit.readings = Host::ALL
        .iter()
        .filter_map(|&host| reading(files, found, &skill, host))
        .collect();
    unit.set_document(skill);
}

/// What `host` makes of a `SKILL.md`, if that is known.
pub(crate) fn verdict(
    host: Host,
    entry: &Source,
    meant: &Frontmatter,
    in_plugin: bool,
) -> Option<Verdict> {
    let profile = host.profile();
    let own = profile.plugin_skill_reader.as_ref().filter(|_| in_plugin);
    Some(own.or(profile.skill_reader.as_ref())?.read(entry, meant))
}

/// Skills travel, so one that `host` does not load from where it lies is read as if it were installed.
fn reading(files: &dyn Files, found: &Found, skill: &Skill, host: Host) -> Option<Reading> {
    let loaded = found
        .entries
        .iter()
        .filter(|entry| entry.is_loaded_by(host));
    let mut roots: Vec<_> = loaded.map(|entry| entry.root.clone()).collect();
    if roots.is_empty() && skill.placement.is_sample {
        return None;
    }
    roots.sort();
    roots.dedup();
    let grants = host.profile().reader.skill_grants(files, skill, &roots)?;
    let outcome = Outcome::Loaded(Box::new(grants));
    Some(Reading {
        host: host.name(),
        roots,
        holder: Holder::Unit,
        outcome,
        is_visit: false,
        imports: Vec::new(),
    })
}

/// The name that hosts know a skill by: its own, or else its directory's.
pub(crate) fn effective_name(frontmatter: &Frontmatter, dir: &str) -> Option<String> {
    let own = frontmatter
        .meant("name", KEYS)
        .and_then(|field| field.value.as_text());
    let mut names = own.into_iter().chain([paths::name(dir)]).map(normal_name);
    names.find(|name| !name.is_empty())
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
    let found = paths::extension(path);
    found.is_some_and(|found| {
        ["md", "markdown", "mdx"]
            .iter()
            .any(|md| found.eq_ignore_ascii_case(md))
    })
}
