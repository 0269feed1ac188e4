//! The checks, one folder a family. A family holds all that is its own, and shows the rest of the crate only
//! what its `mod.rs` re-exports. The other modules here are what the families share.

pub(crate) mod agent;
pub(crate) mod brain_first;
pub(crate) mod content;
mod context;
mod dead_paths;
pub(crate) mod deps;
pub(crate) mod drift;
mod facts;
pub(crate) mod finder;
mod frontmatter;
pub(crate) mod gate;
mod ignored;
pub(crate) mod input;
pub(crate) mod install;
pub(crate) mod instructions;
pub(crate) mod kept_texts;
mod links;
pub(crate) mod lookup;
mod loss;
mod objections;
mod pages;
pub(crate) mod plugin;
pub(crate) mod power;
pub(crate) mod prose;
mod references;
pub(crate) mod release;
mod reported;
mod reporter;
mod respelling;
mod rule;
pub(crate) mod script;
pub(crate) mod settings;
pub(crate) mod skill;
pub(crate) mod stale;
pub(crate) mod tripwire;

pub(crate) use self::context::{Before, Context, RunContext};
pub(crate) use self::loss::{Loss, Lost};
pub(crate) use self::reported::{Hold, Mark, Reported};
pub(crate) use self::reporter::{Diagnostic, Fix, ForeignEdit, Reporter};
pub(crate) use self::rule::{Check, Rule};
use crate::model::finding::{Finding, Level};
use crate::model::report::UnitReport;
use crate::model::unit::Unit;

const FAMILIES: [&[&Rule]; 16] = [
    skill::RULES,
    agent::RULES,
    plugin::RULES,
    instructions::RULES,
    stale::RULES,
    release::RULES,
    install::RULES,
    power::RULES,
    content::RULES,
    drift::RULES,
    deps::RULES,
    tripwire::RULES,
    gate::RULES,
    brain_first::RULES,
    script::RULES,
    input::RULES,
];

/// What fills in a unit's entry in the report, whether or not it has findings.
const DESCRIBERS: &[fn(&Unit, &Context<'_>, &mut UnitReport)] =
    &[drift::describe, brain_first::describe];

/// Every rule, family by family.
pub(crate) fn all() -> impl Iterator<Item = &'static Rule> {
    FAMILIES.into_iter().flatten().copied()
}

/// The rules that say where a host does not load what the author meant.
pub(crate) fn format_rules() -> impl Iterator<Item = &'static Rule> {
    [
        skill::RULES,
        agent::RULES,
        plugin::RULES,
        instructions::RULES,
    ]
    .into_iter()
    .flatten()
    .copied()
}

pub(crate) fn ids() -> Vec<&'static str> {
    all().map(|rule| rule.id).collect()
}

pub(crate) fn find(id: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.id == id)
}

/// Whether a sound fix can bring `finding` on. A hook whose script only moved is a low risk once its path is mended.
pub(crate) fn may_follow_a_fix(finding: &Finding) -> bool {
    let is_low_risk =
        finding.level == Level::Note && power::Risk::of(finding) == Some(power::Risk::Low);
    is_low_risk || find(finding.rule).is_some_and(Rule::may_follow_a_fix)
}

/// `unit` is `None` if the change deletes it.
pub(crate) fn describe(unit: Option<&Unit>, context: &Context<'_>, report: &mut UnitReport) {
    if let Some(unit) = unit {
        for describe in DESCRIBERS {
            describe(unit, context, report);
        }
    }
    deps::describe(unit, context, report);
}
