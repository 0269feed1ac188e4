//! The order of Maven: numbers and qualifiers, each after a `.` or a `-`.
//!
//! Like Maven's own, it is not transitive: `2.9.0.RC1` < `2.9.0` < `2.9.0-1` < `2.9.0.RC1`. Advisories are
//! written against that order, so it stays, and nothing may sort by it.

use std::cmp::Ordering;

use super::{compare_numbers, compare_padded, is_number, is_zero, runs};

/// The known qualifiers, rising. The empty one is a release, and all others follow by the alphabet.
const QUALIFIERS: [&str; 7] = ["alpha", "beta", "milestone", "rc", "snapshot", "", "sp"];

#[derive(Clone, Copy)]
struct Token<'a> {
    after_hyphen: bool,
    text: &'a str,
}

impl Token<'_> {
    fn rank(&self) -> (usize, &str) {
        (
            QUALIFIERS
                .iter()
                .position(|known| *known == self.text)
                .unwrap_or(QUALIFIERS.len()),
            self.text,
        )
    }

    /// How a version that goes on with this token compares with one that has ended.
    fn against_the_end(&self) -> Ordering {
        if is_number(self.text) {
            compare_numbers(self.text, "0")
        } else {
            self.rank().cmp(&Token { text: "", ..*self }.rank())
        }
    }

    fn compare(&self, other: &Self) -> Ordering {
        // `.qualifier` < `-qualifier` < `-number` < `.number`
        let class = |token: &Self| {
            (
                is_number(token.text),
                is_number(token.text) != token.after_hyphen,
            )
        };
        class(self).cmp(&class(other)).then_with(|| {
            if is_number(self.text) {
                compare_numbers(self.text, other.text)
            } else {
                self.rank().cmp(&other.rank())
            }
        })
    }
}

pub(super) fn compare(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.to_lowercase(), b.to_lowercase());
    compare_padded(tokens(&a), tokens(&b), |a, b| match (a, b) {
        (Some(a), Some(b)) => a.compare(&b),
        (Some(a), None) => a.against_the_end(),
        (None, b) => b.map_or(Ordering::Equal, |b| b.against_the_end().reverse()),
    })
}

pub(super) fn is_prerelease(version: &str) -> bool {
    tokens(&version.to_lowercase())
        .iter()
        .any(|token| token.against_the_end().is_lt())
}

fn tokens(version: &str) -> Vec<Token<'_>> {
    let mut tokens: Vec<Token<'_>> = Vec::new();
    // Zeros and release qualifiers say nothing before a hyphen or at the end.
    let trim = |tokens: &mut Vec<Token<'_>>| {
        while tokens.len() > 1 && tokens.pop_if(|last| is_zero(last.text)).is_some() {}
    };
    for (group, hyphenated) in version.split('-').enumerate() {
        for (place, dotted) in hyphenated.split('.').enumerate() {
            let mut parts = runs(if dotted.is_empty() { "0" } else { dotted })
                .enumerate()
                .peekable();
            while let Some((run, text)) = parts.next() {
                let text = match (text, parts.peek().is_some()) {
                    ("a", true) => "alpha",
                    ("b", true) => "beta",
                    ("m", true) => "milestone",
                    ("cr", _) => "rc",
                    ("ga" | "final" | "release", _) => "",
                    _ => text,
                };
                let after_hyphen = run > 0 || (group > 0 && place == 0);
                if after_hyphen {
                    trim(&mut tokens);
                }
                tokens.push(Token { after_hyphen, text });
            }
        }
    }
    trim(&mut tokens);
    tokens
}
