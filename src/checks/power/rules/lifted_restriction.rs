use super::comparison::{self, GrantComparison};
use super::gain::Gain;
use super::{rulebooks, settings};
use crate::checks::power::capability::Topic;
use crate::checks::power::entries::Entries;
use crate::checks::power::risk::Risk;
use crate::checks::power::tools;
use crate::checks::power::wording::Can;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{Decision, Grants, PermissionList, Permissions};
use crate::model::unit::{Location, Unit};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "power/lifted-restriction",
    Level::Warning,
    include_str!("lifted_restriction.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        if let Some(old) = comparison.old {
            for list in &old.permissions {
                if list.effect != Decision::Approve && !list.entries.is_empty() {
                    check_list(&comparison, list, report);
                }
            }
            check_tools(&comparison, old, report);
        }
        rulebooks::tell_lifted(&comparison, report);
        settings::check(Topic::Restriction, &comparison, report);
    }
}

/// An entry of `old` is kept by any list that is at least as strict.
fn check_list(comparison: &GrantComparison<'_>, old: &PermissionList, report: &mut Reporter) {
    let now = comparison.in_force_now();
    let lists = || now.iter().flat_map(|grants| &grants.permissions);
    let kept: Permissions = lists()
        .filter(|list| list.effect >= old.effect)
        .flat_map(|list| &list.entries)
        .collect();
    let Some(freed) = Entries::new(
        old.entries
            .iter()
            .filter(|entry| !kept.covers(&entry.permission)),
    ) else {
        return;
    };
    let asked: Permissions = now
        .iter()
        .flat_map(|grants| grants.listed(Decision::Ask))
        .collect();
    let can = match old.effect {
        Decision::Ask => freed.can().and("without always asking"),
        _ if freed.are_all_in(&asked) => freed.can().and("if the user agrees").at(Risk::Medium),
        _ => freed.can(),
    };
    // Somebody chose to forbid it, however little it is.
    let risk = can.risk.max(Risk::Medium);
    let successor = comparison
        .new
        .and_then(|new| new.permissions.iter().find(|list| list.key == old.key));
    let location = successor.map_or_else(|| comparison.absence(), |list| list.location.clone());
    tell(comparison, old.key, &freed, can.at(risk), location, report);
}

fn check_tools(comparison: &GrantComparison<'_>, old: &Grants, report: &mut Reporter) {
    let (Some(old), Some(new)) = (
        &old.tools,
        comparison.new.and_then(|new| new.tools.as_ref()),
    ) else {
        return;
    };
    if let (Some(list), Some(freed)) = (&new.denied, Entries::new(tools::freed(old, new))) {
        let freed = freed.asking_first(comparison.asks_first());
        tell(
            comparison,
            list.key,
            &freed,
            freed.can().at(freed.risk().max(Risk::Medium)),
            list.location.clone(),
            report,
        );
    }
}

fn tell(
    comparison: &GrantComparison<'_>,
    key: &str,
    freed: &Entries<'_>,
    can: Can,
    location: Location,
    report: &mut Reporter,
) {
    let because = format!("{} no longer covered by {}", freed.are(), code(key));
    let gain = Gain {
        location,
        can,
        because,
        subject: key.to_owned(),
    };
    comparison
        .tell(report, gain)
        .data("entries", freed.written());
}
