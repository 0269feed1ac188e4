//! What a skill, an agent or a command is called.

use super::formats::invocations::{Form, Invocation};
use crate::hosts::claude_code::plugins;
use crate::hosts::loadout::LoadoutEntry;
use crate::model::files::Files;
use crate::model::unit::Kind;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Source, Span};
use crate::text::paths;

pub(super) struct Named {
    /// The names that a host answers to, without the plugin's prefix. The first is the usual one.
    pub(super) own: Vec<String>,
    /// Others that a sentence may know it by, such as that of an agent's file.
    informal: Vec<String>,
    prefix: Option<String>,
    is_an_agent: bool,
}

/// A name, with how exact it has to be.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum Name {
    /// Only an agent answers to it.
    Dispatched(String),
    /// It goes to a host as it is written.
    Called(String),
    /// A model reads it, and finds what is meant.
    Spoken(String),
}

impl Name {
    pub(super) fn of(called: Invocation<'_>) -> Self {
        let name = called.name.to_owned();
        match called.form {
            Form::Dispatch => Self::Dispatched(name),
            _ if name.contains(':') => Self::Called(name),
            _ => Self::Spoken(name),
        }
    }

    pub(super) fn text(&self) -> &str {
        let (Self::Dispatched(text) | Self::Called(text) | Self::Spoken(text)) = self;
        text
    }
}

impl Named {
    pub(super) fn of(files: &dyn Files, entry: &LoadoutEntry) -> Self {
        let (seen, root) = (&entry.place.seen, &entry.root);
        let source = files.text(&entry.place.real).ok();
        let declared = source
            .as_deref()
            .and_then(|source| Some(source.slice(declared_name(source)?)));
        let file = paths::stem_and_extension(seen).0;
        let stem = file.trim_end_matches(".agent").trim_end_matches(".prompt");
        let chosen = declared.unwrap_or(stem);
        let folder = paths::below(&entry.scope, paths::parent(seen)).unwrap_or_default();
        let grouped = |name: &str| paths::join(folder, name).replace('/', ":");
        let is_claudes = stem == file && (root.is_plugin || seen.contains(".claude/"));
        let (own, informal) = match entry.kind {
            Kind::Skill => {
                let dir = paths::name(paths::parent(seen));
                (
                    vec![dir.to_owned(), declared.unwrap_or(dir).to_owned()],
                    Vec::new(),
                )
            }
            Kind::Agent if is_claudes && root.is_plugin => {
                (vec![grouped(chosen)], vec![chosen, stem])
            }
            Kind::Agent if is_claudes => (vec![chosen.to_owned()], vec![stem]),
            Kind::Agent => (vec![chosen.to_owned(), stem.to_owned()], Vec::new()),
            _ => (vec![grouped(stem)], vec![stem, chosen]),
        };
        Self {
            own: own.into_iter().filter(|name| !name.is_empty()).collect(),
            informal: informal.into_iter().map(str::to_owned).collect(),
            is_an_agent: entry.kind == Kind::Agent,
            prefix: root
                .is_plugin
                .then(|| plugins::name(files, &root.path))
                .flatten(),
        }
    }

    pub(super) fn usual(&self) -> &str {
        self.own.first().map_or("", String::as_str)
    }

    pub(super) fn in_full(&self) -> String {
        self.with_prefix(self.usual())
    }

    /// Whether `name` is one of its names with no prefix.
    pub(super) fn is_bare(&self, name: &str) -> bool {
        self.own
            .iter()
            .chain(&self.informal)
            .any(|known| known == name)
    }

    fn with_prefix(&self, name: &str) -> String {
        self.prefix
            .as_ref()
            .map_or(name.to_owned(), |prefix| format!("{prefix}:{name}"))
    }

    pub(super) fn all(self) -> Vec<Name> {
        let own = self
            .own
            .iter()
            .flat_map(|name| [name.clone(), self.with_prefix(name)]);
        let mut all = Vec::new();
        for name in own {
            all.extend(self.is_an_agent.then(|| Name::Dispatched(name.clone())));
            all.extend([Name::Called(name.clone()), Name::Spoken(name)]);
        }
        all.extend(self.informal.into_iter().map(Name::Spoken));
        all
    }
}

/// Where the frontmatter has its `name`, without quotes.
pub(super) fn declared_name(source: &Source) -> Option<Span> {
    let frontmatter = Frontmatter::parse(source);
    let written = source.slice(frontmatter.get("name")?.span);
    let name = written.trim_matches(['"', '\'']).trim();
    (!name.is_empty()).then(|| Span::of(name, &source.text))
}
