//! A quick look at brackets, before a parser that would read all of a bottomless text and only then give up.

/// It counts those in strings and comments too, so it lies far above any depth that a parser accepts.
pub(crate) const MOST_OPEN: usize = 2000;

/// A smaller text is parsed soon enough whatever its depth, and so is never refused for brackets in its strings.
const WORTH_A_LOOK: usize = 512 * 1024;

/// The offset at which more than [`MOST_OPEN`] brackets stand open in a large text.
pub(crate) fn runaway(text: &str) -> Option<usize> {
    if text.len() <= WORTH_A_LOOK {
        return None;
    }
    let mut open = 0_usize;
    text.bytes().position(|byte| {
        open += usize::from(matches!(byte, b'(' | b'[' | b'{'));
        open = open.saturating_sub(usize::from(matches!(byte, b')' | b']' | b'}')));
        open > MOST_OPEN
    })
}
