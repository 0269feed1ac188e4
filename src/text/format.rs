//! The formats of output.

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
