//! SHA-256, as the lower-case hex that lock files and fingerprints use.

use std::fmt::Write;

use sha2::{Digest, Sha256};

/// The digest of `parts`, with nothing between them.
pub(crate) fn sha256<B: AsRef<[u8]>>(parts: impl IntoIterator<Item = B>) -> String {
    let mut hasher = Sha256::new();
    parts.into_iter().for_each(|part| hasher.update(part));
    hasher.finalize().iter().fold(String::with_capacity(64), |mut hex, byte| {
        let _ = write!(hex, "{byte:02x}");
        hex
    })
}
