//! A description that is valid YAML, and of which YAML takes a part for syntax.

use super::{Effect, Fault, Verdicts, Violation};
use crate::checks::{Fix, Lost};
use crate::hosts::common::verdict::{Flaw, Harm, Verdict};
use crate::syntax::frontmatter::{Frontmatter, is_remark};
use crate::syntax::{Field, Source, Span, yaml};
use crate::text::phrase::{code, one_line};

pub(crate) struct Cut {
    pub(crate) fault: Fault,
    /// Whether what follows reads as a remark of its own, set off from a finished sentence.
    pub(crate) looks_deliberate: bool,
    /// The length in characters that the description has once it is quoted.
    pub(crate) whole_length: usize,
}

/// `None` if `field` is whole, or if every host's repair of some other slip happens to save it.
pub(crate) fn of(
    source: &Source,
    meant: &Frontmatter,
    field: &Field,
    verdicts: Verdicts<'_>,
) -> Option<Cut> {
    let value = field.value.span;
    let (start, end) = (lost_start(source, meant, field), lost_end(source, field));
    let lost = start.or(end)?;
    let whole = Span::new(start.unwrap_or(value).start, end.unwrap_or(value).end);
    let rest = source.slice(Span::new(value.end, whole.end));
    let has_a_remark = is_remark(source.slice(value), rest);
    let (key, words) = (code(&field.key), source.slice(lost));
    let (what, does) = match start {
        Some(_) => {
            let meaning = if words.starts_with('&') {
                "an anchor"
            } else {
                "a tag"
            };
            let what = format!(
                "{key} starts with {}, which YAML reads as {meaning}.",
                code(words)
            );
            (what, "lose[s] that word")
        }
        None => {
            let what = format!(
                "{key} ends before {}, because YAML reads ` #` as the start of a comment.",
                code(words)
            );
            (what, "never see[s] the rest")
        }
    };

    let tripped: Vec<_> = verdicts
        .harms()
        .filter(|(_, harm)| trips_at(start, field, harm))
        .collect();
    let whole_text = one_line(source.slice(whole));
    let loses_words = |verdict: &&Verdict| {
        let read = verdict
            .fields
            .as_ref()
            .and_then(|fields| fields.text(&field.key));
        let is_whole = read.is_some_and(|read| one_line(read).len() >= whole_text.len());
        !is_whole && tripped.iter().all(|(host, _)| *host != verdict.host)
    };
    let losers: Vec<_> = verdicts
        .all
        .iter()
        .filter(loses_words)
        .map(|it| it.host)
        .collect();
    let mut effects = verdicts.effects(tripped);
    effects.extend((!losers.is_empty()).then(|| Effect::loss(Lost::Part, &losers, does)));

    let fix = Fix::safe("Quote the value", whole, yaml::quoted(source.slice(whole)))
        .only_if(!has_a_remark && !whole_text.contains("---"));
    let violation = Violation::new(lost, what, "Quote the whole value.")
        .about(&field.key)
        .fixed_by(fix);
    (!effects.is_empty()).then(|| Cut {
        fault: Fault { violation, effects },
        looks_deliberate: has_a_remark && start.is_none(),
        whole_length: whole_text.chars().count(),
    })
}

/// The description, if it starts with a word that YAML takes for syntax. A host's refusal of that is told here.
pub(super) fn tagged_description(source: &Source, meant: &Frontmatter) -> Option<Span> {
    let field = meant.field("description")?;
    lost_start(source, meant, field).map(|_| field.span())
}

fn trips_at(start: Option<Span>, field: &Field, harm: &Harm) -> bool {
    start.is_some() && matches!(harm.flaw, Flaw::Yaml(_)) && field.span().contains(harm.span.start)
}

/// All that follows the key's colon.
fn after_key<'a>(source: &'a Source, field: &Field) -> &'a str {
    let rest = source.text.get(field.key_span.end..).unwrap_or_default();
    rest.trim_start_matches(|c: char| c == ':' || c.is_whitespace())
}

fn is_plain(source: &Source, field: &Field) -> bool {
    field.value.as_text().is_some()
        && !source.slice(field.value.span).starts_with(['"', '\'', '*'])
        && !after_key(source, field).starts_with(['|', '>'])
}

/// A first word that YAML reads as an anchor that nothing refers to, or as a tag that is not one of its own.
fn lost_start(source: &Source, meant: &Frontmatter, field: &Field) -> Option<Span> {
    let mut words = after_key(source, field).split_whitespace();
    let word = words.next().filter(|word| word.starts_with(['&', '!']))?;
    let is_used = |anchor| {
        source
            .slice(meant.inside.unwrap_or_default())
            .contains(&format!("*{anchor}"))
    };
    let is_meant = word.starts_with("!!")
        || word.strip_prefix('&').is_some_and(is_used)
        || words
            .next()
            .is_some_and(|next| next.starts_with(['|', '>']));
    let span = Span::of(word, &source.text);
    (is_plain(source, field) && !is_meant && span.end <= field.value.span.start).then_some(span)
}

fn lost_end(source: &Source, field: &Field) -> Option<Span> {
    let end = field.value.span.end;
    let rest = source.slice(Span::new(end, source.line_at(end).end)).trim();
    (is_plain(source, field) && rest.starts_with('#')).then(|| Span::of(rest, &source.text))
}
