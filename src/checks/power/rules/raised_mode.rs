use super::comparison::{self, GrantComparison};
use super::gain::Gain;
use crate::checks::power::wording;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::ModeSetting;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "power/raised-mode",
    Level::Warning,
    include_str!("raised_mode.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        if let Some(gain) = raised(&comparison) {
            comparison.tell(report, comparison.by_inheritance(gain));
        }
    }
}

fn raised(comparison: &GrantComparison<'_>) -> Option<Gain> {
    let old = comparison
        .old
        .or(comparison.inherited())
        .and_then(|grants| grants.mode.as_ref());
    let new = comparison
        .new
        .or(comparison.inherited())
        .and_then(|grants| grants.mode.as_ref());
    let mode =
        |setting: Option<&ModeSetting>| setting.map(|setting| setting.mode).unwrap_or_default();
    if mode(new) <= mode(old) {
        return None;
    }
    let key = new.or(old)?.key;
    let written = |setting: Option<&ModeSetting>| setting?.written.as_deref().map(code);
    let because = match (written(old), written(new)) {
        (Some(was), Some(is)) => format!("{} went from {was} to {is}", code(key)),
        (Some(was), None) => format!("{} is no longer {was}", code(key)),
        (None, is) => format!("{} is {}", code(key), is.unwrap_or_default()),
    };
    Some(Gain {
        location: new.map_or_else(|| comparison.absence(), |new| new.location.clone()),
        can: wording::mode(mode(new)),
        because,
        subject: key.to_owned(),
    })
}
