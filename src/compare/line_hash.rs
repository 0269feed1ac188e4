//! Code scanning's `primaryLocationLineHash`. GitHub tracks an alert by it, and does not compute it for us.

use rustc_hash::FxHashMap;

/// The UTF-16 units that one line's hash covers, running on into the lines below.
const WINDOW: usize = 100;
const MULTIPLIER: u64 = 37;
const END_OF_FILE: u16 = u16::MAX;

/// What `hash = hash * MULTIPLIER + unit` multiplies each unit of the window by. A sum needs no step to wait for
/// the one before, which matters in a lock file.
static WEIGHTS: [u64; WINDOW] = {
    let (mut weights, mut at) = ([1_u64; WINDOW], WINDOW - 1);
    while at > 0 {
        weights[at - 1] = weights[at].wrapping_mul(MULTIPLIER);
        at -= 1;
    }
    weights
};

/// The hash of each line of a text, with the count of that hash so far.
pub(super) struct LineHashes(Vec<(u64, usize)>);

impl LineHashes {
    pub(super) fn of(text: &str) -> Self {
        let (units, starts) = normalised(text);
        let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
        let lines = starts.into_iter().filter_map(|(start, follows_lone_cr)| {
            let terms =
                units[start..].iter().zip(&WEIGHTS).map(|(&unit, weight)| weight.wrapping_mul(unit.into()));
            let hash = terms.fold(0, u64::wrapping_add);
            let count = seen.entry(hash).and_modify(|count| *count += 1).or_insert(1);
            // A lone CR ends a line for the hash, but not for git, whose line numbers findings have.
            (!follows_lone_cr).then_some((hash, *count))
        });
        Self(lines.collect())
    }

    pub(super) fn line(&self, number: usize) -> String {
        let (hash, count) = self.0.get(number - 1).copied().unwrap_or((0, 1));
        format!("{hash:x}:{count}")
    }
}

/// The units without spaces and tabs and with LF line ends, and where each line starts in them.
fn normalised(text: &str) -> (Vec<u16>, Vec<(usize, bool)>) {
    let (mut units, mut starts) = (Vec::with_capacity(text.len() + 1), vec![(0, false)]);
    let mut rest = text.encode_utf16().peekable();
    let [space, tab, cr, lf] = [b' ', b'\t', b'\r', b'\n'].map(u16::from);
    while let Some(unit) = rest.next() {
        if unit == cr || unit == lf {
            let is_lone_cr = unit == cr && rest.next_if_eq(&lf).is_none();
            units.push(lf);
            starts.push((units.len(), is_lone_cr));
        } else if unit != space && unit != tab {
            units.push(unit);
        }
    }
    units.push(END_OF_FILE);
    (units, starts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hashes_equal_those_of_the_codeql_action() {
        let lines = |text: &str, numbers: &[usize]| {
            let hashes = LineHashes::of(text);
            numbers.iter().map(|&number| hashes.line(number)).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(
            lines("---\nname: demo\n---\n", &[1, 2, 3, 4]),
            "c3360d27cb6c6cc3:1 b6d0e49a72ca259a:1 ee086fff8efa695c:1 c129715d7a2bc9a3:1"
        );
        assert_eq!(lines("", &[1]), "c129715d7a2bc9a3:1");
        assert_eq!(lines("a b\r\n\t\u{e9}\u{1F600}", &[1, 2]), "3a0c9a9bc820edee:1 5c2dc883d1c790d9:1");
        assert_eq!(
            lines(&"x\n".repeat(60), &[1, 2, 11, 12]),
            "c0fe7b2700d6c254:1 c0fe7b2700d6c254:2 c0fe7b2700d6c254:11 c0fe7b2700fbb0cd:1"
        );
    }
}
