//! Whether an edit that was worked out earlier in the run may still be made to a file. `--fix` and `pin` both ask.

use std::sync::Arc;

use super::Snapshot;
use crate::model::files::Files;
use crate::syntax::{Source, limits};

/// A file whose text, encoded again, gives its bytes.
pub(crate) struct Editable {
    pub(crate) source: Arc<Source>,
    pub(crate) bytes: Vec<u8>,
}

pub(crate) enum NotEditable {
    Unreadable,
    /// It changed while skillwire ran, so the edit would land in the wrong place.
    Changed,
    /// Saving its text would alter bytes that the edit does not touch.
    LossyEncoding,
}

impl Snapshot {
    /// Reads `path` again. `made_for` is the [`Source::checksum`] of the text that the edit was worked out from.
    pub(crate) fn editable(&self, path: &str, made_for: u64) -> Result<Editable, NotEditable> {
        let (Ok(source), Ok(bytes)) = (self.text(path), self.raw(path, limits::TEXT_FILE_BYTES))
        else {
            return Err(NotEditable::Unreadable);
        };
        if source.checksum() != made_for {
            return Err(NotEditable::Changed);
        }
        if source.encode(&source.text).as_ref() != Some(&bytes) {
            return Err(NotEditable::LossyEncoding);
        }
        Ok(Editable { source, bytes })
    }
}
