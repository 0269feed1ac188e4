//! Why a command gave no verdict.

/// Each message names the cause and then the remedy.
#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum Error {
    /// The command line or the environment asks for something impossible.
    #[error("{0}")]
    Usage(String),
    /// `skillwire.toml` cannot be used.
    #[error("{0}")]
    Config(String),
    /// The request is sound, but what it needs cannot be read or written.
    #[error("{0}")]
    Analysis(String),
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn exit_code(&self) -> u8 {
        match self {
            Self::Usage(_) | Self::Config(_) => 2,
            Self::Analysis(_) => 3,
        }
    }

    /// The `kind` of a JSON error.
    pub(crate) fn kind(&self) -> &'static str {
        match self {
            Self::Usage(_) => "usage",
            Self::Config(_) => "config",
            Self::Analysis(_) => "analysis",
        }
    }
}
