//! Pure renderers of a [`Report`]. Any part of a path, message or excerpt may come from a pull request, so
//! each output language has one escaping function that all such text passes through.

pub(crate) mod dependencies;
pub(crate) mod diff;
pub(crate) mod grade;
mod group;
pub(crate) mod json;
pub(crate) mod markdown;
pub(crate) mod pin;
mod pinned;
pub(crate) mod sarif;
mod spans;
#[cfg(test)]
mod tests;
mod text;
pub(crate) mod tripwires;
mod uri;
mod wording;
pub(crate) mod workflow;

use crate::finding::Report;

/// The category of a repository's only invocation.
pub(crate) const DEFAULT_CATEGORY: &str = "skillwire";

/// What goes to stdout.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    /// Findings with source excerpts, for a terminal
    #[default]
    Text,
    /// The whole result as one JSON document
    Json,
    /// One finding a line, then one line with the rest
    Jsonl,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// A summary for a comment or a job page
    Markdown,
    /// Workflow commands, which GitHub Actions shows as annotations
    Github,
}

#[derive(Debug, Clone)]
pub(crate) struct Options {
    /// Whether text has ANSI styles.
    pub(crate) color: bool,
    /// The most entries that text and workflow commands show. Formats for programs are always whole.
    pub(crate) limit: Option<usize>,
    /// Tells this invocation from others in the same repository.
    pub(crate) category: String,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            color: false,
            limit: None,
            category: DEFAULT_CATEGORY.to_owned(),
        }
    }
}

/// The report in `format`, ending with a line break. No line of it is a forged workflow command.
pub(crate) fn render(report: &Report, format: Format, options: &Options) -> String {
    match format {
        Format::Text => text::render(report, options),
        Format::Json => json::document(report),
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
