//! Paths in gitignore syntax.

use std::borrow::Cow;
use std::fmt;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer};

/// One pattern or a list of them, from the root of the repository.
#[derive(Debug, Default)]
pub(crate) struct Patterns {
    globs: Option<Gitignore>,
    /// What every path that is named starts with. Each finding meets each `[[ignore]]`, and this settles most.
    start: String,
    lines: Vec<String>,
}

impl Patterns {
    /// As they are written.
    pub(crate) fn lines(&self) -> &[String] {
        &self.lines
    }

    /// Whether `path`, or a directory above it, is named.
    pub(crate) fn matches(&self, path: &str, is_dir: bool) -> bool {
        let matched = |patterns: &Gitignore| {
            patterns
                .matched_path_or_any_parents(path, is_dir)
                .is_ignore()
        };
        !path.is_empty()
            && path.starts_with(&self.start)
            && self.globs.as_ref().is_some_and(matched)
    }

    /// Whether everything below `dir` is named, so that a walk need not enter it.
    pub(crate) fn covers(&self, dir: &str) -> bool {
        self.globs
            .as_ref()
            .is_some_and(|patterns| patterns.num_whitelists() == 0)
            && self.matches(dir, true)
    }

    fn compile<E: de::Error>(lines: &[String]) -> Result<Self, E> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for line in lines {
            builder
                .add_line(None, line.strip_prefix("./").unwrap_or(line))
                .map_err(E::custom)?;
        }
        let start = if let [line] = lines {
            fixed_start(line)
        } else {
            ""
        }
        .to_owned();
        builder
            .build()
            .map(|globs| Self {
                globs: Some(globs),
                start,
                lines: lines.to_vec(),
            })
            .map_err(E::custom)
    }
}

/// The text before the first wildcard of a pattern that a `/` ties to the root.
fn fixed_start(line: &str) -> &str {
    let line = line
        .strip_prefix("./")
        .unwrap_or(line)
        .trim_end()
        .trim_end_matches('/');
    let plain = line
        .split(['*', '?', '[', '{', '\\', '!', '#'])
        .next()
        .unwrap_or_default();
    if line.contains('/') {
        plain.trim_start_matches('/')
    } else {
        ""
    }
}

impl<'de> Deserialize<'de> for Patterns {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;

        impl<'de> de::Visitor<'de> for OneOrMany {
            type Value = Patterns;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("a path pattern or a list of them")
            }

            fn visit_str<E: de::Error>(self, line: &str) -> Result<Patterns, E> {
                Patterns::compile(&[line.to_owned()])
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, lines: A) -> Result<Patterns, A::Error> {
                Patterns::compile(&Vec::deserialize(de::value::SeqAccessDeserializer::new(
                    lines,
                ))?)
            }
        }

        deserializer.deserialize_any(OneOrMany)
    }
}

impl JsonSchema for Patterns {
    fn schema_name() -> Cow<'static, str> {
        "Patterns".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "array"], "items": {"type": "string"}})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_test_of_a_paths_start_changes_no_answer() {
        let lines = [
            "a", "a/", "/a", "./a", "a/b", "a/b/", "a/**", "**/b", "a/*/c", "/a*", "{a,x}/b",
            "a/b ", "!a/b",
        ];
        for line in lines {
            let quick = Patterns::compile::<de::value::Error>(&[line.to_owned()]).unwrap();
            let slow = Patterns {
                globs: quick.globs.clone(),
                ..Patterns::default()
            };
            for path in ["a", "ab", "a/b", "a/b/c", "x/a/b", "x/b"] {
                assert_eq!(
                    quick.matches(path, false),
                    slow.matches(path, false),
                    "{line} on {path}"
                );
            }
        }
    }
}
