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
    let is_numbered = |word: &str| {
        let before = word.strip_suffix('N');
        matches!(word, "NN" | "NNN" | "XX" | "XXX" | "xxx" | "YYYY")
            || before.is_some_and(|before| before.chars().all(char::is_lowercase))
    };
    ["filename", "foo", "bar"].contains(&lower.as_str())
        || lower.starts_with('.')
        || ["your-", "your_", "my-", "my_"]
            .iter()
            .any(|start| lower.starts_with(start))
        || stem.split(['-', '_']).any(is_numbered)
}

/// Whether a link stands for one in the user's project: in a template, or with a dummy or a host as its target.
pub(super) fn is_sample_link(skill: &Skill, source: &Source, mention: &Mention) -> bool {
    let inside = paths::below(skill.dir(), &source.path)
        .unwrap_or_default()
        .to_lowercase();
    let is_template = inside.contains("template")
        || inside
            .split('/')
            .any(|part| matches!(part, "assets" | "examples" | "samples"));
    let first = mention.path.split('/').next().unwrap_or_default();
    let is_host = first.starts_with("www.")
        || matches!(
            paths::extension(first),
            Some("com" | "org" | "net" | "io" | "dev" | "ai")
        );
    is_template
        || is_host
        || !mention.path.contains(['.', '/'])
        || mention.path.starts_with("path/to/")
        || source.text[..mention.span.start].ends_with("![alt](")
}

/// Installed packages inside a skill have links of their own, which no agent is sent to.
pub(super) fn is_third_party(skill: &Skill, source: &Source) -> bool {
    let inside = paths::below(skill.dir(), &source.path).unwrap_or_default();
    inside
        .split('/')
        .any(|part| matches!(part, "node_modules" | ".venv"))
}
