//! A stretch of Markdown as lower-case words, with its sentences and clauses marked.

use crate::syntax::outline::Outline;
use crate::syntax::{Source, Span};

/// Stands for a code span or a path, which are no prose.
pub(super) const CODE: &str = "`";

const ABBREVIATIONS: [&str; 5] = ["e.g.", "i.e.", "etc.", "vs.", "cf."];
/// Words after which a verb is still an order.
const BEFORE_AN_ORDER: [&str; 18] = [
    "also",
    "always",
    "and",
    "but",
    "first",
    "fully",
    "immediately",
    "just",
    "must",
    "next",
    "now",
    "or",
    "please",
    "should",
    "simply",
    "then",
    "to",
    "you",
];

/// What stands between a word and the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Break {
    None,
    /// A comma, a bracket or a line's end.
    Pause,
    /// A colon, a dash or an arrow: what came before was a label.
    Label,
    Sentence,
}

#[derive(Debug, Clone)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) after: Break,
    /// Whether a verb in this place would be an order, as `review` is not in "code review".
    pub(super) may_order: bool,
}

#[derive(Debug, Clone)]
pub(super) struct Words {
    pub(super) list: Vec<Word>,
    /// The break after the last word.
    pub(super) end: Break,
}

impl Words {
    pub(super) fn of(source: &Source, outline: &Outline, span: Span) -> Self {
        let mut words = Self {
            list: Vec::new(),
            end: Break::Pause,
        };
        let mut from = span.start;
        for code in outline.code_spans_in(span) {
            words.read(source.slice(Span::new(from, code.start.max(from))));
            words.push(CODE.to_owned());
            from = code.end.min(span.end);
        }
        words.read(source.slice(Span::new(from, span.end)));
        words
    }

    /// Without the sentences before the last, and empty if that one is over.
    pub(super) fn open_sentence(mut self) -> Self {
        let start = match self.end {
            Break::Sentence => Some(self.list.len()),
            _ => self.list.iter().rposition(|it| it.after == Break::Sentence),
        };
        self.list.drain(..start.unwrap_or(0));
        self
    }

    /// Without the sentences after the first.
    pub(super) fn first_sentence(mut self) -> Self {
        let end = self.list.iter().position(|it| it.after == Break::Sentence);
        self.list.truncate(end.unwrap_or(self.list.len()));
        self
    }

    /// Whether one of `phrases` stands here in whole words.
    pub(super) fn has(&self, phrases: &[&str]) -> bool {
        (0..self.list.len()).any(|at| phrases.iter().any(|phrase| self.has_at(at, phrase)))
    }

    /// Whether one of `phrases` is said of what came before: it opens a clause, or follows "is".
    pub(super) fn remarks(&self, phrases: &[&str]) -> bool {
        let follows_is = |at: usize| {
            at > 0 && matches!(&*self.list[at - 1].text, "is" | "are" | "still" | "work")
        };
        (0..self.list.len())
            .filter(|&at| self.list[at].after != Break::None || follows_is(at))
            .any(|at| phrases.iter().any(|phrase| self.has_at(at, phrase)))
    }

    pub(super) fn has_at(&self, at: usize, phrase: &str) -> bool {
        let mut written = self.list.iter().skip(at);
        phrase
            .split(' ')
            .all(|part| written.next().is_some_and(|word| word.text == part))
    }

    /// The word `back` places from the end, counted from 0; empty if there is none.
    pub(super) fn last(&self, back: usize) -> &str {
        self.list.iter().nth_back(back).map_or("", |it| &it.text)
    }

    fn read(&mut self, text: &str) {
        for line in text.split_inclusive('\n') {
            for piece in line.split_whitespace() {
                self.read_piece(piece);
            }
            if line.ends_with('\n') {
                self.mark(Break::Pause);
            }
        }
    }

    fn read_piece(&mut self, piece: &str) {
        // The target of a link is no word, though the end of its label is.
        let (label, target) = piece.split_once("](").unwrap_or((piece, ""));
        let text = label.trim_matches(|c: char| !c.is_alphanumeric());
        if label.trim_start_matches(['*', '_']).starts_with(['(', '[']) {
            self.mark(Break::Pause);
        }
        let dotted = format!("{}.", text.to_lowercase());
        if ABBREVIATIONS.contains(&dotted.as_str()) {
            self.push(dotted);
            return self.mark(Break::Pause);
        }
        if text.contains('/') {
            self.push(CODE.to_owned());
        } else if !text.is_empty() {
            self.push(text.to_lowercase().replace('’', "'"));
        }
        let ending = if target.is_empty() { label } else { target };
        let ending = &ending[ending
            .trim_end_matches(|c: char| !c.is_alphanumeric())
            .len()..];
        self.mark(match ending {
            _ if ending.contains(['.', ';', '?', '。']) => Break::Sentence,
            _ if ending.contains([':', '：', '—', '–', '→']) => Break::Label,
            "-" | "--" | "->" | "=>" => Break::Label,
            _ if ending.contains(',') => Break::Pause,
            _ => Break::None,
        });
    }

    fn mark(&mut self, found: Break) {
        self.end = self.end.max(found);
    }

    fn push(&mut self, text: String) {
        let after = std::mem::replace(&mut self.end, Break::None);
        let may_order = after != Break::None || BEFORE_AN_ORDER.contains(&self.last(0));
        self.list.push(Word {
            text,
            after,
            may_order,
        });
    }
}
