//! JSON that means the same to a parser and nothing to the Actions runner.

use std::fmt::Write;

use serde::Serialize;

use super::inert::is_invisible;

/// Only a map whose keys are not text fails to serialise, and no result has one.
pub(crate) const PLAIN_DATA: &str = "results are plain data";

/// `value` as an indented document.
pub(crate) fn document(value: &impl Serialize) -> String {
    escape(serde_json::to_string_pretty(value).expect(PLAIN_DATA))
}

/// `value` on one line.
pub(crate) fn line(value: &impl Serialize) -> String {
    escape(serde_json::to_string(value).expect(PLAIN_DATA))
}

/// Both `#` and characters past ASCII stand only inside strings, where `\u` spells the same text.
fn escape(mut json: String) -> String {
    const BLOCK: usize = 1024;
    json.push('\n');
    if json.contains("##[") {
        json = json.replace("##[", r"#\u0023[");
    }
    let (mut out, mut written, mut at) = (String::new(), 0, 0);
    while at < json.len() {
        // Most blocks are ASCII, which a test of whole words shows far sooner than decoding.
        let block = &json[at..json.ceil_char_boundary(at + BLOCK)];
        if !block.is_ascii() || block.contains('\x7f') {
            for (offset, hidden) in block.match_indices(|c| c > '~' && is_invisible(c)) {
                out.push_str(&json[written..at + offset]);
                for unit in hidden.encode_utf16() {
                    let _ = write!(out, r"\u{unit:04x}");
                }
                written = at + offset + hidden.len();
            }
        }
        at += block.len();
    }
    if written == 0 {
        json
    } else {
        out + &json[written..]
    }
}
