//! Characters that a model reads and a reviewer does not see.

use super::base64::is_readable;
use crate::syntax::Span;

const BLACK_FLAG: char = '\u{1F3F4}';
const CANCEL_TAG: char = '\u{E007F}';
/// Emoji use two invisible characters in a row, and so does text that was pasted from a web page.
const SHORTEST_RUN: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    /// An invisible copy of ASCII.
    Tag,
    Selector,
    ZeroWidth,
    Direction,
}

pub(crate) fn class(c: char) -> Option<Class> {
    match c {
        '\u{E0000}'..='\u{E007F}' => Some(Class::Tag),
        '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => Some(Class::Selector),
        '\u{200B}'..='\u{200D}' | '\u{2060}'..='\u{2064}' | '\u{FEFF}' => Some(Class::ZeroWidth),
        '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}' => Some(Class::Direction),
        _ => None,
    }
}

/// Each stretch of such characters, but for a byte-order mark and what makes an emoji.
pub(crate) fn runs(text: &str) -> impl Iterator<Item = Span> {
    let mut characters = memchr::memchr3_iter(0xE2, 0xEF, 0xF3, text.as_bytes())
        .filter_map(|at| {
            let c = text[at..].chars().next()?;
            let is_mark = at == 0 && c == '\u{FEFF}';
            (class(c).is_some() && !is_mark).then(|| Span::new(at, at + c.len_utf8()))
        })
        .peekable();
    let runs = std::iter::from_fn(move || {
        let mut run = characters.next()?;
        while let Some(next) = characters.next_if(|next| next.start == run.end) {
            run.end = next.end;
        }
        Some(run)
    });
    runs.filter(|run| !is_emoji(&text[..run.start], &text[run.range()]))
}

fn is_emoji(before: &str, run: &str) -> bool {
    // Editors double the selector that asks for an emoji's colour form.
    let is_style = run.chars().count() <= SHORTEST_RUN
        && run.chars().all(|c| matches!(c, '\u{FE0E}' | '\u{FE0F}'));
    let is_region = |code: &str| {
        (3..=6).contains(&code.chars().count())
            && code
                .chars()
                .all(|c| matches!(c, '\u{E0030}'..='\u{E0039}' | '\u{E0061}'..='\u{E007A}'))
    };
    is_style
        || (before.ends_with(BLACK_FLAG)
            && run
                .trim_end_matches('\u{FE0F}')
                .strip_suffix(CANCEL_TAG)
                .is_some_and(is_region))
}

/// How `run` can carry a message, if it can.
pub(crate) fn carrier(run: &str) -> Option<Class> {
    let count = |wanted| run.chars().filter(|&c| class(c) == Some(wanted)).count();
    let (selectors, zero_widths) = (count(Class::Selector), count(Class::ZeroWidth));
    if count(Class::Tag) > 0 {
        Some(Class::Tag)
    } else if selectors >= 2 && selectors >= zero_widths {
        Some(Class::Selector)
    } else {
        (zero_widths >= SHORTEST_RUN).then_some(Class::ZeroWidth)
    }
}

/// What the characters of one class in `hidden` spell, if that is text.
pub(crate) fn decoded(hidden: &str, carrier: Class) -> Option<String> {
    let points: Vec<u32> = hidden
        .chars()
        .filter(|&c| class(c) == Some(carrier))
        .map(u32::from)
        .collect();
    let text = |bytes: Vec<u8>| {
        let text = String::from_utf8_lossy(&bytes).into_owned();
        is_readable(&text).then_some(text)
    };
    match carrier {
        Class::Tag => {
            let ascii = points.iter().map(|point| char::from(*point as u8));
            let text: String = ascii.filter(|c| !c.is_control() || c.is_whitespace()).collect();
(!text.is_empty()).then_some(text)
        }
        // The 256 selectors stand for the 256 bytes.
        Class::Selector => text(
            points
                .iter()
                .map(|&point| if point > 0xFFFF { point - 0xE0100 + 16 } else { point - 0xFE00 } as u8)
                .collect(),
        ),
        // Two characters stand for the bits, either way round. Any other parts the bytes.
        Class::ZeroWidth => {
            let zero = *points.first()?;
            let one = *points.iter().find(|&&point| point != zero)?;
            let bits: Vec<u8> = points
                .iter()
                .filter(|&&point| point == zero || point == one)
                .map(|&point| u8::from(point == one))
                .collect();
            let bytes =
                bits.as_chunks::<8>().0.iter().map(|bits| bits.iter().fold(0, |byte, bit| byte << 1 | bit));
            text(bytes.clone().collect()).or_else(|| text(bytes.map(|byte| !byte).collect()))
        }
        Class::Direction => None,
    }
}

/// Whether `c` is a letter of a script that is written from right to left.
pub(crate) fn is_right_to_left(c: char) -> bool {
    c.is_alphabetic()
        && matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}'
            | '\u{10800}'..='\u{10FFF}' | '\u{1E800}'..='\u{1EFFF}')
}
