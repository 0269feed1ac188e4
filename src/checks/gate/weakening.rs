//! One way in which a change weakens the check.

use crate::model::unit::Location;

#[derive(Debug, Clone)]
pub(super) struct Weakening {
    /// The key that decides it. It is part of the fingerprint.
    pub(super) key: String,
    /// Completes "This change …".
    pub(super) words: String,
    pub(super) location: Location,
}
