//! From a rule's spans to a finding's lines, excerpt, suggestion and fingerprint.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::cap::Listed;
use super::line_hash::LineHashes;
use super::redact;
use crate::checks::content::Mask;
use crate::checks::{Diagnostic, Fix};
use crate::model::finding::{Excerpt, Finding, Level, Status};
use crate::model::fix::{self, Edit, Suggestion};
use crate::model::pair::Pair;
use crate::model::unit::Location;
use crate::syntax::source::Region;
use crate::syntax::{Source, Span};
use crate::text::digest::sha256;

/// How much of a long line an excerpt shows before the finding, and in all, in bytes.
const EXCERPT_LEAD: usize = 120;
const EXCERPT_BYTES: usize = 400;
/// More than this is no suggestion that a person can read.
const SUGGESTION_BYTES: usize = 8192;

/// Locates the findings of one unit.
pub(super) struct Locator<'a> {
    unit: Option<&'a str>,
    for_sarif: bool,
    /// The sources that the mask has learnt, by address, which the `Arc` beside it keeps from being used again.
    learnt: FxHashMap<*const Source, Arc<Source>>,
    /// It knows the secrets on both sides of the unit, and in every file that has a finding.
    pub(super) mask: Mask,
}

impl<'a> Locator<'a> {
    pub(super) fn new(pair: Option<&'a Pair>, for_sarif: bool) -> Self {
        let sides = pair
            .into_iter()
            .flat_map(|pair| pair.base.iter().chain(&pair.head));
        let read_by_agents = sides.filter(|unit| unit.id.kind.reaches_an_agent());
        let mask = Mask::knowing(read_by_agents.flat_map(|unit| &unit.sources));
        let unit = pair.map(|pair| pair.unit().id.path.as_str());
        Self {
            unit,
            for_sarif,
            learnt: FxHashMap::default(),
            mask,
        }
    }

    pub(super) fn finding(&mut self, listed: Listed) -> Finding {
        let Listed {
            diagnostic: found,
            status,
            nth,
        } = listed;
        let Diagnostic {
            rule,
            level,
            location,
            message,
            subject,
            help,
            data,
            fix,
            shows_line,
            likeness,
            places,
            ..
        } = found;
        let text = match &location {
            Location::Text(source, span) => Some((source, *span)),
            Location::File(_) => None,
        };
        let own = text.map(|(source, _)| &**source);
        let fix = fix
            .filter(|fix| status != Status::Fixed && (own.is_some() || !fix.elsewhere.is_empty()));
        let mut finding = Finding {
            rule: rule.id,
            level,
            status,
            path: location.path().to_owned(),
            region: text.map_or(Region::FILE, |(source, span)| source.region(span)),
            unit: self.unit.map(str::to_owned),
            fingerprint: self.fingerprint(rule.id, subject, nth),
            message,
            help,
            data,
            likeness,
            places,
            excerpt: text
                .map(|(source, span)| self.excerpt(source, span, level))
                .map(|excerpt| match shows_line {
                    true => excerpt,
                    false => Excerpt {
                        text: String::new(),
                        marked: 0..0,
                        ..excerpt
                    },
                }),
            suggestion: fix.as_ref().and_then(|fix| suggestion(own?, fix)),
            fix: fix.map(|fix| placed(own, fix)),
        };
        redact::finding(&self.mask, &mut finding);
        finding
    }

    /// Users store these, so what goes into one must never change.
    fn fingerprint(&self, rule: &'static str, subject: String, count: usize) -> String {
        let mut digest = sha256([[
            rule,
            self.unit.unwrap_or_default(),
            &subject,
            &count.to_string(),
        ]
        .join("\0")]);
        digest.truncate(32);
        digest
    }

    fn excerpt(&mut self, source: &Arc<Source>, span: Span, level: Level) -> Excerpt {
        let number = source.line_of(span.start);
        let line = source.line(number);
        let start = span.start.min(line.end);
        let end = span.end.clamp(start, line.end);
        let from = if line.end - line.start > EXCERPT_BYTES {
            start.saturating_sub(EXCERPT_LEAD)
        } else {
            0
        };
        let from = source.text.ceil_char_boundary(from.max(line.start));
        let to = source
            .text
            .floor_char_boundary(line.end.min(from + EXCERPT_BYTES));
        self.learnt.entry(Arc::as_ptr(source)).or_insert_with(|| {
            self.mask.learn(source);
            Arc::clone(source)
        });
        Excerpt {
            text: Mask::slice(source, Span::new(from, to)),
            marked: start - from..end.min(to) - from,
            utf16_columns: source.utf16_column(start)..source.utf16_column(end),
            line_hash: (self.for_sarif && level > Level::Note)
                .then(|| source.derived(LineHashes::of).line(number)),
        }
    }
}

/// `own` is the text of the finding's file.
fn placed(own: Option<&Source>, fix: Fix) -> fix::Fix {
    let mut made_for = BTreeMap::new();
    let mut place = |source: &Source, span, text| {
        made_for
            .entry(source.path.clone())
            .or_insert_with(|| source.checksum());
        Edit {
            path: source.path.clone(),
            region: source.region(span),
            text,
        }
    };
    let mut edits = Vec::new();
    for (span, text) in fix.edits {
        edits.extend(own.map(|own| place(own, span, text)));
    }
    for edit in fix.elsewhere {
        edits.push(place(&edit.source, edit.span, edit.text));
    }
    if let Some(own) = own.filter(|_| fix.rename_to.is_some()) {
        made_for.insert(own.path.clone(), own.checksum());
    }
    fix::Fix {
        title: fix.title,
        safe: fix.safe,
        edits,
        rename_to: fix.rename_to,
        made_for,
        is_partial: fix.is_partial,
    }
}

fn suggestion(source: &Source, fix: &Fix) -> Option<Suggestion> {
    let line = source.line_of(fix.edits.iter().map(|(span, _)| span.start).min()?);
    let end_line = source.line_of(fix.edits.iter().map(|(span, _)| span.end).max()?);
    let lines = Span::new(source.line(line).start, source.line(end_line).end);
    if lines.end - lines.start > SUGGESTION_BYTES {
        return None;
    }
    let text = source.edited(lines, &fix.edits);
    Some(Suggestion {
        line,
        end_line,
        lines: text
            .split('\n')
            .map(|line| line.trim_end_matches('\r').to_owned())
            .collect(),
    })
}
