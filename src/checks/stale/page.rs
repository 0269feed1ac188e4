//! One file of instructions, and which parts of it speak of the present.

use std::cell::OnceCell;
use std::sync::Arc;

use super::formats::definitions;
use super::loss::{Loss, StaleMention};
use super::owner::Owner;
use crate::hosts::common::skill::is_markdown;
use crate::model::unit::{Kind, Unit};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::mentions::{Anchor, Form, Mention};
use crate::syntax::outline::{BlockKind, Outline};
use crate::syntax::{Source, Span, limits};
use crate::text::paths;
use crate::text::phrase::lists;

/// Folders and pages that record the past, plan the future, or are for another project.
const RECORDS: &str = "_archive _archived adr adrs archive archived archives changelog changelogs changes decisions \
    deprecated history plans release-notes template templates third-party third_party";
/// Near one of these, a name is given as one that is no more.
const ENDINGS: [&str; 11] = [
    "moved",
    "anymore",
    "does not exist",
    "deprecated",
    "formerly",
    "no longer",
    "previously",
    "removed",
    "renamed",
    "replaced by",
    "used to be",
];
/// How much of a mention's line is read on each side, in bytes.
const LINE_REACH: usize = 200;
/// How near an ending has to be, in bytes.
const ENDING_REACH: usize = 90;
/// What the title of a section about the past has in it.
const PAST_TITLES: [&str; 14] = [
    "breaking change",
    "change log",
    "changelog",
    "deprecat",
    "migrating",
    "migration guide",
    "migration note",
    "migration from",
    "release notes",
    "removed",
    "revision history",
    "upgrading",
    "version history",
    "what's new",
];

pub(crate) struct Page<'a> {
    pub(super) source: &'a Arc<Source>,
    pub(super) owner: &'a Owner,
    /// The directory that its links start from. `None` if it lies in another repository than what it describes.
    pub(super) dir: Option<&'a str>,
    /// Where its own repository has that other one, as a submodule or a clone.
    pub(super) mount: Option<&'a str>,
    pub(super) frontmatter: Option<Span>,
    /// Its Markdown, as far as that is read.
    pub(super) body: Span,
    outline: OnceCell<Outline>,
}

/// What stands in a code span or a code block.
pub(crate) struct Code<'a> {
    pub(super) span: Span,
    /// `None` for a code span.
    pub(super) language: Option<&'a str>,
}

impl<'a> Page<'a> {
    pub(super) fn new(source: &'a Arc<Source>, owner: &'a Owner) -> Self {
        let Frontmatter { inside, body, .. } = Frontmatter::parse(source);
        let end = source
            .text
            .floor_char_boundary(body.start + limits::PAGE_BYTES);
        Self {
            source,
            owner,
            dir: Some(paths::parent(&source.path)),
            mount: None,
            frontmatter: inside,
            body: Span::new(body.start, body.end.min(end)),
            outline: OnceCell::new(),
        }
    }

    pub(super) fn outline(&self) -> &Outline {
        self.outline
            .get_or_init(|| Outline::of(self.source, self.body))
    }

