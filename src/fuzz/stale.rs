//! What code offers, and what a page of instructions asks of it.

use super::{assert_spans, decode};
use crate::checks::stale::fuzz::{offers, requests};

pub fn stale(data: &[u8]) {
    for path in ["a.py", "a.ts"] {
        let source = decode(path, data);
        assert_spans(&source, offers(&source));
    }
    let page = decode("AGENTS.md", data);
    assert_spans(&page, requests(&page));
}
