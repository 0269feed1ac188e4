//! Frontmatter faults that skills, agents and commands share. Each family adds what its hosts do about them.

mod consequence;

use std::sync::Arc;

pub(crate) use self::consequence::{Audience, Effect};
use super::{Diagnostic, Fix, Reporter};
use crate::model::finding::Level;
use crate::syntax::frontmatter::{Frontmatter, Offence, Unquoted, is_remark};
use crate::syntax::{BOM, Encoding, Field, Source, Span, yaml};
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

    /// Reports it with its `effects` on `audience`, at `least` that level.
    pub(crate) fn report<'a>(
        self,
        report: &'a mut Reporter,
        source: &Arc<Source>,
        audience: Audience,
        effects: &[Effect],
        least: Level,
    ) -> &'a mut Diagnostic {
        let outcome = audience.outcome(effects, least);
        let diagnostic = report
            .at(
                source,
                self.span,
                format!("{} {}", self.what, outcome.sentence),
            )
            .level(outcome.level)
            .subject(self.subject)
            .help(self.help)
            .data("hosts", outcome.hosts.names())
            .fix(self.fix);
        let losses = effects.iter().flat_map(|effect| effect.losses(&self.what));
        diagnostic.losses.extend(losses);
        diagnostic
    }
}

pub(crate) fn utf16(source: &Source, frontmatter: &Frontmatter) -> Option<Violation> {
    let what = "The file is UTF-16, and read as UTF-8 it has no frontmatter.";
    source
        .is_utf16()
        .then(|| Violation::new(frontmatter.top(source), what, "Save the file as UTF-8."))
}

pub(crate) fn missing(source: &Source, frontmatter: &Frontmatter) -> Option<Violation> {
    let span = frontmatter.top(source);
    match (frontmatter.opening, frontmatter.closing) {
        (_, Some(_)) => None,
        (Some(_), None) => Some(Violation::new(
            span,
            "The frontmatter never ends, so it does not count.",
            "Add a line of `---` below its last field.",
        )),
        (None, None) if source.slice(source.content()).starts_with("---\r") => {
            Some(Violation::new(
                span,
                "The lines end in a lone CR, so the frontmatter is not found.",
                "Save the file with LF or CRLF line ends.",
            ))
        }
        (None, None) => Some(Violation::new(
            span,
            "The file has no frontmatter.",
            "Start it with `name` and `description` between two lines of `---`.",
        )),
    }
}

pub(crate) fn late(source: &Source, frontmatter: &Frontmatter) -> Option<Violation> {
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
        format!("{what} stands above the frontmatter, so that does not count."),
        "Make `---` the first line.",
    );
    Some(fault.fixed_by(fix))
}

/// The faults of YAML other than an unquoted colon.
pub(crate) fn invalid_yaml(frontmatter: &Frontmatter) -> Vec<Violation> {
    if let [first, others @ ..] = &frontmatter.missing_spaces[..] {
        let fix = others.iter().fold(
            Fix::safe("Put a space after the colon", *first, " "),
            |fix, span| fix.and(*span, " "),
        );
        let what = "No ordinary space follows the key's colon, so this is not YAML.";
        return vec![
            Violation::new(
                Span::new(first.start - 1, first.end),
                what,
                "Put a space there.",
            )
            .fixed_by(fix),
        ];
    }
    let error = frontmatter
        .error
        .iter()
        .filter(|error| !error.past_limit)
        .map(|error| {
            let what = format!("The frontmatter is not valid YAML: {}.", error.message);
            Violation::new(
                error.span,
                what,
                "Check the indentation, quotes and brackets of this line and the one above it.",
            )
        });
    let unquoted = frontmatter
        .unquoted
        .iter()
        .filter_map(|value| match value.offence {
            Offence::Colon => None,
            Offence::Indicator('`') => Some(needs_quotes(value, "starts with a backtick")),
            Offence::Indicator(first) => Some(needs_quotes(
                value,
                &format!("starts with an unquoted `{first}`"),
            )),
            Offence::Backslash => Some(needs_quotes(value, "has a backslash inside double quotes")),
            Offence::InnerQuote => Some(needs_quotes(value, "has its own quotation mark inside")),
        });
    error.chain(unquoted).collect()
}

pub(crate) fn unquoted_colons(frontmatter: &Frontmatter) -> Vec<Violation> {
    let colons = frontmatter
        .unquoted
        .iter()
        .filter(|value| value.offence == Offence::Colon);
    colons
        .map(|value| needs_quotes(value, "has an unquoted `: `"))
        .collect()
}

fn needs_quotes(value: &Unquoted, because: &str) -> Violation {
    // Inner quotes may be two quotations, and of several backslashes some may be meant as escapes.
    let fix = Fix::safe("Quote the value", value.value, &value.quoted).only_if(!matches!(
        value.offence,
        Offence::InnerQuote | Offence::Backslash
    ));
    let what = format!("{} {because}, so this is not YAML.", code(&value.key));
    Violation::new(value.at, what, "Quote the whole value.")
        .about(&value.key)
        .fixed_by(fix)
}

pub(crate) fn byte_order_mark(source: &Source) -> Option<Violation> {
    let is_utf16 = matches!(source.encoding, Encoding::Utf16Le | Encoding::Utf16Be);
    (source.text.starts_with(BOM) && !is_utf16).then(|| {
        let mark = Span::new(0, BOM.len());
        Violation::new(
            mark,
            "The file starts with a byte-order mark.",
            "Save it as UTF-8 without the mark.",
        )
        .fixed_by(Fix::safe("Remove the byte-order mark", mark, ""))
    })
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

/// A `description` that YAML ends at ` #`.
#[derive(Debug)]
pub(crate) struct Cut {
    pub(crate) fault: Violation,
    /// Whether what follows reads as a remark of its own, set off from a finished sentence.
    pub(crate) looks_deliberate: bool,
    /// The length in characters that the description has once it is quoted.
    pub(crate) whole_length: usize,
}

pub(crate) fn cut_description(source: &Source, field: &Field) -> Option<Cut> {
    let value = field.value.span;
    let kept = source.slice(value);
    if field.value.as_text().is_none()
        || kept.starts_with(['"', '\'', '*'])
        || is_block_scalar(source, field)
    {
        return None;
    }
    let rest = source
        .slice(Span::new(value.end, source.line_at(value.end).end))
        .trim_end();
    let lost = Some(rest.trim_start()).filter(|lost| lost.starts_with('#'))?;
    let looks_deliberate = is_remark(kept, rest);
    let whole = Span::new(value.start, value.end + rest.len());
    let fix = Fix::safe("Quote the value", whole, yaml::quoted(source.slice(whole)))
        .only_if(!looks_deliberate);
    let what = format!(
        "{} ends before {}, because YAML reads ` #` as the start of a comment.",
        code(&field.key),
        code(lost)
    );
    let fault =
        Violation::new(Span::of(lost, &source.text), what, "Quote the whole value.").fixed_by(fix);
    Some(Cut {
        fault,
        looks_deliberate,
        whole_length: field.value.as_text()?.chars().count() + rest.chars().count(),
    })
}

fn is_block_scalar(source: &Source, field: &Field) -> bool {
    let after_key = source.text.get(field.key_span.end..).unwrap_or_default();
    after_key
        .trim_start_matches(|c: char| c == ':' || c.is_whitespace())
        .starts_with(['|', '>'])
}
