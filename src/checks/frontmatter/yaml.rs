//! Frontmatter that is not YAML, or not to every host's library.

use std::collections::BTreeMap;

use super::{Fault, Verdicts, Violation, cut};
use crate::checks::Fix;
use crate::hosts::Host;
use crate::hosts::common::verdict::{Flaw, Harm};
use crate::syntax::frontmatter::{Frontmatter, Offence, Unquoted};
use crate::syntax::{Source, Span};
use crate::text::phrase::code;

const HELP: &str = "Check the indentation, quotes and brackets of this line and the one above it.";

/// Each with the effects on the hosts that do not repair it, which may be none.
#[derive(Default)]
pub(crate) struct YamlFaults {
    pub(crate) unquoted_colons: Vec<Fault>,
    pub(crate) others: Vec<Fault>,
}

pub(crate) fn faults(source: &Source, meant: &Frontmatter, verdicts: Verdicts<'_>) -> YamlFaults {
    let mut by_place: BTreeMap<Span, Vec<(Host, &Harm)>> = BTreeMap::new();
    let tagged = cut::tagged_description(source, meant);
    for (host, harm) in verdicts.harms() {
        if matches!(harm.flaw, Flaw::Yaml(_))
            && !tagged.is_some_and(|field| field.contains(harm.span.start))
        {
            by_place.entry(harm.span).or_default().push((host, harm));
        }
    }
    let mut faults = YamlFaults::default();
    let mut fault = |violation, at| Fault {
        violation,
        effects: verdicts.effects(by_place.remove(&at).unwrap_or_default()),
    };
    if let Some(error) = meant.error.as_ref().filter(|error| !error.past_limit) {
        let violation = missing_space(meant).unwrap_or_else(|| {
            let what = format!("The frontmatter is not valid YAML: {}.", error.message);
            Violation::new(error.span, what, HELP)
        });
        faults.others.push(fault(violation, error.span));
    }
    for value in &meant.unquoted {
        let list = match value.offence {
            Offence::Colon => &mut faults.unquoted_colons,
            _ => &mut faults.others,
        };
        list.push(fault(needs_quotes(value), value.at));
    }
    for (span, harms) in by_place {
        if let Flaw::Yaml(complaint) = &harms[0].1.flaw {
            let what = format!("Not every YAML library reads this frontmatter: {complaint}.");
            faults.others.push(Fault {
                violation: Violation::new(span, what, HELP).about(complaint),
                effects: verdicts.effects(harms),
            });
        }
    }
    faults
}

fn missing_space(meant: &Frontmatter) -> Option<Violation> {
    let (first, others) = meant.missing_spaces.split_first()?;
    let fix = others.iter().fold(
        Fix::safe("Put a space after the colon", *first, " "),
        |fix, span| fix.and(*span, " "),
    );
    let what = "No ordinary space follows the key's colon, so this is not YAML.";
    let colon = Span::new(first.start - 1, first.end);
    Some(Violation::new(colon, what, "Put a space there.").fixed_by(fix))
}

fn needs_quotes(value: &Unquoted) -> Violation {
    let because = match value.offence {
        Offence::Colon => "has an unquoted `: `".to_owned(),
        Offence::Indicator('`') => "starts with a backtick".to_owned(),
        Offence::Indicator(first) => format!("starts with an unquoted `{first}`"),
        Offence::Backslash => "has a backslash inside double quotes".to_owned(),
        Offence::InnerQuote => "has its own quotation mark inside".to_owned(),
    };
    // Inner quotes may be two quotations, and of several backslashes some may be meant as escapes.
    // A `---` would part the new quotes, in a host that ends the frontmatter there.
    let is_sure = !matches!(value.offence, Offence::InnerQuote | Offence::Backslash)
        && !value.quoted.contains("---");
    let fix = Fix::safe("Quote the value", value.value, &value.quoted).only_if(is_sure);
    let what = format!("{} {because}, so this is not YAML.", code(&value.key));
    Violation::new(value.at, what, "Quote the whole value.")
        .about(&value.key)
        .fixed_by(fix)
}
