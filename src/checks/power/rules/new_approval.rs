use super::comparison::{self, GrantComparison};
use super::gain::Gain;
use crate::checks::power::ability;
use crate::checks::power::tools::Entries;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::{Decision, Grants, ListedPermission, PermissionList, Permissions};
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
    let had: Permissions = before
        .iter()
        .flat_map(|grants| grants.listed(Decision::Approve))
        .collect();
    let overruled: Permissions = new
        .listed(Decision::Ask)
        .chain(new.listed(Decision::Deny))
        .collect();
    // Approvals are most of what a new skill declares, so only the grave ones are news there.
    let is_new_skill = comparison.old.is_none() && comparison.reading.whole_root().is_none();
    let is_news = |entry: &&ListedPermission| {
        let permission = &entry.permission;
        let is_notable = if is_new_skill {
            ability::is_grave(permission)
        } else {
            !ability::is_harmless(permission)
        };
        is_notable && !had.covers(permission) && !overruled.covers(permission)
    };
    let Some(added) = Entries::new(list.entries.iter().filter(is_news)) else {
        return;
    };
    let gain = Gain {
        location: added.location(),
        can: added.can().and("without asking"),
        because: comparison.why_new(format!("{} new in {}", added.are(), code(list.key)), || {
            format!("{} in {}", added.are(), code(list.key))
        }),
        subject: list.key.to_owned(),
    };
    comparison
        .tell(report, gain)
        .help("Approve only what it needs, as narrowly as `Bash(npm test *)`.")
        .data("entries", added.written());
}
