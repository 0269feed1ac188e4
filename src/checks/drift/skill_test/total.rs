//! From the categories' scores to a total and a verdict. Figures are whole hundredths, so no float rounds them.

use std::fmt;

use serde::{Serialize, Serializer};

/// A percentage in hundredths.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Percent(u64);

impl Percent {
    pub(crate) fn whole(percent: u64) -> Self {
        Self(percent * 100)
    }

    /// At most 100. `None` of nothing.
    pub(super) fn share(part: usize, total: usize) -> Option<Self> {
        (total > 0).then(|| Self(rounded(10_000 * part.min(total) as u64, total as u64)))
    }

    pub(super) fn less(self, points: u64) -> Self {
        Self(self.0.saturating_sub(points * 100))
    }
}

/// Halves go up.
fn rounded(numerator: u64, denominator: u64) -> u64 {
    (numerator + denominator / 2) / denominator
}

impl fmt::Display for Percent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}%", self.0 as f64 / 100.0)
    }
}

impl Serialize for Percent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_f64(self.0 as f64 / 100.0)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verdict {
    Pass,
    PassWithDrift,
    Fail,
    Inconclusive,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::PassWithDrift => "pass-with-drift",
            Self::Fail => "fail",
            Self::Inconclusive => "inconclusive",
        }
    }

    pub(crate) fn exit_code(self) -> u8 {
        match self {
            Self::Pass | Self::PassWithDrift => 0,
            Self::Fail => 1,
            Self::Inconclusive => 3,
        }
    }

    pub(super) fn next_workflow(self) -> &'static str {
        match self {
            Self::Pass => "export-skill",
            Self::PassWithDrift | Self::Fail => "update-skill",
            Self::Inconclusive => "manual-review",
        }
    }
}

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Category {
    pub(crate) name: &'static str,
    /// `None` if it is dropped.
    pub(crate) score: Option<Percent>,
    pub(crate) weight: Option<Percent>,
    /// What was counted, or why it is dropped.
    pub(crate) detail: String,
}

/// A score and what was counted for it, or else why there is none.
pub(super) type Measure = Result<(Percent, String), &'static str>;

const NAMES: [&str; 5] = [
    "exportCoverage",
    "signatureAccuracy",
    "typeCoverage",
    "coherence",
    "externalValidation",
];
const NAIVE: [u64; 5] = [45, 25, 20, 0, 10];
const CONTEXTUAL: [u64; 5] = [36, 22, 14, 18, 10];

/// Shares the weight of the dropped categories among the rest, and gives the total.
pub(super) fn weigh(measures: [Measure; 5], is_contextual: bool) -> (Vec<Category>, Percent) {
    let weights = if is_contextual { CONTEXTUAL } else { NAIVE };
    let remaining: u64 = measures
        .iter()
        .zip(weights)
        .filter(|(measure, _)| measure.is_ok())
        .map(|(_, weight)| weight)
        .sum();
    let category = |((measure, name), weight): ((Measure, _), u64)| match measure {
        Ok((score, detail)) => {
            let weight = Some(Percent(rounded(10_000 * weight, remaining.max(1))));
            Category {
                name,
                score: Some(score),
                weight,
                detail,
            }
        }
        Err(reason) => Category {
            name,
            score: None,
            weight: None,
            detail: reason.to_owned(),
        },
    };
    let categories: Vec<_> = measures
        .into_iter()
        .zip(NAMES)
        .zip(weights)
        .map(category)
        .collect();
    let parts = categories
        .iter()
        .filter_map(|one| Some(rounded(one.weight?.0 * one.score?.0, 10_000)));
    let total = Percent(parts.sum::<u64>().min(10_000));
    (categories, total)
}

/// Why the scores are too little to judge by, if they are.
pub(super) fn below_floor(categories: &[Category], is_quick: bool) -> Option<&'static str> {
    let others_are_zero = categories[1..]
        .iter()
        .filter_map(|one| one.score)
        .all(|score| score.0 == 0);
    if categories.iter().filter(|one| one.score.is_some()).count() < 2 {
        Some("Fewer than two categories could be measured, which is too little for a verdict.")
    } else {
        (is_quick && others_are_zero)
            .then_some("In the Quick tier, export coverage alone is too little for a verdict.")
    }
}
