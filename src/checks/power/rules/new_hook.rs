use rustc_hash::FxHashMap;

use super::comparison::{self, GrantComparison};
use super::coverage::Coverage;
use super::gain::Gain;
use super::lost_guards;
use crate::checks::power::wording;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{Grants, Hook};
use crate::model::unit::Unit;
use crate::text::digest::sha256;

pub(super) const RULE: Rule = Rule::new(
    "power/new-hook",
    Level::Warning,
    include_str!("new_hook.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        let added = added(&comparison);
        tell_added(&comparison, &added, report);
        lost_guards::tell(&comparison, &added, report);
    }
}

fn added<'a>(comparison: &GrantComparison<'a>) -> Vec<&'a Hook> {
    let Some(new) = comparison.new.filter(|new| !new.hooks.is_empty()) else {
        return Vec::new();
    };
    let before = comparison.in_force_before();
    let known = Coverage::of(before.iter().flat_map(Grants::live_hooks));
    let is_new: Vec<_> = new.live_hooks().map(|hook| !known.covers(hook)).collect();
    new.live_hooks()
        .zip(is_new)
        .filter_map(|(hook, is_new)| is_new.then_some(hook))
        .collect()
}

/// One program that is hooked to several events is one thing to review.
fn tell_added(comparison: &GrantComparison<'_>, added: &[&Hook], report: &mut Reporter) {
    let mut groups: Vec<Vec<&Hook>> = Vec::new();
    let mut by_identity = FxHashMap::default();
    for &hook in added {
        let index = *by_identity.entry(&hook.identity).or_insert(groups.len());
        match groups.get_mut(index) {
            Some(group) => group.push(hook),
            None => groups.push(vec![hook]),
        }
    }
    for hooks in groups {
        let first = hooks[0];
        let Some(does) = wording::describe_action(&first.action) else {
            continue;
        };
        let gain = Gain {
            location: first.location.clone(),
            can: format!("{does} on {}", wording::occasions(&hooks)).into(),
            because: comparison.why_new(
                "the hook is new or changed, and runs without asking".to_owned(),
                || "the hook runs without asking".to_owned(),
            ),
            subject: format!("{} {}", first.event, sha256([&first.identity])),
        };
        comparison
            .tell(report, gain)
            .data("event", first.event.as_str());
    }
}
