//! A repository path as the path of a URI.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// Everything but the separator and what RFC 3986 leaves unreserved. A bare `:` would read as a scheme, and
/// a `)` would end a Markdown link.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub(crate) fn encode(path: &str) -> String {
    if path.is_empty() {
        ".".to_owned()
    } else {
        utf8_percent_encode(path, ESCAPED).to_string()
    }
}
