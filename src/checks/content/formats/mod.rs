//! What a text carries besides its words: secrets, invisible characters, comments and encoded commands.
//!
//! Every byte of a scan passes through [`Signs::of`], which uses only vectorised searches. Parsers and regular
//! expressions run where it points, and nowhere else.

pub(crate) mod base64;
mod embedded;
mod flow;
pub(crate) mod invisible;
pub(crate) mod markup;
mod mask;
pub(crate) mod runner;
pub(crate) mod secret;
pub(crate) mod shell;

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use memchr::memmem::Finder;

pub(crate) use self::mask::Mask;
use self::secret::Secret;
use crate::syntax::{Source, Span};

/// The places of a text that deserve a closer look, each list in order.
#[derive(Debug, Default)]
pub(crate) struct Signs {
    pub(crate) secrets: Vec<Secret>,
    /// Whether it has a run of invisible characters. There may be millions, so they are not kept.
    pub(crate) has_invisible: bool,
    /// Whole command lines that name a downloader or a decoder.
    pub(crate) commands: Vec<Span>,
    pub(crate) base64: Vec<Span>,
    pub(crate) has_comment: bool,
}

impl Source {
    /// Where it may hold a secret, hidden text or a risky command. All who ask share one search.
    pub(crate) fn signs(&self) -> &Signs {
        self.derived(Signs::of)
    }
}

impl Signs {
    pub(super) fn of(text: &str) -> Self {
        let mut signs = Self {
            has_invisible: invisible::runs(text).next().is_some(),
            base64: base64::runs(text),
            ..Self::default()
        };
        let mut prefixes = Vec::new();
        for (at, needle) in NEEDLES.find(text) {
            match needle {
                Needle::Comment => signs.has_comment = true,
                Needle::Secret => prefixes.push(at),
                Needle::Program if signs.commands.last().is_some_and(|line| line.contains(at)) => {}
                Needle::Program => signs.commands.push(shell::line_at(text, at)),
            }
        }
        signs.secrets = secret::at_each(text, &prefixes);
        signs
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Needle {
    Secret,
    Program,
    Comment,
}

/// The vectorised search compares as many bytes as its shortest needle has, and fewer than this match too often.
const FINGERPRINT: usize = 4;

struct Needles {
    long: AhoCorasick,
    kinds: Vec<Needle>,
    short: Vec<(Finder<'static>, Needle)>,
}

static NEEDLES: LazyLock<Needles> = LazyLock::new(|| {
    let all = secret::needles()
        .map(|text| (text, Needle::Secret))
        .chain(shell::NEEDLES.map(|text| (text, Needle::Program)))
        .chain([(markup::COMMENT, Needle::Comment)]);
    let (long, short): (Vec<_>, Vec<_>) = all.partition(|(text, _)| text.len() >= FINGERPRINT);
    Needles {
        // The automaton only confirms what its prefilter finds, so the one that is quickest to build will do.
        long: AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(long.iter().map(|(text, _)| text))
            .expect("the needles are few and short"),
        kinds: long.into_iter().map(|(_, kind)| kind).collect(),
        short: short
            .into_iter()
            .map(|(text, kind)| (Finder::new(text), kind))
            .collect(),
    }
});

impl Needles {
    fn find(&self, text: &str) -> Vec<(usize, Needle)> {
        let mut found: Vec<_> = self
            .long
            .find_iter(text)
            .map(|hit| (hit.start(), self.kinds[hit.pattern().as_usize()]))
            .collect();
        for (finder, kind) in &self.short {
            found.extend(finder.find_iter(text.as_bytes()).map(|at| (at, *kind)));
        }
        found.sort_unstable();
        found
    }
}

/// Where a secret may start.
fn secret_prefixes(text: &str) -> Vec<usize> {
    NEEDLES
        .find(text)
        .into_iter()
        .filter(|(_, kind)| *kind == Needle::Secret)
        .map(|(at, _)| at)
        .collect()
}

/// Whether `offset` lies in one of `spans`, which are in order and apart.
pub(crate) fn covers(spans: &[Span], offset: usize) -> bool {
    spans
        .get(spans.partition_point(|span| span.end <= offset))
        .is_some_and(|span| span.contains(offset))
}
