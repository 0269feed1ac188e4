//! A mention is judged in `lost` if the change takes its target away, and otherwise in `missing`. Both take
//! the level, and most reasons for silence, from what the text tells the agent to do with the file.

mod elsewhere;
mod examples;
mod lookalike;
mod lost;
mod missing;
mod respell;

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::lost::Losses;
use crate::checks::named_files::NamedFiles;
use crate::checks::prose::{Intent, Passage};
use crate::checks::{Check, Context, Diagnostic, Reporter, Rule};
use crate::hosts::common::references::{self, Origins};
use crate::hosts::common::skill::Skill;
use crate::model::files::EntryKind;
use crate::model::finding::Level;
use crate::model::gap::Gap;
use crate::model::unit::Unit;
use crate::syntax::mentions::{self, Depth, Mention};
use crate::syntax::outline::Outline;
use crate::syntax::{Source, Span, limits};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "skill/broken-reference",
    Level::Error,
    include_str!("../broken_reference.md"),
    Check::Skill(check),
);

/// One Markdown file of a skill.
struct Page<'a> {
    skill: &'a Skill,
    source: &'a Arc<Source>,
    body: Span,
    origins: Origins<'a>,
    context: &'a Context<'a>,
    /// Whether the agent is led to it.
    is_named: &'a dyn Fn() -> bool,
    mentions: &'a [Mention],
    /// Only a page with a dead path needs these.
    outline: OnceCell<Outline>,
    outputs: OnceCell<FxHashSet<String>>,
}

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let before = context
        .before
        .filter(|before| before.change.removes_anything());
    let losses = before.and_then(|before| {
        Some(Losses::new(
            before.change,
            before.unit.and_then(Unit::skill)?,
            skill,
        ))
    });
    let named_files = NamedFiles::of(skill);
    for source in skill
        .documents()
        .filter(|source| !examples::is_not_for_the_agent(skill, source))
    {
        let depth = match losses {
            Some(_) => Depth::Words,
            None if may_name_a_folder(skill, source, context) => Depth::CodeSpans,
            None => Depth::Certain,
        };
        let body = judged_part(skill, source, report);
        let mentions = mentions::find(source, body, depth);
        let page = Page {
            skill,
            source,
            body,
            origins: Origins::of(skill, &source.path),
            context,
            is_named: &|| named_files.contains(&source.path),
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
            let is_settled = losses
                .as_ref()
                .is_some_and(|losses| losses.report(&page, report, mention, repeats));
            if !is_settled {
                missing::report(&page, report, mention, repeats);
            }
        }
    }
}

/// The Markdown of `source`, down to the line at which the limit falls.
fn judged_part(skill: &Skill, source: &Arc<Source>, report: &mut Reporter) -> Span {
    let body = references::body(skill, source);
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
fn trusts_paths(skill: &Skill, source: &Arc<Source>) -> bool {
    Arc::ptr_eq(source, &skill.entry) && !examples::teaches_authoring(skill)
}

/// A quick test that spares a parse to most skills that are one file.
fn may_name_a_folder(skill: &Skill, source: &Arc<Source>, context: &Context<'_>) -> bool {
    let has_folders = || {
        let entries = context.files.list(skill.dir());
        entries.iter().any(|entry| entry.kind != EntryKind::File)
    };
    trusts_paths(skill, source) && (has_folders() || mentions::names_a_usual_folder(&source.text))
}

impl Page<'_> {
    fn passage<'p>(&'p self, mention: &'p Mention) -> Passage<'p> {
        let outline = self
            .outline
            .get_or_init(|| Outline::of(self.source, self.body));
        Passage::around(self.source, outline, mention)
    }

    /// Whether a host loads the skill where it lies, so that the project is this repository.
    fn is_for_this_project(&self) -> bool {
        self.skill.placement.seen_dir.starts_with('.')
    }

    /// A page that nothing leads the agent to, such as a README, tells it nothing.
    fn level(&self, intent: Intent, is_own: bool) -> Level {
        let is_read = || (self.is_named)() && !examples::is_sample_page(self.skill, self.source);
        match intent.level(is_own) {
            _ if self.skill.is_exhibit() => Level::Note,
            Level::Error if is_read() => Level::Error,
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
