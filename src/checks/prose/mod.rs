//! What the text around a path tells an agent to do with it.
//!
//! A [`Passage`] is a mention with its sentence, the text that brings in its list or code block, and its
//! headings. The nearest of these that says anything decides the [`Intent`]. Each is read only so far, so a
//! mention costs a bounded time.

mod code;
mod cues;
mod verbs;
mod words;

use self::code::Line;
pub(crate) use self::code::SCRIPT_EXTENSIONS;
use self::cues::{
    ASIDES, CHANGELOGS, ENDINGS, EXAMPLES, ILLUSTRATIONS, OUTPUT_HEADINGS, PLANS, PRINTS,
    READERS_OWN,
};
use self::words::{Break, CODE, Words};
use crate::model::finding::Level;
use crate::syntax::mentions::{Form, Mention};
use crate::syntax::outline::{Block, BlockKind, Link, Outline};
use crate::syntax::{Source, Span};
use crate::text::paths;

/// How much text is read on each side of a mention, and of a heading or a lead-in, in bytes.
const REACH: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intent {
    /// The agent is told to run or read the file.
    Needed,
    /// It is told to see or use the file, or to hand it to a command.
    Consulted,
    /// The file is only named or drawn: in passing, as further reading, or as a plan.
    Named,
    /// The path is an example, or lies in the reader's project.
    Example,
    /// The agent is to make the file, or is told that it may be absent.
    Output,
    /// The text records the past, or shows what a program prints.
    Record,
}

impl Intent {
    /// The level of a dead reference. `is_own` says that the file would be one of the unit's own, where "see"
    /// is how it hands the agent the rest of its instructions.
    pub(crate) fn level(self, is_own: bool) -> Level {
        match self {
            Self::Needed => Level::Error,
            Self::Consulted if is_own => Level::Error,
            _ => Level::Warning,
        }
    }
}

pub(crate) struct Passage<'a> {
    source: &'a Source,
    outline: &'a Outline,
    mention: &'a Mention,
    block: Option<&'a Block>,
    link: Option<Link>,
    /// The mention with its code span or link.
    whole: Span,
    /// Its block, as far as that is read.
    window: Span,
    /// Its sentence, on each side.
    before: Words,
    after: Words,
}

impl<'a> Passage<'a> {
    pub(crate) fn around(source: &'a Source, outline: &'a Outline, mention: &'a Mention) -> Self {
        let link = outline.link_at(mention.span.start);
        let whole = link
            .map(|link| link.span)
            .or_else(|| outline.code_span_at(mention.span.start))
            .unwrap_or(mention.span);
        let block = outline.block_at(whole.start);
        let bounds = match block {
            Some(block) if !matches!(block.kind, BlockKind::Code(_)) => block.span,
            _ => source.line_at(whole.start),
        };
        let window = near(source, whole, bounds);
        let words = |start, end| Words::of(source, outline, Span::new(start, end));
        Self {
            source,
            outline,
            mention,
            block,
            link,
            whole,
            window,
            before: words(window.start, whole.start).open_sentence(),
            after: words(whole.end, window.end).first_sentence(),
        }
    }

    pub(crate) fn intent(&self) -> Intent {
        if is_changelog(&self.source.path) || self.is_under(&CHANGELOGS) {
            return Intent::Record;
        }
        let intent = match self.line() {
            Some(line) if self.is_fenced() => return self.in_code_block(&line),
            Some(line) => line.command(),
            None => None,
        };
        let is_command = intent.is_some();
        let intent = intent.unwrap_or_else(|| self.in_prose());
        let is_marked = |cues: &[&str]| {
            self.before.has(cues) || self.lead_in().has(cues) || self.is_under(cues)
        };
        let is_an_aside =
            || is_marked(&ASIDES) || intent == Intent::Consulted && self.after.has(&ILLUSTRATIONS);
        if intent == Intent::Output || self.may_be_absent() {
            Intent::Output
        } else if self.is_an_example(intent) {
            Intent::Example
        } else if is_marked(&PLANS) || self.after.has(&PLANS) || !is_command && is_an_aside() {
            Intent::Named
        } else {
            intent
        }
    }

    fn in_code_block(&self, line: &Line<'_>) -> Intent {
        let says = |phrases: &[&str]| self.lead_in().has(phrases) || self.heading().has(phrases);
        match line.command() {
            Some(intent) => intent,
            None if line.is_drawn() => Intent::Named,
            None if line.may_be_output() && says(&PRINTS) => Intent::Record,
            None if says(&EXAMPLES) || says(&READERS_OWN) => Intent::Example,
            None => Intent::Named,
        }
    }

