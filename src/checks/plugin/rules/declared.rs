//! What it costs that a hook or a server is malformed, which depends on where it is declared.

use std::sync::Arc;

use crate::checks::{Diagnostic, Lost, Reporter};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::schema::{Defect, Problem};
use crate::model::finding::Level;
use crate::model::loadout::Root;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Source, Span};
use crate::text::phrase::code;

/// What the host refuses whole for a defect that it does not forgive.
#[derive(Clone, Copy)]
pub(super) enum Refused<'a> {
    Settings,
    Agent,
    /// With its directory, if that is in the repository.
    Plugin(Option<&'a str>),
}

impl<'a> Refused<'a> {
    /// `None` in a skill or a command, which loads whatever its hooks are. `root` is that of the declaration.
    pub(super) fn of(unit: &Unit, root: Option<&'a Root>) -> Option<Self> {
        match unit.id.kind {
            Kind::Skill | Kind::Command => None,
            Kind::Settings => Some(Self::Settings),
            Kind::Agent => Some(Self::Agent),
            _ => Some(Self::Plugin(root.map(|root| root.path.as_str()))),
        }
    }

    /// Follows the host's name.
    fn words(&self) -> &'static str {
        match self {
            Self::Settings => "applies none of these settings, not even `deny` rules",
            Self::Agent => "skips the agent without a message",
            Self::Plugin(_) => "does not load the plugin",
        }
    }
}

/// One malformed hook or server.
pub(super) struct Malformed<'a> {
    /// A clause.
    pub(super) what: String,
    /// Whether it names an event or a type that a later release may know.
    pub(super) is_unknown: bool,
    /// Set if the host does not forgive it.
    pub(super) refused: Option<Refused<'a>>,
    /// What the host does otherwise, and the text that it then skips.
    pub(super) skips: (&'static str, Span),
}

impl Malformed<'_> {
    pub(super) fn tell<'r>(
        self,
        report: &'r mut Reporter,
        unit: &Unit,
        source: &Arc<Source>,
        span: Span,
    ) -> &'r mut Diagnostic {
        let host = if self.is_unknown {
            ClaudeCode.with_version()
        } else {
            code(ClaudeCode.name())
        };
        let (otherwise, skipped) = self.skips;
        let does = self.refused.as_ref().map_or(otherwise, Refused::words);
        let finding = report.at(source, span, format!("{}, so {host} {does}.", self.what));
        match self.refused {
            None if self.is_unknown => finding.level(Level::Warning).skips(ClaudeCode, skipped),
            None => finding.skips(ClaudeCode, skipped),
            Some(Refused::Plugin(Some(root))) if unit.id.kind != Kind::Plugin => {
                finding.refuses_plugin(ClaudeCode, root)
            }
            Some(Refused::Plugin(None)) => finding.loses(ClaudeCode, Lost::Part),
            Some(_) => finding.loses(ClaudeCode, Lost::Unit),
        }
    }
}

/// What is wrong with a field, to follow the name of what holds it, and what to do.
pub(super) fn field_fault(defect: &Defect) -> (String, String) {
    let key = code(&defect.key);
    match defect.problem {
        Problem::WrongType { found, .. } if defect.key.is_empty() => (
            format!("is {found}, not an object"),
            "Make it an object.".to_owned(),
        ),
        Problem::WrongType { wanted, .. } | Problem::WrongValue { wanted } => (
            format!("has a value at {key} that is not {}", wanted.name()),
            format!("Make {key} {}.", wanted.name()),
        ),
        _ => (format!("has no {key}"), format!("Set {key}.")),
    }
}
