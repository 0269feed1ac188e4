//! Paths inside a repository: `/`-separated, relative to the root, which is the empty string.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// A name or path as text. Each byte that is not UTF-8 becomes U+FFFD and its value, so that names stay apart.
pub(crate) fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    let spelt = |chunk: std::str::Utf8Chunk<'_>| {
        chunk
            .invalid()
            .iter()
            .fold(chunk.valid().to_owned(), |text, byte| {
                format!("{text}\u{fffd}{byte:02X}")
            })
    };
    str::from_utf8(bytes).map_or_else(|_| bytes.utf8_chunks().map(spelt).collect(), Cow::Borrowed)
}

/// The directory that holds `path`.
pub(crate) fn parent(path: &str) -> &str {
    &path[..last_slash(path).unwrap_or(0)]
}

/// The last segment of `path`.
pub(crate) fn name(path: &str) -> &str {
    last_slash(path).map_or(path, |slash| &path[slash + 1..])
}

/// A scan asks this millions of times of short texts, where a search for a `char` costs more than a loop.
fn last_slash(path: &str) -> Option<usize> {
    path.bytes().rposition(|byte| byte == b'/')
}

/// The last segment, split at its last dot. A leading dot starts no extension.
pub(crate) fn stem_and_extension(path: &str) -> (&str, Option<&str>) {
    match name(path).rsplit_once('.') {
        Some((stem, extension)) if !stem.is_empty() => (stem, Some(extension)),
        _ => (name(path), None),
    }
}

pub(crate) fn extension(path: &str) -> Option<&str> {
    stem_and_extension(path).1
}

/// `rest` below `dir`, as written.
pub(crate) fn join(dir: &str, rest: &str) -> String {
    match (dir, rest) {
        ("", path) | (path, "") => path.to_owned(),
        _ => {
            let mut path = String::with_capacity(dir.len() + 1 + rest.len());
            path.push_str(dir);
            path.push('/');
            path.push_str(rest);
            path
        }
    }
}

/// `relative` from `dir`, with `.` and `..` worked out by text. `None` if it leaves the repository.
pub(crate) fn normalise(dir: &str, relative: &str) -> Option<String> {
    let mut segments = Vec::new();
    for segment in dir.split('/').chain(relative.split('/')) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()?),
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}

/// What follows `dir` in `path`, if `path` is `dir` or lies below it.
pub(crate) fn below<'a>(dir: &str, path: &'a str) -> Option<&'a str> {
    if dir.is_empty() {
        return Some(path);
    }
    match path.strip_prefix(dir)? {
        "" => Some(""),
        rest => rest.strip_prefix('/'),
    }
}

/// Whether `path` is `dir` or lies below it.
pub(crate) fn within(dir: &str, path: &str) -> bool {
    below(dir, path).is_some()
}

/// The directories above `path`, nearest first and ending with the root.
pub(crate) fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path))).skip(1)
}

/// `dir` itself, and then its [`ancestors`].
pub(crate) fn upwards(dir: &str) -> impl Iterator<Item = &str> {
    std::iter::once(dir).chain(ancestors(dir))
}

/// How a file in `dir` would write `path`.
pub(crate) fn relative(dir: &str, path: &str) -> String {
    match below(dir, path) {
        Some(rest) => rest.to_owned(),
        None => format!("../{}", relative(parent(dir), path)),
    }
}

/// `path`, or a name with slashes such as a ref's, as part of a URL.
pub(crate) fn in_url(path: &str) -> String {
    const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'-')
        .remove(b'_')
        .remove(b'.');
    utf8_percent_encode(path, ESCAPED).to_string()
}

/// Directories of other people's code and of test data.
pub(crate) const FOREIGN: [&str; 6] = [
    "node_modules",
    ".venv",
    "vendor",
    "fixtures",
    "__fixtures__",
    "testdata",
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_that_climbs_past_the_root_has_no_normal_form() {
        assert_eq!(normalise("a/b", "../c/./d/").as_deref(), Some("a/c/d"));
        assert_eq!(normalise("a", "../../a"), None);
    }

    #[test]
    fn a_name_prefix_is_not_a_directory() {
        assert!(!within("skills/pdf", "skills/pdf-tools/SKILL.md"));
        assert_eq!(
            relative("skills/pdf", "skills/pdf-tools/a"),
            "../pdf-tools/a"
        );
        assert_eq!(ancestors("a/b/c").collect::<Vec<_>>(), ["a/b", "a", ""]);
    }
}