    fn in_prose(&self) -> Intent {
        if self.link.is_some_and(|link| link.is_image) || self.is_drawn() {
            return Intent::Named;
        }
        let column_head = match self.block.map(|block| &block.kind) {
            Some(BlockKind::Cell { head }) => *head,
            _ => None,
        };
        let heading = self.heading();
        let is_listed_output = self.is_entry()
            && OUTPUT_HEADINGS
                .iter()
                .any(|title| heading.has_at(0, title) && heading.list.len() <= 2);
        verbs::governing(&self.before)
            .or_else(|| verbs::trailing(&self.after))
            .or_else(|| verbs::of_a_lead_in(&self.words(column_head)))
            .or_else(|| verbs::of_a_lead_in(&self.lead_in()))
            .or(is_listed_output.then_some(Intent::Output))
            .or(heading.has(&["required reading"]).then_some(Intent::Needed))
            .unwrap_or(Intent::Named)
    }

    fn is_an_example(&self, intent: Intent) -> bool {
        // "For an example, see `a.md`" and "For cases such as scans, read `a.md`" send the agent to a real file.
        let says_example = match intent {
            Intent::Needed | Intent::Consulted => {
                self.before.has(&["e.g.", "for example", "for instance"])
            }
            _ => self.before.has(&EXAMPLES) || self.lead_in().has(&EXAMPLES),
        };
        says_example
            || self.before.last(0) == "your"
            || self.before.has(&READERS_OWN)
            || self.lead_in().has(&READERS_OWN)
            || (0..3).any(|at| READERS_OWN.iter().any(|it| self.after.has_at(at, it)))
    }

    fn may_be_absent(&self) -> bool {
        let cues = ["created", "exists", "if any", "if available", "present"];
        (0..3).any(|at| cues.iter().any(|cue| self.after.has_at(at, cue)))
    }

    /// Whether the sentence has to do with examples at all, which is too little for a path that was real.
    pub(crate) fn hints_at_an_example(&self) -> bool {
        let cues = ["e.g.", "example", "examples", "for instance", "such as"];
        let is_in_passing = !self.is_entry() && verbs::governing(&self.before).is_none();
        self.before.has(&["would"])
            || self.after.has(&["would"])
            || is_in_passing && (self.before.has(&cues) || self.after.has(&cues))
            || self
                .before
                .list
                .first()
                .is_some_and(|it| it.text == "examples")
    }

    /// Whether the sentence says that the file is no more.
    pub(crate) fn tells_of_its_end(&self) -> bool {
        self.before.has(&ENDINGS) || self.after.has(&ENDINGS)
    }

    /// Whether the sentence gives the file to something else, as in "the glaze skill's `cones.md`".
    pub(crate) fn names_another_owner(&self) -> bool {
        let is_other = |name: &str| !matches!(name, "" | "a" | "the" | "this" | "current");
        let is_owned_before = match self.before.last(0) {
            "skill's" | "plugin's" | "repo's" => is_other(self.before.last(1)),
            "s" => self.before.last(1) == CODE,
            _ => false,
        };
        let after: Vec<_> = self
            .after
            .list
            .iter()
            .take(4)
            .map(|it| it.text.as_str())
            .collect();
        let is_owned_after = match after[..] {
            [
                "in" | "from" | "of",
                "the",
                name,
                "skill" | "plugin" | "repo" | "repository",
            ] => is_other(name),
            _ => false,
        };
        is_owned_before || is_owned_after
    }

