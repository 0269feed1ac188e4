//! Why there is no text to parse.

use super::limits;

/// Why a file has no content to give. Each text completes "it cannot be read: …".
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ReadError {
    #[error("it does not exist")]
    Missing,
    #[error("it is a directory")]
    NotAFile,
    #[error("it leads out of the repository")]
    Outside,
    #[error("its symbolic links form a loop")]
    LinkLoop,
    #[error("it is inside a submodule")]
    InSubmodule,
    #[error("it is larger than the limit of {} MiB", limit / limits::MIB)]
    TooLarge { limit: u64 },
    #[error("links lead to more than the limit of {} paths", limits::LINKED_PATHS)]
    TooManyLinked,
    #[error("{0}")]
    Io(String),
}
