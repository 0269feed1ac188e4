//! A quick search of one page for a few paths. Its Markdown is parsed only once one of them matters.

use std::cell::OnceCell;
use std::sync::Arc;

use memchr::{memchr_iter, memmem};

use super::Pages;
use crate::checks::prose::{Passage, is_script};
use crate::syntax::mentions::{self, Form, Mention};
use crate::syntax::outline::Outline;
use crate::syntax::{Source, Span, limits};
use crate::text::paths;

pub(in crate::checks) struct Search<'a> {
    pub(in crate::checks) source: &'a Arc<Source>,
    /// Without what lies past the limit of a page.
    pub(in crate::checks) body: Span,
    outline: OnceCell<Outline>,
}

impl<'a> Search<'a> {
    /// One for each page.
    pub(in crate::checks) fn all(pages: &Pages<'a>) -> impl Iterator<Item = Self> {
        pages
            .all()
            .map(|source| Self::new(source, pages.body(source)))
    }

    pub(in crate::checks) fn new(source: &'a Arc<Source>, body: Span) -> Self {
        let end = source
            .text
            .floor_char_boundary(body.end.min(body.start + limits::PAGE_BYTES));
        Self {
            source,
            body: Span::new(body.start, end),
            outline: OnceCell::new(),
        }
    }

    /// The offsets at which `text` stands.
    pub(in crate::checks) fn offsets(
        &self,
        text: &'a str,
    ) -> impl Iterator<Item = usize> + use<'a> {
        let start = self.body.start;
        memmem::find_iter(self.source.slice(self.body).as_bytes(), text).map(move |at| start + at)
    }

    /// The paths that have `text` in them.
    pub(in crate::checks) fn paths_with(&self, text: &'a str) -> Vec<Mention> {
        self.on_lines(self.offsets(text), |word| word.contains(text))
    }

    /// The paths of scripts that have a folder or a `./` before the name.
    pub(in crate::checks) fn scripts(&self) -> Vec<Mention> {
        let text = self.source.slice(self.body);
        let ends_a_script = |&at: &usize| {
            let length = text[at + 1..]
                .bytes()
                .take(5)
                .take_while(u8::is_ascii_alphanumeric)
                .count();
            length > 1
                && text
                    .get(at.saturating_sub(1)..=at + length)
                    .is_some_and(is_script)
        };
        let dots = memchr_iter(b'.', text.as_bytes()).filter(ends_a_script);
        let mut offsets: Vec<_> = dots
            .map(|at| self.body.start + at)
            .chain(self.offsets("scripts/"))
            .collect();
        offsets.sort_unstable();
        self.on_lines(offsets.into_iter(), |word| {
            let is_bare =
                paths::extension(word).is_none() && paths::name(paths::parent(word)) == "scripts";
            word.contains('/') && (is_script(word) || is_bare && !word.ends_with('/'))
        })
    }

    /// `offsets` are in order.
    fn on_lines(
        &self,
        offsets: impl Iterator<Item = usize>,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<Mention> {
        let (mut found, mut passed) = (Vec::new(), 0);
        for at in offsets {
            if at < passed {
                continue;
            }
            let line = self.source.line_at(at);
            passed = line.end;
            for word in mentions::words(self.source.slice(line)).filter(|word| is_wanted(word)) {
                let span = Span::of(word, &self.source.text);
                let is_link = self.source.just_before(span.start, 3).ends_with("](");
                found.extend(mentions::mention(
                    self.source,
                    span,
                    if is_link { Form::Link } else { Form::Word },
                ));
            }
        }
        found
    }

    pub(in crate::checks) fn outline(&self) -> &Outline {
        self.outline
            .get_or_init(|| Outline::of(self.source, self.body))
    }

    pub(in crate::checks) fn passage<'p>(&'p self, mention: &'p Mention) -> Passage<'p> {
        Passage::around(self.source, self.outline(), mention)
    }

    /// What stands at `span`, for asking what the words around it say.
    pub(in crate::checks) fn word(&self, span: Span) -> Mention {
        Mention {
            span,
            path: self.source.slice(span).to_owned(),
            anchor: None,
            form: Form::Word,
        }
    }
}
