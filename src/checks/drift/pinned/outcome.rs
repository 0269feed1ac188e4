//! What a look at the source found: the guard's answer, and the fate of each citation.

use std::collections::BTreeSet;

use serde::Serialize;

use super::Pinning;
use crate::checks::drift::formats::pin::{Citation, Lines, Pin, citation};
use crate::checks::stale::StaleMention;
use crate::model::unit::Location;

/// The facts about one pinned skill on one side of the change.
#[derive(Debug)]
pub(crate) struct Drift {
    pub(crate) pinning: Pinning,
    pub(crate) guard: Guard,
    /// One for each of the pins.
    pub(crate) sources: Vec<Compared>,
    /// One for each of the citations.
    pub(crate) followed: Vec<Followed>,
    pub(crate) stale_copies: Vec<Stale>,
    /// When the change moves the pin: the base's citations, followed from the old commit to the new.
    pub(crate) across_move: Vec<Followed>,
    /// When the change moves the pin of a skill that cites no line: what it names of the old commit, and the new one lacks.
    pub(crate) left_behind: Vec<StaleMention>,
    /// Set for a skill that cites no line, if its source is at hand.
    pub(crate) mentions: Option<Mentions>,
}

/// The rule that reports [`Mentions`].
pub(crate) const STALE_MENTION: &str = "drift/stale-mention";

/// The paths, symbols and imports of its source that a skill names.
#[derive(Debug, Default)]
pub(crate) struct Mentions {
    /// Those that went since the pin, each with the index of that pin.
    pub(crate) stale: Vec<(usize, StaleMention)>,
    /// Those that a comment accepts, each with an offset in the line below that comment.
    pub(crate) silenced: Vec<(usize, StaleMention)>,
    /// Whether one of a stack's sources is not at hand.
    pub(crate) is_partial: bool,
    /// All that the pin has. `None` unless the command surveys sources.
    pub(crate) watched: Option<Vec<StaleMention>>,
}

