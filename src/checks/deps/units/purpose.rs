//! What a manifest is for, told from the directories above it.

use super::home::is_file;
use crate::model::files::Files;
use crate::text::paths;

/// A directory whose name starts or ends with one of these words holds something that nobody ships.
const INCIDENTAL: &[&str] = &[
    "bench",
    "benches",
    "benchmark",
    "benchmarks",
    "boilerplate",
    "cypress",
    "demo",
    "demos",
    "dummy",
    "e2e",
    "eval",
    "evals",
    "evaluation",
    "evaluations",
    "example",
    "examples",
    "fixture",
    "fixtures",
    "playground",
    "playgrounds",
    "sample",
    "samples",
    "sandbox",
    "smoke",
    "starter",
    "template",
    "templates",
    "test",
    "testapp",
    "testapps",
    "testdata",
    "testing",
    "tests",
    "tutorial",
    "tutorials",
];

/// Whether `path` lies among templates or examples. Within a skill, only the skill's own directories count.
pub(super) fn is_sample(files: &dyn Files, path: &str) -> bool {
    let skill = skill_above(files, path);
    let inside = paths::below(skill.unwrap_or_default(), paths::parent(path)).unwrap_or_default();
    inside.split('/').any(|dir| match dir {
        "templates" | "template" | "examples" | "samples" | "cookbook" | "boilerplate" => true,
        "assets" | "references" | "example" => skill.is_some(),
        _ => dir.contains("{{"),
    })
}

/// Whether `path` belongs to a sample, a test application, a playground, an evaluation or the like.
pub(super) fn is_incidental(files: &dyn Files, path: &str) -> bool {
    // The name of a skill, of its category or of a plugin says what that is about, and not what it is for.
    let is_topic = |dir: &str| {
        let holds_the_skill = skill_above(files, path).is_some_and(|skill| {
            skill == dir
                || (paths::within(dir, skill) && dir.split('/').any(|name| name == "skills"))
        });
        holds_the_skill || files.kind(&paths::join(dir, ".claude-plugin")).is_some()
    };
    is_sample(files, path)
        || paths::ancestors(path).any(|dir| has_incidental_name(dir) && !is_topic(dir))
}

fn has_incidental_name(dir: &str) -> bool {
    let mut words = paths::name(dir)
        .split(['-', '_', '.', ' '])
        .filter(|word| !word.is_empty());
    let ends = [words.next(), words.next_back()];
    // As a part of a name, it is a product's link to a service.
    paths::name(dir) == "integration"
        || ends.into_iter().flatten().any(|word| {
            INCIDENTAL
                .iter()
                .any(|known| word.eq_ignore_ascii_case(known))
        })
}

pub(super) fn skill_above<'a>(files: &dyn Files, path: &'a str) -> Option<&'a str> {
    paths::ancestors(path)
        .find(|dir| !dir.is_empty() && is_file(files, &paths::join(dir, "SKILL.md")))
}
