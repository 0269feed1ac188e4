//! What a skill records about the source code that it describes.

pub(crate) mod citation;
pub(crate) mod edit;
pub(crate) mod manifest;
pub(crate) mod provenance;
mod record;
mod repository;
pub(crate) mod submodules;

use std::sync::Arc;

pub(crate) use self::citation::{Citation, Form, Lines};
pub(crate) use self::record::{BLOBS, COMMIT, Pin, REF, REPO, Record, same_commit};
pub(crate) use self::repository::{GitHubServer, Repository};
use crate::model::unit::Location;
use crate::syntax::{Source, Span};

/// Something in a pin's files that cannot be used as it is written.
#[derive(Debug, Clone)]
pub(crate) struct PinDefect {
    pub(crate) location: Location,
    /// The key or the file at fault.
    pub(crate) subject: String,
    pub(crate) message: String,
    pub(crate) help: &'static str,
    /// Whether a pin, or a whole map, goes unchecked because of it.
    pub(crate) hides_pin: bool,
}

impl PinDefect {
    fn at(
        file: &Arc<Source>,
        span: Span,
        subject: &str,
        message: String,
        help: &'static str,
    ) -> Self {
        let location = Location::Text(Arc::clone(file), span);
        Self {
            location,
            subject: subject.to_owned(),
            message,
            help,
            hides_pin: false,
        }
    }

    fn hiding_pin(self) -> Self {
        Self {
            hides_pin: true,
            ..self
        }
    }
}
