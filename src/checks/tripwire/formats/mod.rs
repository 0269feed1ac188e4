//! Tripwires: policies that bind path globs to an effect. Every source gives this one model.

pub(crate) mod address;
mod globs;
pub(crate) mod sparql;
mod statements;
pub(crate) mod turtle;
pub(crate) mod wording;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::globs::{Glob, spanning};
pub(crate) use self::statements::Statements;
use crate::model::gap::Provenance;
use crate::model::unit::{Location, Problem};
use crate::syntax::{Source, Span};
use crate::text::phrase::{code, list};

#[derive(Debug, Clone)]
pub(crate) struct Wire {
    /// The policy's IRI, or the name of a `[[tripwire]]`.
    pub(crate) id: String,
    pub(crate) name: String,
    /// Sorted, and without repeats.
    pub(crate) globs: Vec<Glob>,
    /// As written, whether or not it is a known one.
    pub(crate) effect: Option<String>,
    pub(crate) claim: Option<String>,
    pub(crate) class: Option<String>,
    pub(crate) point: Option<String>,
    pub(crate) backoff_formula: Option<String>,
    /// The properties that have more than one value.
    pub(crate) conflicts: Vec<&'static str>,
    /// Who can settle a crossing. Empty unless the effect leaves it to a person.
    pub(crate) approvers: Vec<String>,
    pub(crate) origin: Origin,
}

/// Where a wire is declared.
#[derive(Debug, Clone)]
pub(crate) enum Origin {
    File(Arc<Source>, Span),
    Endpoint(Arc<Provenance>),
}

impl Origin {
    pub(crate) fn location(&self) -> Option<Location> {
        match self {
            Self::File(source, span) => Some(Location::Text(Arc::clone(source), *span)),
            Self::Endpoint(_) => None,
        }
    }
}

/// What an effect declares, from the mildest to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Demand {
    Nothing,
    /// Also what an unknown or a missing effect is taken for.
    Attention,
    Approval,
    Refusal,
}

const EFFECTS: [(&str, Demand); 7] = [
    ("deny", Demand::Refusal),
    ("require-approval", Demand::Approval),
    ("escalate", Demand::Approval),
    ("warn", Demand::Attention),
    ("throttle", Demand::Attention),
    ("record", Demand::Nothing),
    ("allow", Demand::Nothing),
];

impl Demand {
    /// `None` for an effect that is not known.
    pub(crate) fn of(effect: &str) -> Option<Self> {
        EFFECTS
            .into_iter()
            .find(|(name, _)| *name == effect)
            .map(|(_, demand)| demand)
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Defect<'a> {
    Conflicts(&'a [&'static str]),
    NoEffect,
    NoFormula,
    /// With the reason why it can match no path.
    Glob(&'a Glob, &'a str),
    NoGlob,
}

impl Defect<'_> {
    /// Whether a crossing can go unseen because of it.
    pub(crate) fn hides_crossings(self) -> bool {
        matches!(self, Self::Glob(..) | Self::NoGlob)
    }
}

/// A clause in lower case.
impl fmt::Display for Defect<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Conflicts(properties) => write!(
                f,
                "it has conflicting values for {}, so its effect cannot be trusted",
                list(properties.iter().map(|property| code(property)))
            ),
            Self::NoEffect => f.write_str("it declares no effect"),
            Self::NoFormula => f.write_str("it declares `throttle` with no backoff formula"),
            Self::Glob(glob, why) => {
                write!(
                    f,
                    "its glob {} matches no path, because {why}",
                    code(&glob.text)
                )
            }
            Self::NoGlob => f.write_str("it has no glob, so it matches no path"),
        }
    }
}

impl Wire {
    pub(crate) fn demand(&self) -> Demand {
        self.effect
            .as_deref()
            .and_then(Demand::of)
            .unwrap_or(Demand::Attention)
    }

    /// The known effect that an unknown one is a misspelling or an IRI of.
    pub(crate) fn likely_effect(&self) -> Option<&'static str> {
        let unknown = self
            .effect
            .as_deref()
            .filter(|effect| Demand::of(effect).is_none())?;
        let word = unknown.rsplit(['/', '#', ':']).next()?.to_lowercase();
        let mut names = EFFECTS.into_iter().map(|(name, _)| name);
        names.find(|name| {
            word.len() <= name.len() + 1 && strsim::damerau_levenshtein(&word, name) <= 1
        })
    }

    /// The first is the one that a crossing reports.
    pub(crate) fn defects(&self) -> impl Iterator<Item = Defect<'_>> {
        let lacks_formula =
            self.effect.as_deref() == Some("throttle") && self.backoff_formula.is_none();
        let own = [
            (!self.conflicts.is_empty()).then_some(Defect::Conflicts(&self.conflicts)),
            self.effect.is_none().then_some(Defect::NoEffect),
            lacks_formula.then_some(Defect::NoFormula),
            self.globs.is_empty().then_some(Defect::NoGlob),
        ];
        own.into_iter().flatten().chain(
            self.globs
                .iter()
                .filter_map(|glob| Some(Defect::Glob(glob, glob.fault()?))),
        )
    }

    pub(crate) fn paths(&self) -> Vec<&str> {
        self.globs.iter().map(|glob| glob.text.as_str()).collect()
    }

    /// Where a defect is written, if the wire is in a file.
    pub(crate) fn location_of(&self, defect: Defect<'_>) -> Option<Location> {
        let own = if let Defect::Glob(glob, _) = defect {
            glob.location.clone()
        } else {
            None
        };
        own.or_else(|| self.origin.location())
    }
}

/// A value as every source reads it: trimmed, and absent if that leaves nothing.
pub(crate) fn value(written: &str) -> Option<String> {
    let text = crate::text::phrase::as_typed(written.trim_start());
    (!text.is_empty()).then_some(text)
}

/// What the files of one side of a change declare.
#[derive(Debug, Default)]
pub(crate) struct Policy {
    /// The configuration's wires in their order, then those of the Turtle files by id.
    pub(crate) wires: Vec<Wire>,
    /// What could not be read, and so may hold more wires.
    pub(crate) problems: Vec<Problem>,
    /// The path of the configuration.
    pub(crate) path: String,
    pub(crate) endpoint: Option<Setting>,
    /// Who approves the endpoint's wires, as text that is the same when they are.
    pub(crate) endpoint_approvers: String,
}

/// A value of the configuration, and where it is written.
#[derive(Debug, Clone)]
pub(crate) struct Setting {
    pub(crate) value: String,
    pub(crate) location: Location,
}

/// The tripwires of a run.
#[derive(Debug, Default)]
pub(crate) struct Tripwires {
    /// The files that the change is held to, the base's first.
    pub(crate) holding: Vec<Arc<Policy>>,
    /// The wires of their endpoints.
    pub(crate) fetched: Vec<Wire>,
    /// Empty in a full scan.
    pub(crate) base: Arc<Policy>,
    pub(crate) head: Arc<Policy>,
}

impl Tripwires {
    /// One id comes more than once if several sources declare it.
    pub(crate) fn wires(&self) -> Vec<&Wire> {
        self.holding
            .iter()
            .flat_map(|policy| &policy.wires)
            .chain(&self.fetched)
            .collect()
    }
}
