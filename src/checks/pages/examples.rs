//! Telling a path that a skill relies on from one that it only shows.

use crate::hosts::common::skill::Skill;
use crate::syntax::Source;
use crate::syntax::mentions::Mention;
use crate::text::paths;

/// Skills about skills and plugins are full of paths that only a reader's own package will have.
pub(super) fn teaches_authoring(skill: &Skill) -> bool {
    let own_name = || skill.frontmatter.get("name").and_then(|name| name.as_str());
    let name = skill
        .dir_name()
        .or_else(own_name)
        .unwrap_or_default()
        .to_lowercase();
    name.contains("skill") || name.contains("plugin")
}

/// Whether a path starts the way that those of a user's source code do.
pub(super) fn is_in_a_project(path: &str) -> bool {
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
pub(super) fn is_placeholder(path: &str) -> bool {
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
pub(super) fn is_sample_link(skill: &Skill, source: &Source, mention: &Mention) -> bool {
    let first = mention.path.split('/').next().unwrap_or_default();
    let is_host = first.starts_with("www.")
        || matches!(
            paths::extension(first),
            Some("com" | "org" | "net" | "io" | "dev" | "ai")
        );
    is_sample_page(skill, source)
        || is_host
        || is_numbered(&mention.path)
        || !mention.path.contains(['.', '/'])
        || mention.path.starts_with("path/to/")
        || source.text[..mention.span.start].ends_with("![alt](")
}

/// Whether the page is one for the agent to copy or imitate, whose paths are those of the place that it goes to.
pub(super) fn is_sample_page(skill: &Skill, source: &Source) -> bool {
    let inside = path_inside(skill, source);
    let is_sample = |word: &str| matches!(word, "example" | "sample");
    let is_sample_folder =
        |word: &str| is_sample(word) || matches!(word, "assets" | "examples" | "samples");
    inside.contains("template")
        || words(paths::parent(&inside)).any(is_sample_folder)
        || words(paths::stem_and_extension(&inside).0).any(is_sample)
}

/// Whether the page is an installed package's, a test's, or the recorded output of a run.
pub(super) fn is_not_for_the_agent(skill: &Skill, source: &Source) -> bool {
    let inside = path_inside(skill, source);
    let is_output = |word: &str| matches!(word, "expected" | "golden" | "outputs" | "snapshots");
    let mut folders = paths::parent(&inside).split('/');
    folders.any(|folder| paths::FOREIGN.contains(&folder) || words(folder).any(is_output))
}

/// Whether a path from the root is one that every project may have for its tools, such as `.claude/skills`.
pub(super) fn is_conventional(path: &str) -> bool {
    path.starts_with('.') && path.split('/').count() <= 2
}

/// In lower case.
fn path_inside(skill: &Skill, source: &Source) -> String {
    let inside = paths::below(skill.dir(), &source.path);
    inside.unwrap_or_default().to_lowercase()
}

fn words(path: &str) -> impl Iterator<Item = &str> {
    path.split(['/', '-', '_', '.'])
}
