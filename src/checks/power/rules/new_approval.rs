use super::comparison::{self, GrantComparison, InForce};
use super::gain::Gain;
use super::{rulebooks, settings};
use crate::checks::power::ability;
use crate::checks::power::capability::Topic;
use crate::checks::power::entries::Entries;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{
    Decision, Grants, ListedPermission, Permission, PermissionList, Permissions,
};
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "power/new-approval",
    Level::Warning,
    include_str!("new_approval.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        settings::check(Topic::Approval, &comparison, report);
        rulebooks::tell_approvals(&comparison, report);
        let Some(new) = comparison.new else { continue };
        for list in &new.permissions {
            if list.effect == Decision::Approve && !list.entries.is_empty() {
                check_list(&comparison, new, list, report);
            }
        }
    }
}

fn check_list(
    comparison: &GrantComparison<'_>,
    new: &Grants,
    list: &PermissionList,
    report: &mut Reporter,
) {
    let before = comparison.in_force_before();
    if before.iter().any(Grants::approves_everything) {
        return;
    }
    let had: Permissions = before
        .iter()
        .flat_map(|grants| grants.listed(Decision::Approve))
        .collect();
    // Codex judges a command by the rules of all its files.
    let now = list
        .spelling
        .leaves_sandbox
        .then(|| comparison.in_force_now());
    let rivals = now
        .iter()
        .flat_map(InForce::iter)
        .flat_map(|grants| &grants.permissions)
        .filter(|other| other.spelling.leaves_sandbox);
    let stricter = rivals
        .chain(&new.permissions)
        .filter(|other| other.effect != Decision::Approve);
    let overruled: Permissions = stricter.flat_map(|other| &other.entries).collect();
    let is_new = |entry: &&ListedPermission| {
        let permission = &entry.permission;
        !had.covers(permission)
            && !overruled.covers(permission)
            && !ability::is_harmless(permission)
    };
    let mut added = Entries::new(list.entries.iter().filter(is_new));
    // Approvals are most of what a new skill declares, so only the grave ones are news there.
    if comparison.old.is_none() && comparison.reading.whole_root().is_none() {
        added = added.and_then(Entries::grave);
    }
    let Some(added) = added else { return };
    let restricted: Permissions = before
        .iter()
        .flat_map(|grants| {
            grants
                .listed(Decision::Ask)
                .chain(grants.listed(Decision::Deny))
        })
        .collect();
    let approved = before
        .iter()
        .flat_map(|grants| grants.listed(Decision::Approve));
    let added = added.among(approved).beside(|tool| {
        let tool = Permission::whole(tool);
        had.covers(&tool) && !restricted.covers(&tool)
    });
    let manner = match list.spelling.leaves_sandbox {
        true => "outside the sandbox without asking",
        false => "without asking",
    };
    let gain = Gain {
        location: added.location(),
        can: added.can().and(manner),
        because: comparison.why_new(format!("{} new in {}", added.are(), code(list.key)), || {
            format!("{} in {}", added.are(), code(list.key))
        }),
        subject: list.key.to_owned(),
    };
    comparison
        .tell(report, gain)
        .help(added.advice(list.spelling))
        .data("entries", added.written());
}