    /// The words of its block and lead-in as they are written, code included, for finding names among them.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
        let source = self.source;
        let lead_in = self.block.and_then(|block| block.lead_in);
        let lead_in = lead_in.map(|span| near(source, Span::point(span.end), span));
        let spans = [
            Span::new(
                self.window.start,
                self.mention
                    .span
                    .start
                    .clamp(self.window.start, self.window.end),
            ),
            Span::new(
                self.mention
                    .span
                    .end
                    .clamp(self.window.start, self.window.end),
                self.window.end,
            ),
        ];
        spans
            .into_iter()
            .chain(lead_in)
            .flat_map(move |span| {
                source
                    .slice(span)
                    .split(|c: char| !c.is_alphanumeric() && !"-_".contains(c))
            })
            .filter(|name| !name.is_empty())
    }

    /// Whether it is the text of a link, which may call its target anything.
    pub(crate) fn is_link_text(&self) -> bool {
        self.link.is_some() && self.mention.form != Form::Link
    }

    /// Whether it is what a list item, a cell or a heading is about, or is set in bold.
    pub(crate) fn is_entry(&self) -> bool {
        let is_listed = self.block.is_some_and(|block| {
            matches!(
                block.kind,
                BlockKind::Item | BlockKind::Cell { .. } | BlockKind::Heading
            )
        });
        let is_first = self.before.list.is_empty() || self.before.end == Break::Label;
        let lead = self
            .source
            .slice(Span::new(self.window.start, self.whole.start));
        is_listed && is_first || lead.ends_with("**") && !self.is_fenced()
    }

    /// Whether its heading says that what follows comes with the unit.
    pub(crate) fn is_among_resources(&self) -> bool {
        self.is_under(&["bundled", "resources"])
    }

    pub(crate) fn is_drawn(&self) -> bool {
        self.line_in(self.source.line_at(self.mention.span.start))
            .is_drawn()
    }

    /// Whether its block has changed directory by then, so that the path may start anywhere.
    pub(crate) fn follows_a_cd(&self) -> bool {
        let bounds = self.block.map_or(self.window, |block| block.span);
        let start = near(self.source, self.whole, bounds).start;
        let before = self
            .source
            .slice(Span::new(start, self.mention.span.start.max(start)));
        before
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| word == "cd")
    }

    fn is_fenced(&self) -> bool {
        self.block
            .is_some_and(|block| matches!(block.kind, BlockKind::Code(_)))
    }

    /// The line of code that holds it with other words, or in a block.
    fn line(&self) -> Option<Line<'a>> {
        let at = self.mention.span.start;
        if self.is_fenced() {
            return Some(self.line_in(self.source.line_at(at)));
        }
        let span = self.outline.code_span_at(at)?;
        let line = self.line_in(span);
        let (before, after) = (line.before.trim_matches('`'), line.after.trim_matches('`'));
        let has_other_words = before.contains(' ') || after.contains(' ');
        has_other_words.then_some(Line {
            before,
            after,
            ..line
        })
    }

    fn line_in(&self, bounds: Span) -> Line<'a> {
        let at = self.mention.span;
        let line = near(self.source, at, bounds);
        Line {
            before: self.source.slice(Span::new(line.start, at.start)),
            path: self.source.slice(at),
            after: self.source.slice(Span::new(at.end, line.end)),
            language: match self.block.map(|block| &block.kind) {
                Some(BlockKind::Code(language)) => language,
                _ => "",
            },
        }
    }

    /// The last sentence of the text that brings in its list, table or code.
    fn lead_in(&self) -> Words {
        let mut words = self.words(self.block.and_then(|block| block.lead_in));
        words.end = Break::None;
        words.open_sentence()
    }

    fn heading(&self) -> Words {
        self.words(
            self.block
                .and_then(|block| self.outline.headings(block).next()),
        )
    }

    /// Whether a section that holds it has one of `titles`. A page's own title is its topic, and says nothing.
    fn is_under(&self, titles: &[&str]) -> bool {
        let Some(block) = self.block else {
            return false;
        };
        self.outline
            .headings(block)
            .filter(|span| !self.source.slice(*span).starts_with("# "))
            .map(|span| self.words(Some(span)))
            .any(|heading| heading.list.len() <= 5 && heading.has(titles))
    }

    /// The end of `span`.
    fn words(&self, span: Option<Span>) -> Words {
        let span = span.unwrap_or_default();
        let end = near(self.source, Span::point(span.end), span);
        Words::of(self.source, self.outline, end)
    }
}

/// `span` with as much of `bounds` around it as is read.
fn near(source: &Source, span: Span, bounds: Span) -> Span {
    let start = bounds
        .start
        .max(span.start.saturating_sub(REACH))
        .min(span.start);
    let end = bounds.end.min(span.end + REACH).max(span.end);
    Span::new(
        source.text.ceil_char_boundary(start),
        source.text.floor_char_boundary(end),
    )
}

fn is_changelog(path: &str) -> bool {
    let name = paths::stem_and_extension(path)
        .0
        .to_lowercase()
        .replace('_', "-");
    name.starts_with("changelog")
        || ["changes", "history", "news", "release-notes", "releases"].contains(&name.as_str())
}
