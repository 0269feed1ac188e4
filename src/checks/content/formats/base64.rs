//! Long runs of base64, and the text in them.

use ::base64::Engine;
use ::base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::syntax::Span;

const SHORTEST_RUN: usize = 200;
/// Encoders wrap their lines at 60, 64 or 76 columns.
const NARROWEST_WRAP: usize = 60;

pub(super) fn is_digit(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// The runs of 200 digits or more, on one line or wrapped, without their padding.
pub(super) fn runs(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let breaks = |&byte: &u8| !is_digit(byte) && !matches!(byte, b'\r' | b'\n');
    let (mut found, mut start) = (Vec::new(), 0);
    // Reading each window from its end passes over ordinary text at a few bytes a window.
    while let Some(window) = bytes.get(start..start + SHORTEST_RUN) {
        if let Some(last) = window.iter().rposition(breaks) {
            start += last + 1;
        } else {
            let end = bytes[start..]
                .iter()
                .position(breaks)
                .map_or(bytes.len(), |length| start + length);
            found.extend(joined_lines(text, &text[start..end]));
            start = end;
        }
    }
    found
}

/// Parts the runs in `stretch` from the words on the lines around them.
fn joined_lines(text: &str, stretch: &str) -> Vec<Span> {
    let lines: Vec<_> = stretch.lines().collect();
    let goes_on = |a: &&str, b: &&str| {
        a.len() >= NARROWEST_WRAP && a.len().is_multiple_of(4) && (1..=a.len()).contains(&b.len())
    };
    let long = lines
        .chunk_by(goes_on)
        .filter(|run| run.iter().map(|line| line.len()).sum::<usize>() >= SHORTEST_RUN);
    long.map(|run| {
        Span::new(
            Span::of(run[0], text).start,
            Span::of(run[run.len() - 1], text).end,
        )
    })
    .collect()
}

/// What `run` encodes, if that is text: UTF-8, or the UTF-16 that PowerShell takes.
pub(crate) fn decoded(run: &str) -> Option<String> {
    let mut digits: Vec<u8> = run.bytes().filter(|&byte| is_digit(byte)).collect();
    // A lenient decoder reads a run whose last group is cut or has stray bits, so that must hide nothing.
    let bytes = STANDARD_NO_PAD.decode(&digits).or_else(|_| {
        digits.truncate(digits.len() - digits.len() % 4);
        STANDARD_NO_PAD.decode(&digits)
    });
    let text = crate::syntax::Source::decode(String::new(), bytes.ok()?).text;
    is_readable(&text).then_some(text)
}

/// Whether decoded bytes are something that a person wrote.
pub(super) fn is_readable(text: &str) -> bool {
    let plain = text
        .chars()
        .filter(|c| c.is_ascii_graphic() || c.is_ascii_whitespace())
        .count();
    plain > 0 && plain * 10 >= text.chars().count() * 8
}
