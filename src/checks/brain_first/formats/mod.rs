//! Whether a skill asks the team's own knowledge base before an outside service, judged by its text alone.

pub(crate) mod callout;
pub(crate) mod names;
mod opt_out;
mod signals;
#[cfg(test)]
mod tests;

use serde_json::{Value, json};

use self::opt_out::Declared;
pub(crate) use self::opt_out::{NearMiss, OPT_OUT};
use self::signals::Body;
pub(crate) use self::signals::{Pattern, Signals};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::{Source, Span};

/// The first of these that holds decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reason {
    ExemptExplicit,
    ExemptNoExternal,
    CompliantCallout,
    CompliantPhase,
    CompliantPosition,
    MissingBrainFirst,
}

impl Reason {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::ExemptExplicit => "exempt_explicit",
            Self::ExemptNoExternal => "exempt_no_external",
            Self::CompliantCallout => "compliant_callout",
            Self::CompliantPhase => "compliant_phase",
            Self::CompliantPosition => "compliant_position",
            Self::MissingBrainFirst => "missing_brain_first",
        }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Analysis {
    pub(crate) skill: String,
    pub(crate) reason: Reason,
    /// The outside patterns that match, in the order in which they are listed.
    pub(crate) matched: Vec<String>,
    pub(crate) first_outside: Option<Span>,
    pub(crate) near_miss: Option<NearMiss>,
}

impl Analysis {
    /// `name` never changes the verdict.
    pub(crate) fn of(
        name: &str,
        entry: &Source,
        frontmatter: &Frontmatter,
        signals: Signals<'_>,
    ) -> Self {
        let declared = opt_out::declared(entry, frontmatter);
        let exempt = Self {
            skill: name.to_owned(),
            reason: Reason::ExemptExplicit,
            matched: Vec::new(),
            first_outside: None,
            near_miss: None,
        };
        let near_miss = match declared {
            Some(Declared::Exempt) => return exempt,
            Some(Declared::NearMiss(miss)) => Some(miss),
            Some(Declared::Empty) | None => None,
        };
        let body = Body::new(entry.slice(frontmatter.body));
        let (matched, places): (Vec<_>, Vec<_>) = signals.outside(&body).into_iter().unzip();
        let first = places.into_iter().min();
        let reason = match first {
            None => Reason::ExemptNoExternal,
            Some(_) if signals.has_callout(&body) => Reason::CompliantCallout,
            Some(_) if signals.has_phase(&body) => Reason::CompliantPhase,
            Some(outside)
                if signals
                    .first_brain(&body)
                    .is_some_and(|brain| brain < outside.start) =>
            {
                Reason::CompliantPosition
            }
            Some(_) => Reason::MissingBrainFirst,
        };
        let first_outside = first.map(|span| span.shifted(frontmatter.body.start));
        Self {
            reason,
            matched,
            first_outside,
            near_miss,
            ..exempt
        }
    }

    pub(crate) fn is_ok(&self) -> bool {
        self.reason != Reason::MissingBrainFirst
    }

    pub(crate) fn was_exempt_by_name(&self) -> bool {
        names::was_exempt(&self.skill)
    }

    /// The `brain_first` of a unit in reports.
    pub(crate) fn to_json(&self) -> Value {
        json!({
            "reason": self.reason.name(),
            "status": if self.is_ok() { "ok" } else { "warn" },
            "skill": self.skill,
            "external_patterns_matched": self.matched,
            "near_miss": self.near_miss.as_ref().map(|miss| miss.kind),
            "typo_hint": self.near_miss.as_ref().map(NearMiss::hint),
            "formerly_hardcoded_exempt": self.was_exempt_by_name(),
        })
    }
}

/// Whether a skill's text shows that its repository follows the convention: by a callout, or by the key.
pub(crate) fn shows_convention(entry: &Source, signals: Signals<'_>) -> bool {
    let text = Body::new(entry.slice(entry.content()));
    signals.has_callout(&text)
        || (text.may_hold_key() && opt_out::declared(entry, &Frontmatter::parse(entry)).is_some())
}
