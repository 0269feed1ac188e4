//! What only a host can say is wrong: a file too large for it, a block that it ends early, a type that it refuses.

use std::collections::BTreeSet;

use super::{Fault, Verdicts, Violation};
use crate::checks::Fix;
use crate::hosts::common::verdict::Flaw;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Field, Source, Span, Value, yaml};
use crate::text::phrase::{code, short_list};

pub(crate) fn too_large(source: &Source, verdicts: Verdicts<'_>) -> Option<Fault> {
    let limit = |flaw: &Flaw| match flaw {
        Flaw::TooLarge { most } => Some(*most),
        _ => None,
    };
    let harms: Vec<_> = verdicts
        .harms()
        .filter(|(_, harm)| limit(&harm.flaw).is_some())
        .collect();
    let most = harms
        .iter()
        .filter_map(|(_, harm)| limit(&harm.flaw))
        .min()?;
    let what = format!("The file has {} bytes.", source.text.len());
    let help = format!("Keep it within {most} bytes, and move the rest to files that it links to.");
    Some(Fault {
        violation: Violation::new(harms[0].1.span, what, help),
        effects: verdicts.effects(harms),
    })
}

pub(crate) fn early_end(
    source: &Source,
    meant: &Frontmatter,
    verdicts: Verdicts<'_>,
) -> Option<Fault> {
    let dashes = verdicts.first(&Flaw::EndsEarly)?.span;
    let fields = meant.fields.iter().flat_map(|fields| fields.fields());
    let below = fields.filter(|field| field.key_span.start > dashes.start);
    let what = match short_list(below.map(|field| code(&field.key)), 4) {
        keys if keys.is_empty() => "There is a `---` inside the frontmatter.".to_owned(),
        keys => format!("There is a `---` inside the frontmatter, above {keys}."),
    };
    let row = source.text[dashes.start..].trim_start_matches('-');
    let row = Span::new(dashes.start, source.text.len() - row.len());
    Some(Fault {
        violation: Violation::new(
            dashes,
            what,
            "Write `--` or `—` instead. Quotes do not help.",
        )
        .fixed_by(Fix::suggested("Write `--`", row, "--")),
        effects: verdicts.effects_of(&Flaw::EndsEarly),
    })
}

/// One for each key whose type some host refuses.
pub(crate) fn wrong_types(
    source: &Source,
    meant: &Frontmatter,
    verdicts: Verdicts<'_>,
) -> Vec<Fault> {
    let mut seen = BTreeSet::new();
    let mut faults = Vec::new();
    for verdict in verdicts.all {
        for harm in &verdict.harms {
            let Flaw::WrongType { key, wanted } = harm.flaw else {
                continue;
            };
            let read = verdict.fields.as_ref().and_then(|fields| fields.field(key));
            let Some(field) = read.or(meant.field(key)).filter(|_| seen.insert(key)) else {
                continue;
            };
            let what = match field.value.value {
                Value::Null => format!("{} has no value, and has to be {wanted}.", code(key)),
                _ => format!("{} is not {wanted}.", code(key)),
            };
            let (help, fix) = remedy(source, field, wanted);
            faults.push(Fault {
                violation: Violation::new(field.key_span, what, help)
                    .about(key)
                    .fixed_by(fix),
                effects: verdicts.effects_of(&harm.flaw),
            });
        }
    }
    faults
}

fn remedy(source: &Source, field: &Field, wanted: &str) -> (String, Option<Fix>) {
    let (span, written) = (field.value.span, source.slice(field.value.span));
    if field.key == "argument-hint" && !written.contains('\n') && !written.starts_with('-') {
        let help = format!(
            "Quote the value, which YAML reads as {}.",
            field.value.kind()
        );
        return (
            help,
            Some(Fix::safe("Quote the value", span, yaml::quoted(written))),
        );
    }
    let switch = match field.value.as_str().map(str::to_lowercase).as_deref() {
        Some("true" | "yes" | "on") => "true",
        Some("false" | "no" | "off") => "false",
        _ => return (format!("Make it {wanted}, or remove it."), None),
    };
    let title = format!("Write {}", code(switch));
    (
        format!("{title}, with no quotes."),
        Some(Fix::suggested(title, span, switch)),
    )
}
