//! The effects of code that are worth a reviewer's time.

use super::{hosts, places};
use crate::checks::power::risk::AbilityKind;
use crate::syntax::effects::{Action, Effect, HOLE};
use crate::text::phrase::lists;

/// A target that cannot be worked out, or that stands for all.
pub(super) const ANY: &str = "*";

/// In the order in which a sentence names them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::checks::power) enum AccessKind {
    CredentialFile,
    CredentialCommand,
    Environment,
    /// An agent's configuration, a shell's start-up file or a path of the system is written.
    Write,
    Binary,
    EnvFile,
    Secret,
    Host,
    Install,
    Sudo,
    /// Any other place in the home directory is written.
    OwnState,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::checks::power) struct Access {
    pub(in crate::checks::power) kind: AccessKind,
    /// With `*` for what is not known.
    pub(in crate::checks::power) target: String,
}

impl AccessKind {
    /// Public, as `kind` in `data.reach`.
    pub(in crate::checks::power) fn name(self) -> &'static str {
        match self {
            Self::CredentialFile => "credential-file",
            Self::CredentialCommand => "credential-command",
            Self::Environment => "environment",
            Self::Write => "write",
            Self::Binary => "binary",
            Self::Secret => "secret",
            Self::Host => "host",
            Self::EnvFile => "env-file",
            Self::Install => "install",
            Self::Sudo => "sudo",
            Self::OwnState => "own-state",
        }
    }

    pub(in crate::checks::power) fn ability(self) -> AbilityKind {
        match self {
            Self::Host => AbilityKind::Network,
            Self::Write | Self::OwnState => AbilityKind::Edit,
            Self::Binary => AbilityKind::Binary,
            Self::Install => AbilityKind::Install,
            Self::Sudo => AbilityKind::Shell,
            _ => AbilityKind::Secret,
        }
    }

    /// Whether it yields credentials that were not handed to the code.
    pub(super) fn is_credential(self) -> bool {
        matches!(
            self,
            Self::CredentialFile | Self::CredentialCommand | Self::Environment
        )
    }
}

impl Access {
    pub(super) fn new(kind: AccessKind, target: &str) -> Self {
        let mut target = target.replace(HOLE, ANY);
        while target.contains("**") {
            target = target.replace("**", ANY);
        }
        Self { kind, target }
    }

    pub(super) fn of(effect: &Effect) -> Option<Self> {
        let object = effect.object.as_str();
        let plain = |kind| Some(Self::new(kind, object));
        match effect.action {
            Action::Contact => Some(Self::new(AccessKind::Host, &hosts::remote(object)?)),
            Action::ReadVariable if is_secret(object) => plain(AccessKind::Secret),
            Action::ReadVariable => None,
            Action::ReadEnvironment => Some(Self::new(AccessKind::Environment, ANY)),
            Action::Read => places::read(object),
            Action::Write => places::written(object),
            Action::AskForCredential => plain(AccessKind::CredentialCommand),
            Action::Install if object.contains(HOLE) => Some(Self::new(AccessKind::Install, ANY)),
            Action::Install => Some(Self::new(AccessKind::Install, &object.to_lowercase())),
            Action::Elevate => plain(AccessKind::Sudo),
        }
    }
}

fn is_secret(variable: &str) -> bool {
    /// Before `KEY` or `TOKEN`, these make the name that of something public.
    const PUBLIC: &str =
        "PUBLIC PUBLISHABLE CACHE SORT PARTITION PRIMARY PROJECT ISSUE SPACE IDEMPOTENCY PAGE NEXT";
    let name = variable.to_ascii_uppercase();
    let words: Vec<_> = name.split('_').collect();
    let (last, before) = match words[..] {
        [.., before, last] => (last, before),
        _ => (name.as_str(), ""),
    };
    let is_name = name
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || c == '_' || c == HOLE);
    let ends_so = last == "KEY"
        || ["APIKEY", "TOKEN", "SECRET", "PASSWORD"]
            .iter()
            .any(|it| last.ends_with(it));
    is_name && ends_so && !lists(PUBLIC, before) && words[0] != "YOUR"
}
