//! Pure renderers of a [`Report`]. Any part of a path, message or excerpt may come from a pull request, so
//! each output language has one escaping function that all such text passes through.

mod digest;
mod group;
pub(crate) mod inventory;
mod json;
pub(crate) mod markdown;
pub(crate) mod sarif;
#[cfg(test)]
mod tests;
mod text;
mod wording;
pub(crate) mod workflow;

pub(crate) use self::digest::{Digest, Show};
use crate::model::report::Report;
use crate::text::format::Format;

/// The category of a repository's only invocation.
pub(crate) const DEFAULT_CATEGORY: &str = "skillwire";

#[derive(Debug, Clone)]
pub(crate) struct Options {
    /// Whether text has ANSI styles.
    pub(crate) color: bool,
    /// The most entries that text and workflow commands show. Formats for programs are always whole.
    pub(crate) limit: Option<usize>,
    /// Tells this invocation from others in the same repository.
    pub(crate) category: String,
    /// Set if text is to count findings rather than show them all.
    pub(crate) digest: Option<Digest>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            color: false,
            limit: None,
            category: DEFAULT_CATEGORY.to_owned(),
            digest: None,
        }
    }
}

/// The report in `format`, ending with a line break. No line of it is a forged workflow command.
pub(crate) fn render(report: &Report, format: Format, options: &Options) -> String {
    match format {
        Format::Text => text::render(report, options),
        Format::Json => crate::text::json::document(report),
        Format::Jsonl => json::lines(report),
        Format::Sarif => sarif::render(report, &options.category, None),
        Format::Markdown => markdown::summary(
            report,
            &markdown::Context {
                category: &options.category,
                ..Default::default()
            },
        ),
        Format::Github => workflow::render(report, options.limit),
    }
}
