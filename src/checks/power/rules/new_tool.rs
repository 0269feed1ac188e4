use super::comparison::{self, GrantComparison};
use super::gain::Gain;
use crate::checks::power::ability::Ability;
use crate::checks::power::entries::Entries;
use crate::checks::power::risk::{AbilityKind, Risk};
use crate::checks::power::tools;
use crate::checks::power::wording::Can;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::loadout;
use crate::model::finding::Level;
use crate::model::grant::{Allowed, Permission, Permissions, Toolset, WhyAll};
use crate::model::loadout::Place;
use crate::model::unit::{Kind, Location, Unit};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "power/new-tool",
    Level::Warning,
    include_str!("new_tool.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        let old = comparison.old.and_then(|grants| grants.tools.as_ref());
        if let Some(new) = comparison.new.and_then(|grants| grants.tools.as_ref()) {
            match &new.allowed {
                Allowed::Only(_) => check_listed(&comparison, old, new, report),
                Allowed::All(why, location) => {
                    check_all(&comparison, old, new, (why, location), report)
                }
            }
        } else if let Some(gain) = of_delegation(&comparison) {
            comparison.tell(report, gain);
        }
    }
}

fn check_listed(
    comparison: &GrantComparison<'_>,
    old: Option<&Toolset>,
    new: &Toolset,
    report: &mut Reporter,
) {
    let mut added = tools::added(old, new);
    // A new agent has to have some tools, so only the shell is news there.
    added.retain(|entry| old.is_some() || Ability::rank(&entry.permission) == Ability::AnyCommand);
    let Some(added) = Entries::new(added) else {
        return;
    };
    let added = match old {
        Some(old) => added
            .asking_first(comparison.asks_first())
            .beside(tools::usable(old)),
        None => added.at_most(risk_of_a_new_agent(comparison)),
    };
    let (are, key) = (added.are(), code(new.key));
    let because = match (old, comparison.before.unit) {
        (Some(_), _) => format!("{are} new in {key}"),
        (None, Some(_)) => comparison.why_new(
            format!("{are} in the {key} of this agent, which did not load before"),
            || format!("{are} in its {key}"),
        ),
        (None, None) => format!(
            "{are} in the {key} of this new {}",
            comparison.unit.id.kind.name()
        ),
    };
    let gain = Gain {
        location: added.location(),
        can: added.can(),
        because,
        subject: new.key.to_owned(),
    };
    comparison
        .tell(report, gain)
        .help(help(new))
        .data("entries", added.written());
}

fn check_all(
    comparison: &GrantComparison<'_>,
    old: Option<&Toolset>,
    new: &Toolset,
    (why, location): (&WhyAll, &Location),
    report: &mut Reporter,
) {
    let is_news = match old {
        Some(old) => old.listed().is_some(),
        // A new prompt that names no tools has those of the agent that runs it.
        None if comparison.unit.id.kind == Kind::Command && *why == WhyAll::NoList => false,
        // The slip that loses a new agent's list has a finding of its own.
        None if matches!(
            why,
            WhyAll::FrontmatterLost | WhyAll::BelowTheEnd | WhyAll::StrayKey(_)
        ) =>
        {
            false
        }
        None => !new
            .denials()
            .iter()
            .collect::<Permissions>()
            .covers(&Permission::whole("Bash")),
    };
    if !is_news {
        return;
    }
    let key = code(new.key);
    let because = match why {
        WhyAll::FrontmatterLost => {
            format!("its frontmatter no longer loads, and {key} is lost with it")
        }
        WhyAll::BelowTheEnd => format!("this `---` ends its frontmatter above {key}"),
        WhyAll::Wildcard => format!("{key} has `*`"),
        WhyAll::StrayKey(stray) => format!("{key} became {}, which restricts nothing", code(stray)),
        WhyAll::NoList if old.is_some() => {
            format!("{key} is gone, and an agent without it inherits them all")
        }
        WhyAll::NoList => comparison.why_new(
            format!("this new agent has no {key}, so it inherits them all"),
            || format!("it has no {key}, so it inherits them all"),
        ),
    };
    let is_about_the_file = *why == WhyAll::NoList && old.is_none();
    let location = if is_about_the_file {
        comparison.absence()
    } else {
        location.clone()
    };
    let risk = match old {
        None => risk_of_a_new_agent(comparison),
        Some(old) if !comparison.asks_first() && !tools::usable(old)("Bash") => Risk::High,
        // A list that is lost by a slip was still meant to hold.
        Some(old)
            if matches!(why, WhyAll::NoList | WhyAll::Wildcard)
                && ["Bash", "Edit"].into_iter().all(tools::usable(old)) =>
        {
            Risk::Low
        }
        Some(_) => Risk::Medium,
    };
    let gain = Gain {
        location,
        can: tools::everything(new).at(risk),
        because,
        subject: new.key.to_owned(),
    };
    comparison
        .tell(report, gain)
        .help(help(new))
        .data("entries", vec!["*"]);
}

/// Every tool is what the host gives a new agent, and a raised mode has a finding of its own. But one that takes
/// another's place is called on by those who trusted the other.
fn risk_of_a_new_agent(comparison: &GrantComparison<'_>) -> Risk {
    let base = comparison.before.change.base();
    let held_another = |place: &Place| {
        base.resolve(&place.seen)
            .is_ok_and(|old| old.path != place.real)
    };
    if comparison.unit.places.iter().any(held_another) {
        Risk::Medium
    } else {
        Risk::Low
    }
}

fn help(tools: &Toolset) -> String {
    format!(
        "If that is not meant, list only the tools that it needs in {}.",
        code(tools.key)
    )
}

/// A skill that now runs in another agent. What one agent gains is told of that agent alone.
fn of_delegation(comparison: &GrantComparison<'_>) -> Option<Gain> {
    let old = comparison.old?.delegation.as_ref()?;
    let new = comparison.new?.delegation.as_ref()?;
    let (was, is) = (old.agent.as_deref()?, new.agent.as_deref());
    if Some(was) == is {
        return None;
    }
    let host = comparison.reading.host;
    let had = loadout::tools_of(comparison.before.change.base(), host, &old.root, Some(was))?;
    let can = match loadout::tools_of(comparison.head, host, &new.root, is) {
        None if had.listed().is_none() && had.denials().is_empty() => return None,
        None => Can::new(
            "use the tools of an agent that is not in this repository".to_owned(),
            AbilityKind::Delegate,
            Risk::Medium,
            is,
        ),
        Some(has) if has.listed().is_none() && had.listed().is_some() => tools::everything(&has),
        Some(has) => {
            let gained = [tools::added(Some(&had), &has), tools::freed(&had, &has)].concat();
            Entries::new(gained)?
                .asking_first(true)
                .beside(tools::usable(&had))
                .can()
        }
    };
    let because = match is {
        Some(name) => format!("it runs in {} instead of {}", code(name), code(was)),
        None => format!("it no longer runs in {}", code(was)),
    };
    Some(Gain {
        location: new.location.clone(),
        can,
        because,
        subject: "agent".to_owned(),
    })
}
