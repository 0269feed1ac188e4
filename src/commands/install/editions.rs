//! skillwire's own skill, and how an unedited copy of it is told from a user's file.

use crate::text::digest;

pub(super) const SKILL: &str = include_str!("../../../skills/skillwire/SKILL.md");

/// The SHA-256 of each text that the skill has had, oldest first. Add to it, and never remove from it.
const DIGESTS: [&str; 3] = [
    "3ae2aa868f514f292de69703291562b3775c7608a068593561907eae2d68fa1d",
    "7f080913aa66e464f2498214b8f4b5036f1266fd6ed762a18560fb300fb71d67",
    "ba313c86df7d62b77d10ccdc7529cdb2cabe224be1924d8767e8af04326ab839",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Edition {
    Current,
    Earlier,
}

/// `None` for a text that skillwire did not write. git may have given a project's copy other line ends.
pub(super) fn of(copy: &[u8]) -> Option<Edition> {
    let text = str::from_utf8(copy).ok()?.replace("\r\n", "\n");
    if text == SKILL {
        return Some(Edition::Current);
    }
    let is_known = DIGESTS.contains(&digest::sha256([text]).as_str());
    is_known.then_some(Edition::Earlier)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_release_will_know_todays_text() {
        let digest = digest::sha256([SKILL]);
        assert_eq!(DIGESTS.last(), Some(&&*digest), "add it to DIGESTS");
    }
}
