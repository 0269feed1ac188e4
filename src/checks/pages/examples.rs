//! Telling a path that a page relies on from one that it only shows.

use super::Pages;
use crate::syntax::Source;
use crate::syntax::mentions::Mention;
use crate::text::paths;

/// Whether a path starts the way that those of a user's source code do.
pub(in crate::checks) fn is_in_a_project(path: &str) -> bool {
    let first = path
        .trim_start_matches("./")
        .split_once('/')
        .map(|(first, _)| first);
    matches!(
        first,
        Some("src" | "lib" | "app" | "apps" | "packages" | "test" | "tests")
    )
}

/// Whether a file's name stands for any name, or is that of a hidden file that a script keeps for itself.
pub(in crate::checks) fn is_placeholder(path: &str) -> bool {
    let stem = paths::stem_and_extension(path).0;
    let lower = stem.to_lowercase();
    ["filename", "foo", "bar"].contains(&lower.as_str())
        || lower.starts_with('.')
        || ["your-", "your_", "my-", "my_"]
            .iter()
            .any(|start| lower.starts_with(start))
        || is_numbered(path)
}

/// Whether letters stand for a number in a file's name, as in `NNNN-title.md` and `stepN.md`.
fn is_numbered(path: &str) -> bool {
    let mut words = paths::stem_and_extension(path).0.split(['-', '_']);
    words.any(|word| {
        let before = word.strip_suffix('N');
        matches!(
            word,
            "NN" | "NNN" | "NNNN" | "XX" | "XXX" | "XXXX" | "xxx" | "YYYY"
        ) || before.is_some_and(|before| before.chars().all(char::is_lowercase))
    })
}

/// Whether a link stands for one in the user's project: in a template, or with a dummy or a host as its target.
pub(in crate::checks) fn is_sample_link(
    pages: &Pages<'_>,
    source: &Source,
    mention: &Mention,
) -> bool {
    let first = mention.path.split('/').next().unwrap_or_default();
    let is_host = first.starts_with("www.")
        || matches!(
            paths::extension(first),
            Some("com" | "org" | "net" | "io" | "dev" | "ai")
        );
    is_sample_page(pages, source)
        || is_host
        || is_numbered(&mention.path)
        || !mention.path.contains(['.', '/'])
        || mention.path.starts_with("path/to/")
        || source.text[..mention.span.start].ends_with("![alt](")
}

/// Whether the page is one for the agent to copy or imitate, whose paths are those of the place that it goes to.
pub(in crate::checks) fn is_sample_page(pages: &Pages<'_>, source: &Source) -> bool {
    let inside = path_inside(pages, source);
    let is_sample = |word: &str| matches!(word, "example" | "sample");
    let is_sample_folder =
        |word: &str| is_sample(word) || matches!(word, "assets" | "examples" | "samples");
    inside.contains("template")
        || words(paths::parent(&inside)).any(is_sample_folder)
        || words(paths::stem_and_extension(&inside).0).any(is_sample)
}

/// Whether the page is an installed package's, a test's, or the recorded output of a run.
pub(in crate::checks) fn is_not_for_the_agent(pages: &Pages<'_>, source: &Source) -> bool {
    let inside = path_inside(pages, source);
    let is_output = |word: &str| matches!(word, "expected" | "golden" | "outputs" | "snapshots");
    let mut folders = paths::parent(&inside).split('/');
    folders.any(|folder| paths::FOREIGN.contains(&folder) || words(folder).any(is_output))
}

/// Whether a path from the root is one that every project may have for its tools, such as `.claude/skills`.
pub(in crate::checks) fn is_conventional(path: &str) -> bool {
    path.starts_with('.') && path.split('/').count() <= 2
}

/// The path of a page in its skill, in lower case.
fn path_inside(pages: &Pages<'_>, source: &Source) -> String {
    let inside = pages
        .skill()
        .and_then(|skill| paths::below(skill.dir(), &source.path));
    inside.unwrap_or_default().to_lowercase()
}

fn words(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '-', '_', '.'])
}
