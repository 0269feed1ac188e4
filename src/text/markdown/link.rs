//! Links to the files of a repository.

use super::escape::code;
use crate::text::uri;

/// A file, or a line of it, as a link where there is a `blob_url`: `https://HOST/OWNER/REPO/blob/COMMIT`.
pub(crate) fn file(blob_url: Option<&str>, path: &str, line: Option<usize>) -> String {
    let label = code(&line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}")));
    let Some(base) = blob_url else {
        return label;
    };
    // GitHub renders a Markdown file, with no line to jump to, unless it is asked for the plain text.
    let anchor = line
        .map(|line| format!("?plain=1#L{line}"))
        .unwrap_or_default();
    format!(
        "[{label}]({}/{}{anchor})",
        base.trim_end_matches('/'),
        uri::encode(path)
    )
}
