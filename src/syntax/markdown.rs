//! Markdown as the parser must be given it.

use std::borrow::Cow;

use super::{Span, limits};

/// `text` without two things that the parser mishandles. Every offset stays as it is.
///
/// It lets a fence run on past a closing line that ends in a tab, which would hide all that follows. And it spends
/// hundreds of bytes on each level of quotes and lists, so those past the limit become plain text.
pub(crate) fn readable(text: &str) -> Cow<'_, str> {
    let mut readable = Cow::Borrowed(text);
    let mut overwrite = |part: &str, with: &str| {
        readable
            .to_mut()
            .replace_range(Span::of(part, text).range(), &with.repeat(part.len()));
    };
    let mut start = 0;
    // Every page comes through here, and `str::lines` is slow to find a line's end.
    for end in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]) {
        let line = &text[start..end];
        let line = line.strip_suffix('\r').unwrap_or(line);
        start = end + 1;
        let (words, padding) = line.split_at(line.trim_end_matches([' ', '\t']).len());
        if padding.contains('\t') && (words.ends_with("```") || words.ends_with("~~~")) {
            overwrite(padding, " ");
        }
        if line.len() > limits::NESTING {
            let markers = &line[..line
                .bytes()
                .take_while(|byte| b">-+*.)0123456789 \t".contains(byte))
                .count()];
            let opens_a_level = |&(at, mark): &(usize, &str)| {
                mark == ">" || markers[at + 1..].starts_with([' ', '\t'])
            };
            let mut levels = markers
                .match_indices(['>', '-', '+', '*', '.', ')'])
                .filter(opens_a_level);
            if let Some((at, _)) = levels.nth(limits::NESTING) {
                overwrite(&markers[at..], ".");
            }
        }
    }
    readable
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_fences_tab_and_levels_past_the_limit_are_changed() {
        assert_eq!(readable("```\t\r\na\t\r\n~~~ \t"), "``` \r\na\t\r\n~~~  ");
        assert_eq!(
            readable(&("> ".repeat(130) + "é")),
            "> ".repeat(128) + "....é"
        );
        assert!(matches!(readable(&"-".repeat(300)), Cow::Borrowed(_)));
    }
}
