//! How a wire is put into words and into JSON. It is always what the policy declares, never what is enforced.

use serde_json::{Map, Value, json};

use super::{Demand, Origin, Wire};
use crate::model::gap::{Provenance, SourceState};
use crate::text::phrase::{age, clipped, code, one_line};

pub(crate) const NOT_ENFORCED: &str =
    "skillwire reports what a policy declares, and does not enforce it.";

/// The longest claim that a message quotes, in characters.
const CLAIM_CHARS: usize = 400;

impl Wire {
    /// Completes "the wire declares …".
    pub(crate) fn declared_effect(&self) -> String {
        match &self.effect {
            None => "no effect".to_owned(),
            Some(effect) if Demand::of(effect).is_none() => {
                format!("the unknown effect {}", code(effect))
            }
            Some(effect) => code(effect),
        }
    }

    /// The claim on one line, with nothing that could open a code span.
    pub(crate) fn short_claim(&self) -> Option<String> {
        Some(clipped(
            &one_line(self.claim.as_ref()?).replace('`', "'"),
            CLAIM_CHARS,
        ))
    }

    /// The class and the point, as a clause in lower case.
    pub(crate) fn placement(&self) -> String {
        let point = match self.point.as_deref() {
            None if self.class.is_none() => return "no `class` or `point` declared".to_owned(),
            None => "no `point` declared".to_owned(),
            Some("PAG") => "judged before the edit lands".to_owned(),
            Some("PAA") => "judged afterwards, without stopping this edit".to_owned(),
            Some(other) => format!("judged at {}", code(other)),
        };
        format!(
            "class {}, {point}",
            self.class
                .as_deref()
                .map_or_else(|| "undeclared".to_owned(), code)
        )
    }

    /// With the paths that it spans.
    pub(crate) fn to_json(&self, files: &[&str]) -> Map<String, Value> {
        let source = match &self.origin {
            Origin::File(source, span) => {
                json!({"name": source.path, "line": source.line_of(span.start), "state": SourceState::Local, "age_seconds": null})
            }
            Origin::Endpoint(it) => {
                json!({"name": it.name, "line": null, "state": it.state, "age_seconds": it.age_seconds})
            }
        };
        let fields = [
            ("id", json!(self.id)),
            ("name", json!(self.name)),
            ("effect", json!(self.effect)),
            ("claim", json!(self.claim)),
            ("paths", json!(self.paths())),
            ("class", json!(self.class)),
            ("point", json!(self.point)),
            ("backoff_formula", json!(self.backoff_formula)),
            ("approvers", json!(self.approvers)),
            ("conflicts", json!(self.conflicts)),
            (
                "defects",
                self.defects().map(|defect| defect.to_string()).collect(),
            ),
            ("source", source),
            ("files", json!(files)),
        ];
        fields
            .into_iter()
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }
}

impl Origin {
    pub(crate) fn described(&self) -> String {
        match self {
            Self::File(source, span) => {
                code(&format!("{}:{}", source.path, source.line_of(span.start)))
            }
            Self::Endpoint(provenance) => source_line(provenance),
        }
    }
}

/// A source with its state and age.
pub(crate) fn source_line(source: &Provenance) -> String {
    let (name, age) = (
        code(&source.name),
        age(source.age_seconds.unwrap_or_default()),
    );
    let error = source.error.as_deref().unwrap_or_default();
    match source.state {
        SourceState::Local => name,
        SourceState::Live => format!("{name}, read during this run"),
        SourceState::Cached => format!("{name}, cached {age} ago, inside the refresh interval"),
        SourceState::RefreshFailed => format!(
            "{name}, cached {age} ago; NOT REFRESHED ({error}), so these are its last known tripwires and may have changed"
        ),
        SourceState::Unavailable => format!("{name}, UNAVAILABLE ({error})"),
    }
}
