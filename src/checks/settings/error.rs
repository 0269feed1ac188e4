//! What is wrong with a configuration, and where.

use std::ops::Range;

use crate::model::error::Error;
use crate::syntax::{Source, Span};
use crate::text::phrase::{self, code};

/// A mistake at some bytes of the TOML text.
#[derive(Debug)]
pub(crate) struct ConfigError {
    span: Range<usize>,
    message: String,
}

impl ConfigError {
    /// `message` gives the cause and the remedy.
    pub(crate) fn new(span: Range<usize>, message: String) -> Self {
        Self { span, message }
    }

    pub(super) fn in_file(self, source: &Source) -> Error {
        let at = source.region(Span::from(self.span).shifted(source.content().start));
        Error::Config(format!(
            "{}:{}:{}: {}",
            source.path, at.line, at.column, self.message
        ))
    }
}

impl From<toml::de::Error> for ConfigError {
    fn from(error: toml::de::Error) -> Self {
        let cause = error.message().trim();
        let message = unknown_name(cause).unwrap_or_else(|| match cause {
            "wanted string or table" => {
                "this takes a word in quotes, such as \"off\" or \"error\" for a rule.".to_owned()
            }
            "invalid type: map, expected a sequence" => {
                "this is a list of tables. Write its name in two brackets, as in `[[ignore]]`."
                    .to_owned()
            }
            _ => format!("{cause}. Correct or remove this line."),
        });
        Self::new(error.span().unwrap_or_default(), message)
    }
}

/// Rewrites serde's "unknown field `a`, expected one of `b`, `c`" to lead with the nearest name.
fn unknown_name(cause: &str) -> Option<String> {
    let (what, rest) = match cause.strip_prefix("unknown field `") {
        Some(rest) => ("key", rest),
        None => ("value", cause.strip_prefix("unknown variant `")?),
    };
    let (name, expected) = rest.rsplit_once("`, expected ")?;
    let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let nearest = phrase::nearest(name, known.iter().copied())?;
    let choices = phrase::list(known.iter().map(|name| code(name)));
    Some(format!(
        "unknown {what} {}. Did you mean {}? The choices here are {choices}.",
        code(name),
        code(nearest)
    ))
}