    /// The code spans, and then the code blocks.
    pub(super) fn code(&self) -> impl Iterator<Item = Code<'_>> {
        let blocks = self.outline().blocks().iter().filter_map(|block| {
            let BlockKind::Code(language) = &block.kind else {
                return None;
            };
            let text = self.source.slice(block.span);
            let inside = match text.starts_with(['`', '~']) {
                true => text
                    .split_once('\n')?
                    .1
                    .trim_end()
                    .trim_end_matches(['`', '~']),
                false => text,
            };
            Some(Code {
                span: Span::of(inside, &self.source.text),
                language: Some(language.as_str()),
            })
        });
        let spans = self.code_spans().map(|span| Code {
            span,
            language: None,
        });
        spans.chain(blocks)
    }

    /// Without their backticks.
    pub(super) fn code_spans(&self) -> impl Iterator<Item = Span> {
        let inside = |span: &Span| {
            Span::of(
                self.source.slice(*span).trim_matches('`').trim(),
                &self.source.text,
            )
        };
        self.outline().code_spans_in(self.body).iter().map(inside)
    }

    /// The language of the code block that holds `offset`.
    pub(super) fn language_at(&self, offset: usize) -> Option<&str> {
        match &self.outline().block_at(offset)?.kind {
            BlockKind::Code(language) => Some(language),
            _ => None,
        }
    }

    /// The directories that `mention` may start from, nearest first.
    pub(super) fn starts(&self, mention: &Mention) -> Vec<&'a str> {
        let Owner {
            skill,
            plugin,
            project,
            ..
        } = self.owner;
        let (skill, plugin) = (skill.as_deref(), plugin.as_deref());
        match mention.anchor {
            Some(Anchor::Skill | Anchor::Supposed) => skill.into_iter().collect(),
            Some(Anchor::Installed) => skill.map(paths::parent).into_iter().collect(),
            Some(Anchor::Plugin) => plugin.into_iter().collect(),
            Some(Anchor::Project) => vec![project],
            None => self
                .dir
                .into_iter()
                .chain(skill)
                .chain(plugin)
                .chain([project, ""])
                .collect(),
        }
    }

    /// Whether a path that `mention` finds from `start` is the one that it means.
    pub(super) fn means(&self, mention: &Mention, start: &str) -> bool {
        let is_tied =
            mention.form == Form::Link || mention.anchor.is_some_and(|it| it != Anchor::Project);
        self.owner.is_local || is_tied || !start.is_empty()
    }

    /// Whether the words at `span` are about what was, or belong to a sample page.
    pub(super) fn is_not_meant(&self, span: Span) -> bool {
        let text = &self.source.text;
        let block = self.outline().block_at(span.start);
        // The items of a list have their lead-in in common, and nothing else.
        let item = block.filter(|block| block.kind == BlockKind::Item);
        let bounds = item.map_or(Span::new(0, text.len()), |item| item.span);
        let end_of = |within| self.source.end_of(within, ENDING_REACH);
        let before = end_of(Span::new(bounds.start, span.start));
        let after = &text[span.end
            ..text.floor_char_boundary(bounds.end.min(span.end + ENDING_REACH).max(span.end))];
        let lead_in = item.and_then(|item| item.lead_in).map_or("", end_of);
        let tells_of_an_end = |near: &str| {
            let words: Vec<_> = definitions::words(near).collect();
            let words = format!(" {} ", words.join(" ").to_lowercase());
            ENDINGS
                .iter()
                .any(|ending| words.contains(&format!(" {ending} ")))
        };
        let is_about_the_past = |title: Span| {
            let title = self.source.slice(title).trim();
            let title = title[..title.floor_char_boundary(200)].to_lowercase();
            !title.starts_with("# ")
                && (title.ends_with("# history") || PAST_TITLES.iter().any(|it| title.contains(it)))
        };
        [before, after, lead_in].into_iter().any(tells_of_an_end)
            || self
                .language_at(span.start)
                .is_some_and(|it| lists("diff markdown md mdx", it))
            || block.is_some_and(|block| self.outline().headings(block).any(is_about_the_past))
    }

    /// The end of what stands before `span` on its line.
    pub(super) fn before(&self, span: Span) -> &'a str {
        let line = self.source.line_at(span.start);
        self.source
            .end_of(Span::new(line.start, span.start), LINE_REACH)
    }

    /// The start of what follows `span` on its line.
    pub(super) fn after(&self, span: Span) -> &'a str {
        let near = self.source.text.floor_char_boundary(span.end + LINE_REACH);
        self.source.slice(Span::new(
            span.end,
            self.source.line_at(span.end).end.min(near).max(span.end),
        ))
    }

    /// Whether its line has the new name too, as in "use `new`, and not `old`".
    pub(super) fn contrasts(&self, mention: &StaleMention) -> bool {
        let names = mention
            .rewrite
            .iter()
            .map(|it| it.text.as_str())
            .chain(mention.loss.successor());
        let near = [self.before(mention.span), self.after(mention.span)];
        let is_prose = self.language_at(mention.span.start).is_none();
        let mut spans = names.flat_map(|name| {
            [
                format!("`{name}`"),
                format!("`{name}("),
                format!("`/{name}`"),
            ]
        });
        is_prose && spans.any(|span| near.iter().any(|text| text.contains(&span)))
    }

    /// Whether `word` stands shortly before `span` or in a heading above it, in any case.
    pub(super) fn leads_in_with(&self, span: Span, word: &str) -> bool {
        const REACH: usize = 400;
        let block = self.outline().block_at(span.start);
        let headings = block
            .into_iter()
            .flat_map(|block| self.outline().headings(block));
        let mut texts = headings
            .map(|it| self.source.end_of(it, REACH))
            .chain([self.source.just_before(span.start, REACH)]);
        texts.any(|it| it.to_lowercase().contains(&word.to_lowercase()))
    }

    /// The mention at `span`, which is rewritten to the name that the loss has now.
    pub(super) fn stale(&self, loss: &Arc<Loss>, span: Span, claim: &str) -> StaleMention {
        let block = self.outline().block_at(span.start);
        let block = block.and_then(|block| match block.kind {
            BlockKind::Code(_) => Some(block.span.start),
            BlockKind::Cell { head } => Some(head.unwrap_or(block.span).start),
            _ => None,
        });
        StaleMention {
            loss: Arc::clone(loss),
            page: Arc::clone(self.source),
            span,
            block,
            claim: claim.to_owned(),
            rewrite: loss.removal.successor.clone(),
        }
    }
}

/// The files of `unit` that instruct a model, without the records and samples among them.
pub(super) fn texts(unit: &Unit) -> impl Iterator<Item = &Arc<Source>> {
    let all: Vec<_> = match unit.skill() {
        Some(skill) if skill.is_exhibit() => Vec::new(),
        Some(skill) => skill.documents().collect(),
        None => {
            let imports = unit.sources.iter().skip(1);
            let imports =
                imports.filter(|it| unit.id.kind == Kind::Instructions && is_markdown(&it.path));
            unit.sources.first().into_iter().chain(imports).collect()
        }
    };
    let entry = all.first().map(|entry| &entry.path);
    all.into_iter()
        .filter(move |source| !is_a_record(unit, &source.path, Some(&source.path) == entry))
}

/// A skill or a command may well be called `changelog`, so a unit's own name says nothing.
fn is_a_record(unit: &Unit, path: &str, is_entry: bool) -> bool {
    let own = unit.skill().map(|skill| skill.dir());
    let is_such =
        |name: &str| lists(RECORDS, &name.to_lowercase()) || paths::FOREIGN.contains(&name);
    let is_a_sample = |dir: &str| {
        own.is_some_and(|own| paths::within(own, dir)) && lists("assets examples", paths::name(dir))
    };
    let mut folders = paths::ancestors(path).filter(|dir| Some(*dir) != own);
    let stem = paths::stem_and_extension(path).0;
    folders.any(|dir| is_such(paths::name(dir)) || is_a_sample(dir))
        || !is_entry && (is_such(stem) || stem.to_lowercase().contains("template"))
}
