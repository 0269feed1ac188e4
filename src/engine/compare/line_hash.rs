//! Code scanning's `primaryLocationLineHash`. GitHub tracks an alert by it, and does not compute it for us.

use rustc_hash::FxHashMap;

/// The UTF-16 units that one line's hash covers, running on into the lines below.
const WINDOW: usize = 100;
const MULTIPLIER: u64 = 37;
const END_OF_FILE: u16 = u16::MAX;

/// The hash of each line of a text, with the count of that hash so far.
pub(super) struct LineHashes(Vec<(u64, usize)>);

impl LineHashes {
    pub(super) fn of(text: &str) -> Self {
        let mut seen: FxHashMap<u64, usize> = FxHashMap::default();
        let lines = windows(text).into_iter().filter_map(
            |Line {
                 hash,
                 follows_lone_cr,
                 ..
             }| {
                let count = seen
                    .entry(hash)
                    .and_modify(|count| *count += 1)
                    .or_insert(1);
                // A lone CR ends a line for the hash, but not for git, whose line numbers findings have.
                (!follows_lone_cr).then_some((hash, *count))
            },
        );
        Self(lines.collect())
    }

    pub(super) fn line(&self, number: usize) -> String {
        let (hash, count) = self.0.get(number - 1).copied().unwrap_or((0, 1));
        format!("{hash:x}:{count}")
    }
}

struct Line {
    /// Until its window is whole, the hash of what stands before it.
    hash: u64,
    window_end: usize,
    follows_lone_cr: bool,
}

/// Hashes the units without spaces and tabs, and with LF line ends. The hash of a window follows from the running
/// hash at its two ends, so that each unit of a lock file is hashed once, and not once for each line that covers it.
fn windows(text: &str) -> Vec<Line> {
    const SHIFT: u64 = MULTIPLIER.wrapping_pow(WINDOW as u32);
    let [space, tab, cr, lf] = [b' ', b'\t', b'\r', b'\n'].map(u16::from);
    let mut lines = vec![Line {
        hash: 0,
        window_end: WINDOW,
        follows_lone_cr: false,
    }];
    let (mut hash, mut count, mut previous) = (0_u64, 0, 0);
    let (mut finished, mut next_end) = (0, WINDOW);
    for unit in text.encode_utf16().chain([END_OF_FILE]).chain([0; WINDOW]) {
        let follows_cr = std::mem::replace(&mut previous, unit) == cr;
        if unit == space || unit == tab {
            continue;
        }
        if let Some(line) = lines.last_mut().filter(|_| unit == lf && follows_cr) {
            line.follows_lone_cr = false;
            continue;
        }
        let ends_line = unit == cr || unit == lf;
        hash = hash
            .wrapping_mul(MULTIPLIER)
            .wrapping_add(if ends_line { lf } else { unit }.into());
        count += 1;
        if count == next_end {
            lines[finished].hash = hash.wrapping_sub(lines[finished].hash.wrapping_mul(SHIFT));
            finished += 1;
            next_end = lines
                .get(finished)
                .map_or(usize::MAX, |line| line.window_end);
        }
        if ends_line {
            lines.push(Line {
                hash,
                window_end: count + WINDOW,
                follows_lone_cr: unit == cr,
            });
            next_end = next_end.min(count + WINDOW);
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_hashes_alike_whatever_stands_above_it() {
        let below = "name: demo\n".repeat(3);
        let alone = LineHashes::of(&below).line(1);
        for above in ["a\r\n", "a\rb\n", &("long ".repeat(90) + "\n")] {
            assert_eq!(
                LineHashes::of(&format!("{above}{below}")).line(2),
                alone,
                "{above:?}"
            );
        }
    }

    #[test]
    fn hashes_equal_those_of_the_codeql_action() {
        let lines = |text: &str, numbers: &[usize]| {
            let hashes = LineHashes::of(text);
            numbers
                .iter()
                .map(|&number| hashes.line(number))
                .collect::<Vec<_>>()
                .join(" ")
        };
        assert_eq!(
            lines("---\nname: demo\n---\n", &[1, 2, 3, 4]),
            "c3360d27cb6c6cc3:1 b6d0e49a72ca259a:1 ee086fff8efa695c:1 c129715d7a2bc9a3:1"
        );
        assert_eq!(lines("", &[1]), "c129715d7a2bc9a3:1");
        assert_eq!(
            lines("a b\r\n\t\u{e9}\u{1F600}", &[1, 2]),
            "3a0c9a9bc820edee:1 5c2dc883d1c790d9:1"
        );
        assert_eq!(
            lines(&"x\n".repeat(60), &[1, 2, 11, 12]),
            "c0fe7b2700d6c254:1 c0fe7b2700d6c254:2 c0fe7b2700d6c254:11 c0fe7b2700fbb0cd:1"
        );
    }
}
