//! `skillwire: ignore[RULE] reason` comments.

use super::Source;

const MARK: &str = "skillwire:";
const OPENERS: [&str; 7] = ["<!--", "#", "//", "/*", "*", "--", ";"];

/// A comment, and one rule that it names.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Suppression {
    pub(crate) line: usize,
    /// The line that it silences: the next that is neither blank nor such a comment itself.
    pub(crate) target: usize,
    /// A rule id, or a pattern such as `script/*`.
    pub(crate) rule: String,
    pub(crate) reason: String,
}

/// In order. Only a line that holds nothing but the comment counts.
pub(crate) fn find(source: &Source) -> Vec<Suppression> {
    // Thousands of units may have their findings in one file, as submodules do.
    struct HasMark(bool);
    if !source.derived(|text| HasMark(text.contains(MARK))).0 {
        return Vec::new();
    }
    let (mut found, mut waiting): (Vec<Suppression>, usize) = (Vec::new(), 0);
    // Formatters put a blank line after a Markdown comment, so a blank one is never the next line.
    for (span, text) in source.lines().filter(|(_, text)| !text.trim().is_empty()) {
        let line = source.line_of(span.start);
        if let Some((rules, reason)) = parse(text) {
            let reason: String = reason.chars().take(500).collect();
            let target = usize::MAX;
            found.extend(rules.split(',').map(|rule| Suppression {
                line,
                target,
                rule: rule.trim().to_owned(),
                reason: reason.clone(),
            }));
        } else {
            for comment in &mut found[waiting..] {
                comment.target = line;
            }
            waiting = found.len();
        }
    }
    found
}

fn parse(line: &str) -> Option<(&str, &str)> {
    let comment = OPENERS.iter().find_map(|opener| {
        line.trim_start_matches([' ', '\t', '>'])
            .strip_prefix(opener)
    })?;
    let (rules, reason) = comment
        .trim_start()
        .strip_prefix(MARK)?
        .trim_start()
        .strip_prefix("ignore[")?
        .split_once(']')?;
    Some((
        rules,
        reason
            .trim()
            .trim_end_matches("-->")
            .trim_end_matches("*/")
            .trim(),
    ))
}
