//! What the words around a path say about it.

use crate::syntax::mentions::Mention;
use crate::syntax::{Source, Span};

/// How far from a mention its line is read, in bytes.
const REACH: usize = 1000;

const WRITES: [&str; 14] = [
    "append",
    "cache",
    "create",
    "creates",
    "generate",
    "generates",
    "output",
    "record",
    "save",
    "saves",
    "store",
    "stores",
    "write",
    "writes",
];
const READS: [&str; 14] = [
    "call",
    "consult",
    "execute",
    "follow",
    "following",
    "from",
    "load",
    "per",
    "read",
    "run",
    "see",
    "use",
    "using",
    "with",
];
const HISTORY: [&str; 11] = [
    "deleted",
    "deprecated",
    "formerly",
    "gone",
    "longer",
    "moved",
    "old",
    "removed",
    "renamed",
    "replaced",
    "replaces",
];

/// The lower-case words of a mention's line, on each side of it. Paths and code are no prose.
pub(super) struct Prose {
    before: Vec<String>,
    after: Vec<String>,
}

impl Prose {
    pub(super) fn around(source: &Source, mention: &Mention) -> Self {
        let (line, at) = (source.line_at(mention.span.start), mention.span);
        let start = source
            .text
            .ceil_char_boundary(line.start.max(at.start.saturating_sub(REACH)));
        let end = source
            .text
            .floor_char_boundary(line.end.min(at.end + REACH));
        let (before, after) = (
            source.slice(Span::new(start, at.start)),
            source.slice(Span::new(at.end, end)),
        );
        let in_code = before.matches('`').count() % 2;
        Self {
            before: words(before.split('`').step_by(2)),
            after: words(after.split('`').skip(in_code).step_by(2)),
        }
    }

    /// Whether the line is about an example at all.
    pub(super) fn hints_at_an_example(&self) -> bool {
        let line = [&self.before[..], &self.after].concat().join(" ");
        ["example", "e.g.", "such as", "for instance", "would"]
            .iter()
            .any(|cue| line.contains(cue))
    }

    /// Whether the line brings the path in as an example, or as a file of the reader's own.
    pub(super) fn introduces_an_example(&self) -> bool {
        let lead = format!(" {} ", self.before.join(" "));
        let cues = [
            " for example ",
            " e.g. ",
            " such as ",
            " for instance ",
            " like ",
            " example: ",
            " user's ",
            " project's ",
        ];
        cues.iter().any(|cue| lead.contains(cue))
            || self.before.last().is_some_and(|word| word == "your")
    }

    /// Whether the agent is to make the file, or is told that it may be absent.
    pub(super) fn expects_it_absent(&self) -> bool {
        let sentence = self
            .before
            .iter()
            .rev()
            .take_while(|word| !word.ends_with(['.', ';', ':']))
            .take(6);
        let verb = sentence
            .map(String::as_str)
            .find(|word| WRITES.contains(word) || READS.contains(word));
        let next = self
            .after
            .iter()
            .take(3)
            .map(|word| word.trim_end_matches('.'));
        verb.is_some_and(|verb| WRITES.contains(&verb))
            || next
                .into_iter()
                .any(|word| ["created", "exists", "present"].contains(&word))
    }

    /// Whether the line says that the file is no more.
    pub(super) fn tells_of_its_end(&self) -> bool {
        self.before
            .iter()
            .chain(&self.after)
            .any(|word| HISTORY.contains(&word.trim_end_matches(['.', ';', ':'])))
    }
}

fn words<'a>(pieces: impl Iterator<Item = &'a str>) -> Vec<String> {
    let words = pieces
        .flat_map(str::split_whitespace)
        .filter(|word| !word.contains('/'));
    let bare = words.map(|word| {
        word.trim_matches(['(', ')', '[', ']', '*', '_', ',', '"'])
            .to_lowercase()
    });
    bare.filter(|word| !word.is_empty()).collect()
}
