//! Digests in hex: the SHA-256 of lock files and fingerprints, and git's ids.

use std::fmt::Write;

use sha2::{Digest, Sha256};

/// The digest of `parts`, with nothing between them, in lower case.
pub(crate) fn sha256<B: AsRef<[u8]>>(parts: impl IntoIterator<Item = B>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update(part);
    }
    hasher
        .finalize()
        .iter()
        .fold(String::with_capacity(64), |mut hex, byte| {
            let _ = write!(hex, "{byte:02x}");
            hex
        })
}

pub(crate) fn is_hex(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `text` is exactly `digits` hex digits.
pub(crate) fn is_hex_of(text: &str, digits: usize) -> bool {
    text.len() == digits && is_hex(text)
}

/// Whether `text` is a whole SHA-1 or SHA-256 id.
pub(crate) fn is_commit_id(text: &str) -> bool {
    is_hex_of(text, 40) || is_hex_of(text, 64)
}

/// A commit id as git and GitHub show it.
pub(crate) fn short(commit: &str) -> &str {
    commit.get(..7).unwrap_or(commit)
}
