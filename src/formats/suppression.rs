//! `skillwire: ignore[RULE] reason` comments.

use super::{Source, Span};

const MARK: &str = "skillwire:";
const OPENERS: [&str; 7] = ["<!--", "#", "//", "/*", "*", "--", ";"];

/// A comment, and one rule that it names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Suppression {
    pub(crate) line: usize,
    /// The line that it silences: the next that is not such a comment itself.
    pub(crate) target: usize,
    /// A rule id, or a pattern such as `script/*`.
    pub(crate) rule: String,
    pub(crate) reason: String,
}

/// In order. Only a line that holds nothing but the comment counts.
pub(crate) fn find(source: &Source) -> Vec<Suppression> {
    if !source.text.contains(MARK) {
        return Vec::new();
    }
    let comments: Vec<(Span, (&str, &str))> =
        source.lines().filter_map(|(span, line)| Some((span, parse(line)?))).collect();
    let mut found: Vec<Suppression> = Vec::new();
    for (span, (rules, reason)) in comments.into_iter().rev() {
        let line = source.line_of(span.start);
        let target =
            found.last().filter(|below| below.line == line + 1).map_or(line + 1, |below| below.target);
        let reason: String = reason.chars().take(500).collect();
        found.extend(rules.rsplit(',').map(|rule| Suppression {
            line,
            target,
            rule: rule.trim().to_owned(),
            reason: reason.clone(),
        }));
    }
    found.reverse();
    found
}

fn parse(line: &str) -> Option<(&str, &str)> {
    let comment = OPENERS.iter().find_map(|opener| line.trim_start().strip_prefix(opener))?;
    let (rules, reason) =
        comment.trim_start().strip_prefix(MARK)?.trim_start().strip_prefix("ignore[")?.split_once(']')?;
    Some((rules, reason.trim().trim_end_matches("-->").trim_end_matches("*/").trim()))
}
