//! A unit: the smallest thing that is analysed as a whole.

use std::sync::Arc;

use super::agent::Agent;
use super::deps::Project;
use super::installed::Install;
use super::manifest::Manifest;
use super::skill::Skill;
use super::{ReadError, Source, Span, SyntaxError};
use crate::finding::Gap;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Skill,
    Agent,
    Command,
    Plugin,
    Marketplace,
    Hooks,
    Mcp,
    Lsp,
    Monitors,
    Settings,
    /// A file of a plugin's `bin` or `workflows`.
    Program,
    Manifest,
    /// The lock file of a skill installer.
    SkillLock,
    /// A submodule that holds skills.
    Submodule,
}

impl Kind {
    /// Whether a model reads its files or a host runs them.
    pub(crate) fn reaches_an_agent(self) -> bool {
        !matches!(self, Self::Manifest | Self::SkillLock | Self::Submodule)
    }

    /// The `kind` of a unit in reports.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Skill => "skill",
            Self::SkillLock => "skill-lock",
            Self::Submodule => "submodule",
            Self::Agent => "agent",
            Self::Command => "command",
            Self::Plugin => "plugin",
            Self::Marketplace => "marketplace",
            Self::Hooks => "hooks",
            Self::Mcp => "mcp",
            Self::Lsp => "lsp",
            Self::Monitors => "monitors",
            Self::Settings => "settings",
            Self::Program => "program",
            Self::Manifest => "manifest",
        }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct UnitId {
    /// Its entry file, such as a skill's `SKILL.md`.
    pub(crate) path: String,
    pub(crate) kind: Kind,
}

/// What a host knows a unit by. Two units with one identity collide, and a unit that keeps it has only moved.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Identity {
    pub(crate) kind: Kind,
    /// The directory that it is installed from.
    pub(crate) scope: String,
    pub(crate) name: String,
}

#[derive(Debug)]
pub(crate) struct Unit {
    pub(crate) id: UnitId,
    /// The directory that it fills, or else its entry file.
    pub(crate) root: String,
    pub(crate) name: Option<String>,
    /// [`Identity::scope`]; `None` where names cannot collide.
    pub(crate) scope: Option<String>,
    /// Every text file of it that could be read, the entry file first.
    pub(crate) sources: Vec<Arc<Source>>,
    /// Each becomes an `input/` error.
    pub(crate) problems: Vec<Problem>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) document: Document,
}

#[derive(Debug)]
pub(crate) enum Document {
    /// The entry file could not be read; a problem says why.
    Unread,
    Skill(Box<Skill>),
    /// A subagent or a command.
    Agent(Box<Agent>),
    /// One of Claude Code's JSON files.
    Config(Box<Manifest>),
    Program,
    Manifest(Box<Project>),
    /// What a skill lock or a submodule pins.
    Installs(Vec<Install>),
}

impl Unit {
    /// A unit of one file, before anything is read.
    pub(crate) fn unread(id: &UnitId) -> Self {
        Self {
            id: id.clone(),
            root: id.path.clone(),
            name: None,
            scope: None,
            sources: Vec::new(),
            problems: Vec::new(),
            gaps: Vec::new(),
            document: Document::Unread,
        }
    }

    /// Keeps the outcome of reading `path`, as a source or as a problem.
    pub(crate) fn keep(
        &mut self,
        path: &str,
        read: Result<Arc<Source>, ReadError>,
    ) -> Option<Arc<Source>> {
        match read {
            Ok(source) => {
                self.sources.push(Arc::clone(&source));
                Some(source)
            }
            Err(error) => {
                self.problems.push(Problem::unread(path, &error));
                None
            }
        }
    }

    pub(crate) fn identity(&self) -> Option<Identity> {
        Some(Identity {
            kind: self.id.kind,
            scope: self.scope.clone()?,
            name: self.name.clone()?,
        })
    }

    pub(crate) fn project(&self) -> Option<&Project> {
        match &self.document {
            Document::Manifest(project) => Some(project),
            _ => None,
        }
    }

    pub(crate) fn agent(&self) -> Option<&Agent> {
        match &self.document {
            Document::Agent(agent) => Some(agent),
            _ => None,
        }
    }

    pub(crate) fn manifest(&self) -> Option<&Manifest> {
        match &self.document {
            Document::Config(manifest) => Some(manifest),
            _ => None,
        }
    }

    pub(crate) fn skill(&self) -> Option<&Skill> {
        match &self.document {
            Document::Skill(skill) => Some(skill),
            _ => None,
        }
    }
}

/// Where something is.
#[derive(Debug, Clone)]
pub(crate) enum Place {
    Text(Arc<Source>, Span),
    /// A whole file, whose text is not at hand.
    File(String),
}

impl Place {
    pub(crate) fn path(&self) -> &str {
        match self {
            Self::Text(source, _) => &source.path,
            Self::File(path) => path,
        }
    }
}

/// A file of a unit that skillwire cannot read.
#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub(crate) place: Place,
    /// A clause in lower case, with no full stop.
    pub(crate) reason: String,
    pub(crate) past_limit: bool,
}

impl Problem {
    pub(crate) fn unread(path: &str, error: &ReadError) -> Self {
        let past_limit = matches!(error, ReadError::TooLarge { .. });
        Self {
            place: Place::File(path.to_owned()),
            reason: error.to_string(),
            past_limit,
        }
    }

    pub(crate) fn unparsed(source: &Arc<Source>, error: &SyntaxError) -> Self {
        let place = Place::Text(Arc::clone(source), error.span);
        Self {
            place,
            reason: error.message.clone(),
            past_limit: error.past_limit,
        }
    }
}
