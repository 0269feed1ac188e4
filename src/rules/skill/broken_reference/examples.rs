//! Telling a path that a skill relies on from one that it only shows.

use crate::formats::mentions::Mention;
use crate::formats::skill::Skill;
use crate::formats::{Source, Span};
use crate::paths;

const CUES: [&str; 5] = ["example", "e.g.", "such as", "for instance", "would"];
/// How far from a mention its line is searched for a cue, in bytes.
const CUE_REACH: usize = 2000;

/// Skills about skills and plugins are full of paths that only a reader's own package will have.
pub(super) fn teaches_authoring(skill: &Skill) -> bool {
    let own_name = || skill.frontmatter.get("name").and_then(|name| name.as_str());
    let name = skill.dir_name().or_else(own_name).unwrap_or_default().to_lowercase();
    name.contains("skill") || name.contains("plugin")
}

/// Whether the prose around a path, or its own name, marks it as an example.
pub(super) fn is_example(source: &Source, mention: &Mention) -> bool {
    let line = source.line_at(mention.span.start);
    let start = source.text.ceil_char_boundary(line.start.max(mention.span.start.saturating_sub(CUE_REACH)));
    let end = source.text.floor_char_boundary(line.end.min(mention.span.end + CUE_REACH));
    // Paths and code are no prose: `examples/a.md` is a cue neither for itself nor for its neighbour.
    let outside_code = source.slice(Span::new(start, end)).split('`').step_by(2);
    let words = outside_code.flat_map(str::split_whitespace).filter(|word| !word.contains('/'));
    let prose = words.collect::<Vec<_>>().join(" ").to_lowercase();
    CUES.iter().any(|cue| prose.contains(cue)) || is_placeholder(&mention.path)
}

fn is_placeholder(path: &str) -> bool {
    let stem = paths::stem_and_extension(path).0;
    let lower = stem.to_lowercase();
    let is_numbered = |word: &str| {
        let before = word.strip_suffix('N');
        matches!(word, "NN" | "NNN" | "XX" | "XXX" | "xxx" | "YYYY")
            || before.is_some_and(|before| before.chars().all(char::is_lowercase))
    };
    ["filename", "foo", "bar"].contains(&lower.as_str())
        || ["your-", "your_", "my-", "my_"].iter().any(|start| lower.starts_with(start))
        || stem.split(['-', '_']).any(is_numbered)
}

/// Whether a link stands for one in the user's project: in a template, or with a dummy or a host as its target.
pub(super) fn is_sample_link(skill: &Skill, source: &Source, mention: &Mention) -> bool {
    let inside = paths::below(skill.dir(), &source.path).unwrap_or_default().to_lowercase();
    let is_template = inside.contains("template")
        || inside.split('/').any(|part| matches!(part, "assets" | "examples" | "samples"));
    let first = mention.path.split('/').next().unwrap_or_default();
    let is_host = first.starts_with("www.")
        || matches!(paths::extension(first), Some("com" | "org" | "net" | "io" | "dev" | "ai"));
    is_template || is_host || !mention.path.contains(['.', '/']) || mention.path.starts_with("path/to/")
}

/// Installed packages inside a skill have links of their own, which no agent is sent to.
pub(super) fn is_third_party(skill: &Skill, source: &Source) -> bool {
    let inside = paths::below(skill.dir(), &source.path).unwrap_or_default();
    inside.split('/').any(|part| matches!(part, "node_modules" | ".venv"))
}
