//! A unit: the smallest thing that is analysed as a whole.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::gap::Gap;
use super::grant::{Command, Grants, ReachedFile};
use super::loadout::{Place, Reading};
use super::objection::{Objection, Reference};
use crate::syntax::{ReadError, Source, Span, SyntaxError};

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
    /// Code that a host runs or offers by its place: a plugin's `bin` or `workflows`, or a host's extension.
    Program,
    /// `AGENTS.md`, a rule file or their kin, with what it imports.
    Instructions,
    /// A workflow of GitHub Actions that starts an agent.
    Workflow,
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

    /// Whether what such a file grants joins what the others of its project or plugin do.
    pub(crate) fn holds_for_its_root(self) -> bool {
        matches!(
            self,
            Self::Settings | Self::Hooks | Self::Mcp | Self::Lsp | Self::Plugin
        )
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
            Self::Instructions => "instructions",
            Self::Workflow => "workflow",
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
    /// The paths of its files that are no text, or too large to tell.
    pub(crate) binaries: Vec<String>,
    /// Each becomes an `input/` error.
    pub(crate) problems: Vec<Problem>,
    pub(crate) gaps: Vec<Gap>,
    /// What each host that takes grants from it makes of it.
    pub(crate) readings: Vec<Reading>,
    /// What hosts do not take in it. Claude Code's own formats keep theirs in the document.
    pub(crate) objections: Vec<Objection>,
    pub(crate) references: Vec<Reference>,
    /// Whether it is a unit only while it holds something for an agent, as an editor's settings are.
    pub(crate) counts_by_content: bool,
    /// Whether it is only second-hand that a host runs its commands.
    pub(crate) is_unconfirmed: bool,
    /// The text files that its unattended commands reach. They are among its sources too.
    pub(crate) scripts: Vec<ReachedFile>,
    /// The paths that its commands, its manifest and its imports name, whether or not anything is there.
    pub(crate) named_paths: Vec<String>,
    /// The files and directories of it that hosts see under another path.
    pub(crate) places: Vec<Place>,
    /// The parsed form. Its type belongs to a host or a family, which this folder does not know.
    document: Option<Box<dyn Any + Send + Sync>>,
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
            binaries: Vec::new(),
            problems: Vec::new(),
            gaps: Vec::new(),
            readings: Vec::new(),
            objections: Vec::new(),
            references: Vec::new(),
            counts_by_content: false,
            is_unconfirmed: false,
            scripts: Vec::new(),
            named_paths: Vec::new(),
            places: Vec::new(),
            document: None,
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

    /// What it grants in each host that loads it.
    pub(crate) fn grants(&self) -> impl Iterator<Item = &Grants> {
        self.readings.iter().filter_map(Reading::grants)
    }

    /// Every command that some host runs for it without asking anyone. One that several hosts run comes once.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &Command> {
        let mut seen = FxHashSet::default();
        let all = self.grants().flat_map(Grants::all_commands);
        all.filter(move |command| seen.insert((&command.source.path, command.span, &command.line)))
    }

    /// Whether several hosts read it.
    pub(crate) fn is_shared(&self) -> bool {
        self.readings
            .windows(2)
            .any(|pair| pair[0].host != pair[1].host)
    }

    /// Adds what another host makes of the same file. The first host's name and document stay.
    pub(crate) fn join(&mut self, other: Self) {
        let known: FxHashSet<_> = self.sources.iter().map(|it| it.path.clone()).collect();
        let sources = other.sources.into_iter();
        self.sources
            .extend(sources.filter(|source| !known.contains(&source.path)));
        let told: FxHashSet<_> = self
            .problems
            .iter()
            .map(|it| it.location.path().to_owned())
            .collect();
        let problems = other.problems.into_iter();
        self.problems
            .extend(problems.filter(|problem| !told.contains(problem.location.path())));
        self.binaries.extend(other.binaries);
        self.gaps.extend(other.gaps);
        self.readings.extend(other.readings);
        self.objections.extend(other.objections);
        self.references.extend(other.references);
        self.scripts.extend(other.scripts);
        self.named_paths.extend(other.named_paths);
        self.places.extend(other.places);
        if self.document.is_none() {
            self.document = other.document;
            self.name = self.name.take().or(other.name);
            self.scope = self.scope.take().or(other.scope);
        }
    }

    /// The parsed form, if it is a `T`. The owner of each `T` declares an accessor beside it.
    pub(crate) fn document<T: Any>(&self) -> Option<&T> {
        self.document.as_deref()?.downcast_ref()
    }

    pub(crate) fn set_document(&mut self, document: impl Any + Send + Sync) {
        self.document = Some(Box::new(document));
    }

    /// Whether it has no parsed form. A problem then says why.
    pub(crate) fn is_unread(&self) -> bool {
        self.document.is_none()
    }
}

/// Where something is.
#[derive(Debug, Clone)]
pub(crate) enum Location {
    Text(Arc<Source>, Span),
    /// A whole file, whose text is not at hand.
    File(String),
}

impl Location {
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
    pub(crate) location: Location,
    /// A clause in lower case, with no full stop.
    pub(crate) reason: String,
    pub(crate) past_limit: bool,
}

impl Problem {
    pub(crate) fn unread(path: &str, error: &ReadError) -> Self {
        let past_limit = matches!(error, ReadError::TooLarge { .. } | ReadError::TooManyLinked);
        Self {
            location: Location::File(path.to_owned()),
            reason: error.to_string(),
            past_limit,
        }
    }

    pub(crate) fn unparsed(source: &Arc<Source>, error: &SyntaxError) -> Self {
        let location = Location::Text(Arc::clone(source), error.span);
        Self {
            location,
            reason: error.message.clone(),
            past_limit: error.past_limit,
        }
    }
}
