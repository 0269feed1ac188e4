//! Where a page's mentions of other files lead, on one side of a change or across it.

use std::sync::Arc;

use super::agent::Agent;
use super::skill::Skill;
use crate::model::change::Changes;
use crate::model::files::{EntryKind, Files, ReadError};
use crate::syntax::mentions::{self, Anchor, Depth, Form, Mention};
use crate::syntax::{Source, Span};
use crate::text::paths;

/// Files that most projects have. Prose that names one means the user's, wherever the skill has its own.
const COMMON_FILES: [&str; 17] = [
    ".env",
    ".gitignore",
    "AGENTS.md",
    "CHANGELOG.md",
    "CLAUDE.md",
    "CONTRIBUTING.md",
    "Cargo.toml",
    "GEMINI.md",
    "README.md",
    "SKILL.md",
    "go.mod",
    "package-lock.json",
    "package.json",
    "pyproject.toml",
    "requirements.txt",
    "tsconfig.json",
    "yarn.lock",
];

/// The directories that the paths in one document may start from.
#[derive(Debug, Clone)]
pub(crate) struct Origins<'a> {
    document: String,
    skill: Option<&'a str>,
    plugin: Option<&'a str>,
    /// What `${CLAUDE_PROJECT_DIR}` stands for, if that is in the repository.
    project: Option<&'a str>,
}

impl<'a> Origins<'a> {
    pub(crate) fn of(skill: &'a Skill, document: &str) -> Self {
        let plugin = skill.placement.plugin_root.as_deref();
        Self {
            document: paths::parent(document).to_owned(),
            skill: Some(skill.dir()),
            plugin,
            project: Some(""),
        }
    }

    pub(crate) fn of_agent(agent: &'a Agent) -> Self {
        let root = &agent.location.root;
        Self {
            document: paths::parent(&agent.entry.path).to_owned(),
            skill: None,
            plugin: root.is_plugin.then_some(&root.path),
            project: (!root.is_plugin).then_some(&root.path),
        }
    }

    /// The same document's, before its skill moved from `old`.
    fn before(&self, old: &'a Skill) -> Self {
        let rest = self.skill.and_then(|dir| paths::below(dir, &self.document));
        let document = rest.map(|rest| paths::join(old.dir(), rest));
        Self {
            document: document.unwrap_or_else(|| self.document.clone()),
            ..Self::of(old, "")
        }
    }

    /// Where `mention` may start from, most likely first. The slots mean the same for every document.
    pub(crate) fn for_mention(&self, mention: &Mention) -> [Option<&str>; 4] {
        match mention.anchor {
            Some(Anchor::Skill | Anchor::Supposed) => [None, self.skill, None, None],
            Some(Anchor::Installed) => [None, self.skill.map(paths::parent), None, None],
            Some(Anchor::Plugin) => [None, None, self.plugin, None],
            Some(Anchor::Project) => [None, None, None, self.project],
            None => [
                Some(&self.document),
                self.skill,
                self.plugin
                    .or(self.project.filter(|_| self.skill.is_none())),
                Some(""),
            ],
        }
    }

    /// Whether `mention` certainly leads nowhere. What lies in a submodule or outside cannot be judged.
    pub(crate) fn is_missing(&self, files: &dyn Files, mention: &Mention) -> bool {
        let origins = self.for_mention(mention).into_iter().flatten();
        let mut failures =
            origins.map(|origin| files.resolve(&paths::join(origin, &mention.path)).err());
        let is_absent =
            |failure: &Option<_>| matches!(failure, Some(ReadError::Missing | ReadError::LinkLoop));
        failures.next().is_some_and(|nearest| is_absent(&nearest))
            && failures.all(|failure| is_absent(&failure) || failure == Some(ReadError::Outside))
    }
}

/// The mentions in one of a skill's documents.
pub(crate) fn mentions_in(skill: &Skill, document: &Arc<Source>, depth: Depth) -> Vec<Mention> {
    mentions::find(document, body(skill, document), depth)
}

/// The Markdown of one of a skill's documents.
pub(crate) fn body(skill: &Skill, document: &Arc<Source>) -> Span {
    if Arc::ptr_eq(document, &skill.entry) {
        skill.frontmatter.body
    } else {
        document.content()
    }
}

/// What a mention led to in the base.
#[derive(Debug)]
pub(crate) struct Lost {
    pub(crate) target: String,
    /// The directory of the head that the mention starts from.
    pub(crate) origin: String,
}

/// The target of a mention that the change leaves dangling. `old` is the skill as the base has it.
pub(crate) fn lost(
    change: &dyn Changes,
    old: &Skill,
    origins: &Origins<'_>,
    mention: &Mention,
) -> Option<Lost> {
    let is_certain = mention.form == Form::Link || mention.anchor.is_some();
    if !is_certain && is_common_file(&mention.path) {
        return None;
    }
    let before = origins.before(old);
    let mut candidates = before
        .for_mention(mention)
        .into_iter()
        .zip(origins.for_mention(mention));
    let (found, origin) = candidates.find_map(|(then, now)| {
        Some((
            change
                .base()
                .resolve(&paths::join(then?, &mention.path))
                .ok()?,
            now?,
        ))
    })?;
    // A bare `scripts/` is a kind of directory as often as it is this one.
    let is_vague = found.kind != EntryKind::File
        && !is_certain
        && !mention.path.trim_end_matches('/').contains('/');
    (!is_vague && origins.is_missing(change.head(), mention)).then(|| Lost {
        target: found.path,
        origin: origin.to_owned(),
    })
}

/// Whether nearly every project has a file of this name.
pub(crate) fn is_common_file(path: &str) -> bool {
    COMMON_FILES.contains(&path)
}
