//! What it costs that a hook or a server is malformed, which depends on where it is declared.

use crate::checks::{Diagnostic, Lost};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::schema::{Defect, Problem};
use crate::model::loadout::Root;
use crate::model::unit::{Kind, Unit};
use crate::text::phrase::code;

/// What the host refuses whole for a defect that it does not forgive.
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
    pub(super) fn words(&self) -> &'static str {
        match self {
            Self::Settings => "applies none of these settings, not even `deny` rules",
            Self::Agent => "skips the agent without a message",
            Self::Plugin(_) => "does not load the plugin",
        }
    }

    pub(super) fn state(&self, unit: &Unit, finding: &mut Diagnostic) {
        match self {
            Self::Plugin(Some(root)) if unit.id.kind != Kind::Plugin => {
                finding.refuses_plugin(ClaudeCode, root)
            }
            Self::Plugin(None) => finding.loses(ClaudeCode, Lost::Part),
            _ => finding.loses(ClaudeCode, Lost::Unit),
        };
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
