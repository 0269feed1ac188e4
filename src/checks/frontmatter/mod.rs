//! Frontmatter faults that skills, agents and commands share.
//!
//! A fault is found in the frontmatter as the author meant it, and its effects come from the hosts' verdicts.

mod consequence;
pub(crate) mod cut;
pub(crate) mod refused;
mod verdicts;
pub(crate) mod yaml;

use std::sync::Arc;

pub(crate) use self::consequence::{Audience, Effect};
pub(crate) use self::verdicts::Verdicts;
use super::{Diagnostic, Fix, Reporter};
use crate::hosts::common::verdict::Flaw;
use crate::model::finding::Level;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Encoding, Field, Source, Span};
use crate::text::phrase::code;

/// What is wrong, before any host is named.
#[derive(Debug)]
pub(crate) struct Violation {
    pub(crate) span: Span,
    /// One sentence.
    pub(crate) what: String,
    pub(crate) help: String,
    pub(crate) subject: String,
    pub(crate) fix: Option<Fix>,
}

/// A violation, and what hosts do about it.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) violation: Violation,
    pub(crate) effects: Vec<Effect>,
}

impl Fault {
    /// Reports it to `audience`, at `least` that level.
    pub(crate) fn report<'a>(
        self,
        report: &'a mut Reporter,
        source: &Arc<Source>,
        audience: Audience,
        least: Level,
    ) -> &'a mut Diagnostic {
        let Self { violation, effects } = self;
        let outcome = audience.outcome(&effects, least);
        let message = match outcome.sentence {
            Some(sentence) => format!("{} {sentence}", violation.what),
            None => violation.what.clone(),
        };
        let diagnostic = report
            .at(source, violation.span, message)
            .level(outcome.level)
            .subject(violation.subject)
            .help(violation.help)
            .data("hosts", outcome.hosts.names())
            .fix(violation.fix);
        let losses = effects
            .iter()
            .flat_map(|effect| effect.losses(&violation.what));
        diagnostic.losses.extend(losses);
        diagnostic
    }
}

impl Violation {
    pub(crate) fn new(span: Span, what: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            span,
            what: what.into(),
            help: help.into(),
            subject: String::new(),
            fix: None,
        }
    }

    pub(crate) fn about(self, subject: &str) -> Self {
        Self {
            subject: subject.to_owned(),
            ..self
        }
    }

    pub(crate) fn fixed_by(self, fix: impl Into<Option<Fix>>) -> Self {
        Self {
            fix: fix.into(),
            ..self
        }
    }

    pub(crate) fn with(self, effects: impl Into<Vec<Effect>>) -> Fault {
        Fault {
            violation: self,
            effects: effects.into(),
        }
    }

    /// It as the `flaw` of `verdicts`, unless no host minds that.
    pub(crate) fn into_fault(self, flaw: &Flaw, verdicts: Verdicts<'_>) -> Option<Fault> {
        let effects = verdicts.effects_of(flaw);
        (!effects.is_empty()).then(|| self.with(effects))
    }
}

pub(crate) fn not_utf8(
    source: &Source,
    meant: &Frontmatter,
    verdicts: Verdicts<'_>,
) -> Option<Fault> {
    let first = verdicts.first(&Flaw::Encoding)?;
    let (span, what) = match source.encoding {
        Encoding::Latin1 { .. } => (first.span, "This character is not saved as UTF-8."),
        _ => (
            meant.top(source),
            "The file is UTF-16, and read as UTF-8 it has no frontmatter.",
        ),
    };
    Violation::new(span, what, "Save the file as UTF-8.").into_fault(&Flaw::Encoding, verdicts)
}

pub(crate) fn missing(
    source: &Source,
    meant: &Frontmatter,
    verdicts: Verdicts<'_>,
) -> Option<Fault> {
    verdicts
        .first(&Flaw::NoBlock)
        .filter(|_| meant.preamble.is_none())?;
    let violation = |what, help| Violation::new(meant.top(source), what, help);
    let violation = match (meant.opening, meant.closing, meant.odd_delimiter(source)) {
        (_, Some(_), Some(line)) => {
            let what = "This line is not exactly `---`, so the frontmatter is not recognised.";
            let is_dashes = source.slice(line).trim().chars().all(|c| c == '-');
            Violation::new(
                line,
                what,
                "Write three dashes, and nothing else on the line.",
            )
            .fixed_by(Fix::safe("Write `---`", line, "---").only_if(is_dashes))
        }
        (_, Some(_), None) => violation(
            "The frontmatter has no fields between its two `---`.",
            "Put `name` and `description` there.",
        ),
        (Some(_), None, _) => violation(
            "The frontmatter never ends, so it is not recognised.",
            "Add a line of `---` below its last field.",
        ),
        _ if source.slice(source.content()).starts_with("---\r") => violation(
            "The lines end in a lone CR, so the frontmatter is not found.",
            "Save the file with LF or CRLF line ends.",
        ),
        _ => violation(
            "The file has no frontmatter.",
            "Start it with `name` and `description` between two lines of `---`.",
        ),
    };
    violation.into_fault(&Flaw::NoBlock, verdicts)
}

pub(crate) fn late(
    source: &Source,
    frontmatter: &Frontmatter,
    verdicts: Verdicts<'_>,
) -> Option<Fault> {
    let (above, closing) = frontmatter.preamble.zip(frontmatter.closing)?;
    let text = source.slice(above).trim();
    let what = match text {
        "" => "A blank line",
        _ if text.starts_with("<!--") && text.ends_with("-->") => "A comment",
        _ => "Text",
    };
    let fix = match text {
        "" => Fix::safe("Remove the blank lines", above, ""),
        _ => Fix::safe("Move it below the frontmatter", above, "").and(
            Span::point(closing.end),
            format!("{}{text}", source.newline()),
        ),
    };
    let first_line = Span::new(above.start, source.line(1).end);
    let fault = Violation::new(
        first_line,
        format!("{what} stands above the frontmatter, so the frontmatter is not recognised."),
        "Make `---` the first line.",
    );
    fault.fixed_by(fix).into_fault(&Flaw::NoBlock, verdicts)
}

/// Near misses of the `known` keys, each with the key that was meant.
pub(crate) fn misspelled_keys(
    frontmatter: &Frontmatter,
    known: &[&'static str],
) -> Vec<(Violation, &'static str)> {
    let fault = |(field, key): (&Field, &'static str)| {
        let what = format!(
            "{} is not a key, so {} is not set.",
            code(&field.key),
            code(key)
        );
        let fix = Fix::safe(format!("Write {}", code(key)), field.key_span, key);
        (
            Violation::new(field.key_span, what, format!("Write {}.", code(key)))
                .about(key)
                .fixed_by(fix),
            key,
        )
    };
    frontmatter
        .near_misses(known)
        .into_iter()
        .map(fault)
        .collect()
}
