//! One Python requirement: `name[extras] range ; marker`, or `name @ address`.

use super::normalise;
use crate::checks::deps::formats::{Dialect, Origin, Pin, Requirement, Role};
use crate::syntax::Span;
use crate::text::mask::without_credentials;

pub(super) fn parse(text: &str, span: Span) -> Option<Requirement> {
    let text = text.trim();
    let end = text
        .find(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c))
        .unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    if !name.starts_with(|c: char| c.is_ascii_alphanumeric()) {
        return None;
    }
    let rest = rest.trim_start();
    let rest = match rest.strip_prefix('[') {
        Some(extras) => extras.split_once(']')?.1.trim_start(),
        None => rest,
    };
    let (range, role) = rest
        .split_once(';')
        .map_or((rest, Role::Needed), |(range, _)| {
            (range, Role::Conditional)
        });
    let name = normalise(name);
    let requirement = match range.strip_prefix('@').map(str::trim) {
        Some(address) => {
            Requirement::new(&name, &without_credentials(address), Dialect::Pep440, span)
                .with_origin(Origin::at(address))
        }
        None => {
            let range = range
                .trim()
                .trim_start_matches('(')
                .trim_end_matches(')')
                .trim();
            let is_clause = |clause: &str| {
                let clause = clause.trim();
                clause.is_empty()
                    || ["<", ">", "==", "!=", "~="]
                        .iter()
                        .any(|operator| clause.starts_with(operator))
            };
            let mut requirement = Requirement::new(&name, range, Dialect::Pep440, span);
            if !range.split(',').all(is_clause) || range.ends_with(['=', '<', '>']) {
                return None;
            }
            if range.split(',').any(|clause| {
                clause
                    .trim_start_matches(['<', '>', '=', '!', '~', ' '])
                    .trim()
                    .contains(' ')
            }) {
                requirement.pin = Pin::Unknown;
            }
            requirement
        }
    };
    Some(Requirement {
        role,
        ..requirement
    })
}
