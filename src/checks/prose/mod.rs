//! What the text around a path tells an agent to do with it.
//!
//! A [`Passage`] is a mention with its sentence, the text that brings in its list or code block, and its
//! headings. The nearest of these that says anything decides the [`Intent`]. Each is read only so far, so a
//! mention costs a bounded time.

mod code;
mod cues;
mod intent;
mod orders;
mod verbs;
mod words;

use self::code::Line;
pub(crate) use self::code::{Usage, is_script};
use self::cues::ENDINGS;
pub(crate) use self::intent::Intent;
use self::words::{Break, CODE, Words};
use crate::syntax::mentions::{Form, Mention};
use crate::syntax::outline::{Block, BlockKind, Link, Outline};
use crate::syntax::{Source, Span};
use crate::text::paths;

/// How much text is read on each side of a mention, and of a heading or a lead-in, in bytes.
const REACH: usize = 400;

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

    /// Whether the sentence has to do with examples at all, which is too little for a path that was real.
    pub(crate) fn hints_at_an_example(&self) -> bool {
        let cues = ["e.g.", "example", "examples", "for instance", "such as"];
        let is_in_passing = !self.is_entry() && verbs::governing(&self.before).is_none();
        let stem = paths::stem_and_extension(&self.mention.path)
            .0
            .to_lowercase();
        self.after.has(&[&format!("where {stem} is")])
            || self.before.has(&["would"])
            || self.after.has(&["would"])
            || is_in_passing && (self.before.has(&cues) || self.after.has(&cues))
            || self
                .before
                .list
                .first()
                .is_some_and(|it| it.text == "examples")
    }

    /// Whether it is one of the places where a project may keep something.
    pub(crate) fn is_a_usual_place(&self) -> bool {
        self.before
            .has(&["commonly", "often", "typically", "usually"])
            || self.after.has(&["etc.", "or equivalent", "or similar"])
    }

    /// Whether the sentence says that the file is no more.
    pub(crate) fn tells_of_its_end(&self) -> bool {
        self.before.has(&ENDINGS) || self.after.has(&ENDINGS)
    }

    /// Whether the words right before it set it aside, as in "instead of the former `a.py`".
    pub(crate) fn is_superseded(&self) -> bool {
        matches!(
            self.before.last(0),
            "former" | "formerly" | "old" | "removed" | "replaces"
        )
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

    /// The words of its block, lead-in and heading as they are written, code included, for finding names among them.
    pub(crate) fn names(&self) -> impl Iterator<Item = &'a str> {
        let source = self.source;
        let lead_in = self.block.and_then(|block| block.lead_in);
        let lead_in = lead_in.map(|span| near(source, Span::point(span.end), span));
        let heading = self
            .block
            .and_then(|block| self.outline.headings(block).next());
        let heading = heading.map(|span| near(source, Span::point(span.end), span));
        // The cells before it in its row.
        let row = near(
            source,
            Span::point(self.window.start),
            source.line_at(self.window.start),
        );
        let spans = [
            Span::new(row.start, self.window.start),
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
            .chain(heading)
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

    /// Whether a label stands before it, as in "Icon: `icon.png`".
    pub(crate) fn is_labelled(&self) -> bool {
        !self.before.list.is_empty()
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

    /// Whether its block is a sample of configuration, whose commands are for someone else to run.
    pub(crate) fn is_in_data(&self) -> bool {
        const DATA: [&str; 7] = ["json", "jsonc", "markdown", "md", "toml", "yaml", "yml"];
        self.line()
            .is_some_and(|line| DATA.contains(&line.language))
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

    /// Whether a section that holds it has one of `titles`.
    pub(crate) fn is_under(&self, titles: &[&str]) -> bool {
        self.titles().any(|title| title.has(titles))
    }

    /// The short headings above it. A page's own title is its topic, and says nothing.
    fn titles(&self) -> impl Iterator<Item = Words> {
        self.block
            .into_iter()
            .flat_map(|block| self.outline.headings(block))
            .filter(|span| !self.source.slice(*span).starts_with("# "))
            .map(|span| self.words(Some(span)))
            .filter(|heading| heading.list.len() <= 5)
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
