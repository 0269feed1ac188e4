//! The opt-out in a skill's frontmatter, and the ways of missing it.
//!
//! The lines are read as text, so that the opt-out holds although another line is not valid YAML.

use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Source, Span};
use crate::text::phrase::code;

pub(crate) const OPT_OUT: &str = "brain_first: exempt";
const KEY: &str = "brain_first";
const VALUE: &str = "exempt";
const QUOTES: [char; 2] = ['"', '\''];

pub(super) enum Declared {
    Exempt,
    NearMiss(NearMiss),
    /// The key has no value.
    Empty,
}

/// A line that looks like the opt-out, and exempts nothing.
#[derive(Debug, Clone)]
pub(crate) struct NearMiss {
    pub(crate) kind: &'static str,
    /// From the key to the end of the value.
    pub(crate) span: Span,
    /// Whether the value is `exempt` in some spelling, so that the author's wish is plain.
    pub(crate) means_exempt: bool,
    written: String,
    remedy: &'static str,
}

impl NearMiss {
    pub(crate) fn hint(&self) -> String {
        format!(
            "{} does not opt the skill out: {}.",
            code(&self.written),
            self.remedy
        )
    }
}

/// What the first line with the key and a value says.
pub(super) fn declared(entry: &Source, frontmatter: &Frontmatter) -> Option<Declared> {
    let block = entry.slice(Span::new(
        frontmatter.opening?.end,
        frontmatter.closing?.start,
    ));
    let mut lines = block.lines();
    let mut declared = None;
    while let Some(line) = lines.next() {
        let Some((key, rest)) = line.split_once(':') else {
            continue;
        };
        let key = key.trim_end();
        if ![KEY, "brain-first", "brainfirst"]
            .iter()
            .any(|spelling| key.eq_ignore_ascii_case(spelling))
        {
            continue;
        }
        let below = || {
            let next = lines
                .clone()
                .find(|line| !without_comment(line).is_empty())?;
            (next.starts_with([' ', '\t']) || !next.contains(':')).then(|| without_comment(next))
        };
        let value = match without_comment(rest) {
            "" => below(),
            value => Some(value),
        };
        match value {
            Some(value) => return Some(judge(key, value, entry)),
            None => declared = Some(Declared::Empty),
        }
    }
    declared
}

fn without_comment(text: &str) -> &str {
    let opens = |&at: &usize| at == 0 || text[..at].ends_with([' ', '\t']);
    text[..text
        .match_indices('#')
        .map(|(at, _)| at)
        .find(opens)
        .unwrap_or(text.len())]
        .trim()
}

fn judge(key: &str, value: &str, entry: &Source) -> Declared {
    let unquoted = value.strip_prefix(QUOTES).unwrap_or(value);
    let unquoted = unquoted.strip_suffix(QUOTES).unwrap_or(unquoted);
    let means_exempt = unquoted.eq_ignore_ascii_case(VALUE);
    let (kind, remedy) = if key != KEY {
        (
            "noncanonical_key",
            "the key is in snake_case, as in `brain_first: exempt`",
        )
    } else if value == VALUE {
        return Declared::Exempt;
    } else if unquoted == VALUE {
        ("quoted_value", "remove the quotes")
    } else if means_exempt {
        ("capitalized_value", "write the value in lower case")
    } else {
        ("unknown_value", "`exempt` is the only supported value")
    };
    let span = Span::new(
        Span::of(key, &entry.text).start,
        Span::of(value, &entry.text).end,
    );
    Declared::NearMiss(NearMiss {
        kind,
        span,
        means_exempt,
        written: format!("{key}: {value}"),
        remedy,
    })
}
