//! Making a user's text harmless to a terminal and to the Actions runner, which reads every line of a log.

/// Whether `c` moves the cursor, reorders the line, or shows nothing.
pub(crate) fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c,
            '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200c}' | '\u{200e}'..='\u{200f}'
            | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}'
            | '\u{e0000}'..='\u{e01ef}')
}

/// `text` on one line, with each invisible character but the tab spelt out as `<U+202E>`.
pub(crate) fn visible(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c != '\t' && is_invisible(c) {
            shown.push_str(&format!("<U+{:04X}>", u32::from(c)));
        } else {
            shown.push(c);
        }
    }
    shown
}

/// [`visible`] text for the middle of a log line. The runner obeys `##[` anywhere in a line.
pub(crate) fn log_text(text: &str) -> String {
    visible(text).replace("##[", "## [")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_log_line_cannot_be_ended_or_made_a_command() {
        assert_eq!(
            log_text("a\r::error::\x1b##[x]"),
            "a<U+000D>::error::<U+001B>## [x]"
        );
    }
}
