//! Commands that a host runs without asking anyone, and the files that they reach.

use std::sync::Arc;

use crate::model::loadout::Place;
use crate::model::unit::Location;
use crate::syntax::script::Language;
use crate::syntax::shell::{FileRole, NamedFile};
use crate::syntax::{Source, Span};
use crate::text::phrase::code;

/// What makes a host run a command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Trigger {
    /// With its event.
    Hook(String),
    /// With the server's name, as in the next two.
    McpServer(String),
    HeadersHelper(String),
    LanguageServer(String),
    Monitor,
    /// A command in the text of a skill, whose output takes its place.
    Expansion,
    /// With its key.
    Setting(&'static str),
    /// A marketplace entry whose source is a command.
    Install,
    /// Code that the host loads into itself.
    Extension,
}

#[derive(Debug, Clone)]
pub(crate) struct Command {
    pub(crate) trigger: Trigger,
    pub(crate) source: Arc<Source>,
    /// The command as the file writes it, without separate arguments.
    pub(crate) span: Span,
    /// The decoded command with its arguments, as one line of shell.
    pub(crate) line: String,
    /// Whether the file gives the program and its arguments apart, so that no shell reads them.
    pub(crate) has_arguments: bool,
    /// The line without the spacing and quoting that leave its meaning alone. Fingerprints are made from it.
    pub(crate) identity: String,
    /// The line for a message, with the paths that the repository knows. It may hold a password.
    pub(crate) shown: String,
    /// The files of the repository that it may name, whether or not they exist.
    pub(crate) files: Vec<NamedFile>,
    /// Where it runs. A skill that two projects load has two.
    pub(crate) environments: Arc<[Environment]>,
}

impl Trigger {
    /// What runs the command, as the subject of a sentence.
    pub(crate) fn runner(&self) -> String {
        match self {
            Self::Hook(event) => format!("the {} hook", code(event)),
            Self::McpServer(name) | Self::LanguageServer(name) => {
                format!("the server {}", code(name))
            }
            Self::Expansion => "a command in the text".to_owned(),
            Self::Setting(key) => format!("the setting {}", code(key)),
            _ => "a command".to_owned(),
        }
    }
}

impl Command {
    pub(crate) fn location(&self) -> Location {
        Location::Text(Arc::clone(&self.source), self.span)
    }

    /// What the host's variable `name` stands for.
    pub(crate) fn variable(&self, name: &str) -> Option<&str> {
        let mut variables = self.environments.first()?.variables.iter();
        variables
            .find(|(own, _)| *own == name)
            .map(|(_, dir)| dir.as_str())
    }

    /// Whether it runs on other people's machines, from an installed copy of a plugin.
    pub(crate) fn is_in_plugin(&self) -> bool {
        self.environments
            .first()
            .is_some_and(|environment| environment.is_plugin)
    }
}

/// What a command's paths start from.
#[derive(Debug, Clone, Default)]
pub(crate) struct Environment {
    /// The working directory, if it is in the repository.
    pub(crate) directory: Option<String>,
    /// The host's variables that stand for directories of the repository.
    pub(crate) variables: Vec<(&'static str, String)>,
    pub(crate) is_plugin: bool,
}

/// A text file that an unattended command reaches, itself or through other scripts.
#[derive(Debug, Clone)]
pub(crate) struct ReachedFile {
    pub(crate) place: Place,
    pub(crate) source: Arc<Source>,
    pub(crate) trigger: Trigger,
    /// The span of the first command that reaches it.
    pub(crate) started_at: Span,
    /// How another script starts it, if one does so whatever happens and no command names it.
    pub(crate) inner_role: Option<FileRole>,
    /// Whether it decides what runs. If not, the command only reads it.
    pub(crate) is_run: bool,
    /// Whether it is executed or given to an interpreter, and is no mere argument.
    pub(crate) is_code: bool,
    pub(crate) interpreter: Option<Language>,
}