impl Mentions {
    /// How many of the skill's lines name the source, and how many of those hold.
    pub(crate) fn lines(&self) -> Option<LineTally> {
        let line = |mention: &StaleMention| (mention.page.path.clone(), mention.line());
        let stale: BTreeSet<_> = self
            .stale
            .iter()
            .map(|(_, mention)| line(mention))
            .collect();
        let all: BTreeSet<_> = self
            .watched
            .as_ref()?
            .iter()
            .map(line)
            .chain(stale.clone())
            .collect();
        Some(LineTally {
            all: all.len(),
            holding: all.len() - stale.len(),
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct LineTally {
    pub(crate) all: usize,
    pub(crate) holding: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Guard {
    Ok,
    Skipped,
    Overridden,
    #[serde(rename = "halted-for-workspace-drift")]
    Halted,
}

/// What one pin is compared with.
#[derive(Debug, Clone)]
pub(crate) struct Compared {
    pub(crate) origin: Origin,
    /// The compared commit. `None` for a working tree, and for a source that is not at hand.
    pub(crate) head: Option<String>,
    /// Whether the checkout is at the pin, or else why the guard passes it over.
    pub(crate) is_at_pin: Result<bool, &'static str>,
    /// What to check out to be at the pin.
    pub(crate) way_back: String,
    pub(crate) newer_tag: Option<String>,
}

/// Where a source was found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Origin {
    Own,
    Checkout(String),
    Submodule(String),
    Fetched,
    Nowhere,
}

#[derive(Debug, Clone)]
pub(crate) struct Followed {
    /// The index of the pin that it was read at.
    pub(crate) pin: usize,
    pub(crate) fate: Fate,
}

#[derive(Debug, Clone)]
pub(crate) enum Fate {
    Same,
    /// The same text is on other lines, or in a file of another name.
    Moved(Destination),
    Changed(Box<Edited>),
    /// It is wrong at the pin itself, for the reason in this clause.
    Invalid(String),
    /// A gap says why.
    Unchecked,
}

impl Fate {
    pub(crate) fn is_moved(&self) -> bool {
        matches!(self, Self::Moved(_))
    }

    pub(crate) fn is_changed(&self) -> bool {
        matches!(self, Self::Changed(_))
    }

    pub(crate) fn is_invalid(&self) -> bool {
        matches!(self, Self::Invalid(_))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Destination {
    pub(crate) path: String,
    pub(crate) lines: Option<Lines>,
}

impl Destination {
    pub(crate) fn target(&self) -> String {
        citation::target(&self.path, self.lines)
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Edited {
    /// What stands in its place; `None` if it is simply gone.
    pub(crate) now: Option<Destination>,
    /// The cited lines, or of a whole file the first that differ. Long texts are cut.
    pub(crate) old: String,
    pub(crate) new: String,
    /// The first line that differs, before and after.
    pub(crate) difference: [String; 2],
    /// That line in the compared tree.
    pub(crate) location: Option<Location>,
}

/// A copied file that no longer has the hash which the provenance map records.
#[derive(Debug, Clone)]
pub(crate) struct Stale {
    /// Its index among the copies.
    pub(crate) copy: usize,
    pub(crate) path: String,
    /// Whether that is the original, and not the file in this repository.
    pub(crate) in_source: bool,
    /// Its hash now; `None` if it is missing.
    pub(crate) sha256: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Tally {
    pub(crate) same: usize,
    pub(crate) moved: usize,
    pub(crate) changed: usize,
    pub(crate) invalid: usize,
}

impl Tally {
    pub(crate) fn of(followed: &[Followed]) -> Self {
        let mut tally = Self::default();
        for one in followed {
            match one.fate {
                Fate::Same => tally.same += 1,
                Fate::Moved(_) => tally.moved += 1,
                Fate::Changed(_) => tally.changed += 1,
                Fate::Invalid(_) => tally.invalid += 1,
                Fate::Unchecked => {}
            }
        }
        tally
    }

    pub(crate) fn checked(self) -> usize {
        self.same + self.moved + self.changed + self.invalid
    }
}

impl Guard {
    /// Over the sources of the pins that the guard reads.
    pub(crate) fn over<'a>(sources: impl Iterator<Item = &'a Compared>, allow_drift: bool) -> Self {
        let answers: Vec<_> = sources.map(|source| source.is_at_pin).collect();
        match answers.contains(&Ok(false)) {
            true if allow_drift => Self::Overridden,
            true => Self::Halted,
            false if answers.is_empty() || answers.iter().any(Result::is_err) => Self::Skipped,
            false => Self::Ok,
        }
    }
}

impl Drift {
    pub(crate) fn citations(&self) -> impl Iterator<Item = (&Citation, &Followed)> {
        self.pinning.citations.iter().zip(&self.followed)
    }

    pub(crate) fn with_fate(
        &self,
        wanted: fn(&Fate) -> bool,
    ) -> impl Iterator<Item = (&Citation, &Followed)> {
        self.citations()
            .filter(move |(_, followed)| wanted(&followed.fate))
    }

    /// The pins that the guard reads, with their sources.
    pub(crate) fn guarded(&self) -> impl Iterator<Item = (&Pin, &Compared)> {
        self.pinning
            .pins
            .iter()
            .zip(&self.sources)
            .filter(|(pin, _)| !pin.in_map)
    }

    pub(crate) fn mismatches(&self) -> impl Iterator<Item = (&Pin, &Compared)> {
        self.guarded()
            .filter(|(_, source)| source.is_at_pin == Ok(false))
    }

    /// The guard's answer with its grounds, such as `ok (3c048aa)`.
    pub(crate) fn guard_line(&self) -> String {
        let pair = |(pin, source): (&Pin, &Compared)| {
            format!(
                "pinned={}, head={}",
                pin.commit,
                source.head.as_deref().unwrap_or_default()
            )
        };
        let pairs = || self.mismatches().map(pair).collect::<Vec<_>>().join("; ");
        let mut sources = self.guarded().map(|(_, source)| source);
        match self.guard {
            Guard::Halted => format!("mismatch ({})", pairs()),
            Guard::Overridden => format!("overridden ({})", pairs()),
            Guard::Skipped => {
                let reason = sources.find_map(|source| source.is_at_pin.err());
                format!("skipped ({})", reason.unwrap_or("no pinned commit"))
            }
            Guard::Ok
                if self
                    .pinning
                    .home
                    .as_ref()
                    .is_some_and(|home| home.is_stack()) =>
            {
                format!("ok (stack, {} repos verified)", sources.count())
            }
            Guard::Ok => {
                format!(
                    "ok ({:.7})",
                    sources
                        .find_map(|source| source.head.as_deref())
                        .unwrap_or_default()
                )
            }
        }
    }
}
