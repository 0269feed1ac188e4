//! Paths in gitignore syntax.

use std::borrow::Cow;
use std::fmt;

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer};

/// One pattern or a list of them, from the root of the repository.
#[derive(Debug, Default)]
pub(crate) struct Patterns(Option<Gitignore>);

impl Patterns {
    /// Whether `path`, or a directory above it, is named.
    pub(crate) fn matches(&self, path: &str, is_dir: bool) -> bool {
        let matched = |patterns: &Gitignore| patterns.matched_path_or_any_parents(path, is_dir).is_ignore();
        !path.is_empty() && self.0.as_ref().is_some_and(matched)
    }

    /// Whether everything below `dir` is named, so that a walk need not enter it.
    pub(crate) fn covers(&self, dir: &str) -> bool {
        self.0.as_ref().is_some_and(|patterns| patterns.num_whitelists() == 0) && self.matches(dir, true)
    }

    fn compile<E: de::Error>(lines: &[String]) -> Result<Self, E> {
        let mut builder = GitignoreBuilder::new(".");
        builder.allow_unclosed_class(false);
        for line in lines {
            builder.add_line(None, line.strip_prefix("./").unwrap_or(line)).map_err(E::custom)?;
        }
        builder.build().map(|patterns| Self(Some(patterns))).map_err(E::custom)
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
                Patterns::compile(&Vec::deserialize(de::value::SeqAccessDeserializer::new(lines))?)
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
