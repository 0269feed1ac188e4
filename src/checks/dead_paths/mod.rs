//! The paths in a skill, an agent or a command that lead nowhere.
//!
//! A mention is judged in `lost` if the change takes its target away, and otherwise in `missing`. Both take
//! the level, and most reasons for silence, from what the text tells the agent to do with the file.

mod elsewhere;
mod lookalike;
mod lost;
mod lost_by_agent;
mod missing;
mod respell;

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::lost::Losses;
use crate::checks::pages::Pages;
use crate::checks::prose::{Intent, Passage};
use crate::checks::{Context, Diagnostic, Reporter};
use crate::hosts::common::references::Origins;
use crate::model::files::EntryKind;
use crate::model::finding::Level;
use crate::model::gap::Gap;
use crate::model::unit::Unit;
use crate::syntax::mentions::{self, Depth, Mention};
use crate::syntax::outline::Outline;
use crate::syntax::{Source, Span, limits};
use crate::text::phrase::code;

/// One Markdown file.
struct Page<'a> {
    pages: &'a Pages<'a>,
    source: &'a Arc<Source>,
    body: Span,
    origins: Origins<'a>,
    context: &'a Context<'a>,
    mentions: &'a [Mention],
    /// Only a page with a dead path needs these.
    outline: OnceCell<Outline>,
    outputs: OnceCell<FxHashSet<String>>,
}

pub(super) fn report(pages: &Pages<'_>, context: &Context<'_>, report: &mut Reporter) {
    let before = context
        .before
        .filter(|before| before.change.removes_anything());
    let losses = before.and_then(|before| {
        Some(Losses::new(
            before.change,
            before.unit.and_then(Unit::skill)?,
            pages.skill()?,
        ))
    });
    for source in pages.all() {
        let depth = match losses {
            Some(_) => Depth::Words,
            None if may_name_a_folder(pages, source, context) => Depth::CodeSpans,
            None => Depth::Certain,
        };
        let body = judged_part(pages, source, report);
        let mentions = mentions::find(source, body, depth);
        let page = Page {
            pages,
            source,
            body,
            origins: pages.origins(source),
            context,
            mentions: &mentions,
            outline: OnceCell::new(),
            outputs: OnceCell::new(),
        };
        // A link often repeats its target as its label. That is one fault, and one fix mends both.
        let line = |mention: &Mention| source.line_of(mention.span.start);
        for repeats in mentions.chunk_by(|a, b| a.path == b.path && line(a) == line(b)) {
            let Some(mention) = repeats.iter().min_by_key(|mention| mention.form) else {
                continue;
            };
            let is_settled = match &losses {
                Some(losses) => losses.report(&page, report, mention, repeats),
                None if pages.skill().is_none() => {
                    lost_by_agent::report(&page, report, mention, repeats)
                }
                None => false,
            };
            if !is_settled {
                missing::report(&page, report, mention, repeats);
            }
        }
    }
}

/// The Markdown of `source`, down to the line at which the limit falls.
fn judged_part(pages: &Pages<'_>, source: &Arc<Source>, report: &mut Reporter) -> Span {
    let body = pages.body(source);
    if body.end - body.start <= limits::PAGE_BYTES {
        return body;
    }
    let end = source
        .line_at(
            source
                .text
                .floor_char_boundary(body.start + limits::PAGE_BYTES),
        )
        .start;
    let reason = format!(
        "{} has more than 2 MiB of text, so its references from line {} on are not checked. Split it",
        code(&source.path),
        source.line_of(end)
    );
    report.gap(Gap::lasting("unread-file", reason).at(&source.path));
    Span::new(body.start, end.max(body.start))
}

/// Whether a bare path in `source` can lead into the package, and is no lesson on how to write one.
fn trusts_paths(pages: &Pages<'_>, source: &Arc<Source>) -> bool {
    Arc::ptr_eq(source, pages.entry) && !pages.teaches_authoring()
}

/// A quick test that spares a parse to most skills that are one file.
fn may_name_a_folder(pages: &Pages<'_>, source: &Arc<Source>, context: &Context<'_>) -> bool {
    let has_folders = || {
        let entries = context.files.list(pages.dir);
        entries.iter().any(|entry| entry.kind != EntryKind::File)
    };
    trusts_paths(pages, source) && (has_folders() || mentions::names_a_usual_folder(&source.text))
}

impl Page<'_> {
    fn passage<'p>(&'p self, mention: &'p Mention) -> Passage<'p> {
        let outline = self
            .outline
            .get_or_init(|| Outline::of(self.source, self.body));
        Passage::around(self.source, outline, mention)
    }

    fn level(&self, intent: Intent, is_own: bool) -> Level {
        match intent.level(is_own) {
            _ if self.pages.is_exhibit() => Level::Note,
            Level::Error if self.pages.instructs(self.source) => Level::Error,
            _ => Level::Warning,
        }
    }

    fn report<'r>(
        &self,
        report: &'r mut Reporter,
        mention: &Mention,
        level: Level,
        message: String,
    ) -> &'r mut Diagnostic {
        let subject = mention.path.trim_start_matches("./");
        report
            .at(self.source, mention.span, message)
            .level(level)
            .subject(subject)
            .data("reference", mention.path.as_str())
    }
}
