//! What a host does not take in a file, and the other files that a file names.
//!
//! A host's reader notes both while it reads. The format rules then report them, each by its [`Ground`].

use super::unit::Location;
use crate::syntax::Span;

#[derive(Debug, Clone)]
pub(crate) struct Objection {
    /// The host's name in reports.
    pub(crate) host: &'static str,
    pub(crate) ground: Ground,
    pub(crate) location: Location,
    /// The key, event or server that it is about.
    pub(crate) subject: String,
    /// What is wrong, as one sentence that names no host.
    pub(crate) what: String,
    pub(crate) help: String,
    pub(crate) response: Response,
    pub(crate) footing: Footing,
    /// Hooks that the host skips, and that stay among its grants since a later release may run them.
    pub(crate) skipped: Option<Span>,
}

/// What kind of fault it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Ground {
    Encoding,
    Json,
    Toml,
    Yaml,
    /// A file of command rules does not load.
    Rules,
    NoFrontmatter,
    MissingField,
    WrongType,
    WrongValue,
    UnknownKey,
    Name,
    Path,
    Hook,
    Server,
    /// A key or a file of configuration that has no effect where it stands.
    Ignored,

    // Those of instruction files.
    DeadLink,
    OutsideImport,
    DeepImport,
    Cut,
    IgnoredFile,
    Hidden,
}

/// What the host does about a fault.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Response {
    pub(crate) stake: Stake,
    /// Follows the host's name, with the verb's ending in brackets: `drop[s] the agent`.
    pub(crate) does: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Stake {
    /// The host does not start, so nothing is let through. The file's grants stay in sight as they were meant.
    Start,
    /// The host runs without the file, and so without its restrictions.
    File,
    Part,
    /// The host takes it all the same.
    Nothing,
}

impl Response {
    pub(crate) const STOPS: Self = Self {
        stake: Stake::Start,
        does: "refuse[s] to start",
    };
    pub(crate) const IGNORES: Self = Self::skips("ignore[s] it");

    pub(crate) const fn drops(does: &'static str) -> Self {
        Self {
            stake: Stake::File,
            does,
        }
    }

    pub(crate) const fn skips(does: &'static str) -> Self {
        Self {
            stake: Stake::Part,
            does,
        }
    }

    pub(crate) const fn copes(does: &'static str) -> Self {
        Self {
            stake: Stake::Nothing,
            does,
        }
    }
}

/// How well the host's response is known.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Footing {
    Known,
    /// It holds for the release that was run. A later one may know the word.
    Release,
    /// It is second-hand, or a guess from real files.
    Unconfirmed,
}

impl Objection {
    pub(crate) fn about(&mut self, subject: impl Into<String>) -> &mut Self {
        self.subject = subject.into();
        self
    }

    pub(crate) fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = help.into();
        self
    }

    /// An unconfirmed objection stays so.
    pub(crate) fn footing(&mut self, footing: Footing) -> &mut Self {
        if self.footing != Footing::Unconfirmed {
            self.footing = footing;
        }
        self
    }
}

/// A path of the repository that a file names, whether or not anything is there.
#[derive(Debug, Clone)]
pub(crate) struct Reference {
    pub(crate) host: &'static str,
    pub(crate) location: Location,
    pub(crate) written: String,
    pub(crate) target: String,
    /// What the host does if it leads nowhere.
    pub(crate) response: Response,
    /// Whether it is surely meant as a file of the repository, even if no such file was ever there.
    pub(crate) is_certain: bool,
}
