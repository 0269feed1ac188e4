use super::ability;
use super::fields::Holder;
use super::gain::{Gain, Sides};
use super::tools::{Named, listed, set_of};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "power/new-approval",
    Level::Warning,
    include_str!("new_approval.md"),
    Check::Change(check),
);

/// Each list of approvals, with the lists that take precedence over it.
const LISTS: [(Holder, &str, &[&str]); 2] = [
    (Holder::Skill, "allowed-tools", &["disallowed-tools"]),
    (
        Holder::Settings,
        "permissions.allow",
        &["permissions.deny", "permissions.ask"],
    ),
];

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    for (holder, key, stronger) in LISTS {
        let Some((old, new)) = sides.fields(holder) else {
            continue;
        };
        // In a list of approvals these two grant nothing.
        let approvals = |fields| {
            listed(fields, key)
                .into_iter()
                .filter(|entry| !matches!(&*entry.permission.tool, "*" | "mcp__*"))
        };
        let had = set_of(&approvals(&old).collect::<Vec<_>>());
        let overruled = set_of(
            &stronger
                .iter()
                .flat_map(|key| listed(&new, key))
                .collect::<Vec<_>>(),
        );
        let is_new_skill = sides.old.is_none() && holder == Holder::Skill;
        let added = approvals(&new).filter(|entry| {
            let permission = &entry.permission;
            let is_notable = if is_new_skill {
                ability::is_grave(permission)
            } else {
                !ability::is_harmless(permission)
            };
            is_notable && !had.covers(permission) && !overruled.covers(permission)
        });
        let Some(added) = Named::new(added.collect()) else {
            continue;
        };
        let gain = Gain {
            location: new.at(added.span()),
            can: format!("{} without asking", added.can()),
            because: format!("{} new in {}", added.are(), code(key)),
            subject: key.to_owned(),
        };
        sides
            .tell(report, gain)
            .help("Approve only what it needs, as narrowly as `Bash(npm test *)`.")
            .data("entries", added.written());
    }
}
