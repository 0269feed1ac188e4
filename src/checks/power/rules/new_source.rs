use rustc_hash::FxHashSet;

use super::comparison::{self, GrantComparison};
use super::gain::Gain;
use super::settings;
use crate::checks::power::capability::Topic;
use crate::checks::power::risk::{AbilityKind, Risk};
use crate::checks::power::wording::{self, Can};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::grant::PluginSource;
use crate::model::unit::Unit;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "power/new-source",
    Level::Warning,
    include_str!("new_source.md"),
    Check::Change(check),
);

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    for comparison in comparison::of(unit, context) {
        settings::check(Topic::Source, &comparison, report);
        if let Some(new) = comparison.new {
            check_sources(&comparison, &new.sources, report);
        }
    }
}

fn check_sources(comparison: &GrantComparison<'_>, new: &[PluginSource], report: &mut Reporter) {
    let old = comparison.old.map_or(&[][..], |grants| &grants.sources);
    let origins: FxHashSet<_> = old.iter().map(|source| &source.origin).collect();
    let pinned: FxHashSet<_> = old
        .iter()
        .filter(|source| source.is_pinned)
        .map(|source| (&source.plugin, &source.origin))
        .collect();
    let mut of_a_new_marketplace = Vec::new();
    for source in new {
        let is_known = origins.contains(&source.origin);
        let because = if is_known {
            if source.is_pinned || !pinned.contains(&(&source.plugin, &source.origin)) {
                continue;
            }
            "the `sha` that pinned it is gone"
        } else if source.command.is_some() {
            "its `source` is a command"
        } else if comparison.old.is_some() {
            "no entry had that origin before"
        } else {
            of_a_new_marketplace.push(source);
            continue;
        };
        let (risk, target) = match &source.command {
            Some(command) => (Risk::High, command),
            None => (Risk::Medium, &source.origin),
        };
        let gain = Gain {
            location: source.location.clone(),
            can: Can::new(
                wording::source(source, is_known),
                AbilityKind::Source,
                risk,
                [target],
            ),
            because: because.to_owned(),
            subject: source.plugin.clone(),
        };
        comparison
            .tell(report, gain)
            .data("plugin", source.plugin.as_str());
    }
    tell_marketplace(comparison, &of_a_new_marketplace, report);
}

/// All the origins of a new marketplace are one thing to review.
fn tell_marketplace(
    comparison: &GrantComparison<'_>,
    sources: &[&PluginSource],
    report: &mut Reporter,
) {
    let Some(first) = sources.first() else { return };
    let mut seen = FxHashSet::default();
    let mut origins = Vec::new();
    for source in sources {
        if seen.insert(&source.origin) {
            origins.push(&source.origin);
        }
    }
    let named = short_list(origins.iter().map(|origin| code(origin)), 2);
    let gain = Gain {
        location: first.location.clone(),
        can: Can::new(
            format!("install plugins from {named}"),
            AbilityKind::Source,
            Risk::Medium,
            origins,
        ),
        because: "the marketplace is new".to_owned(),
        subject: "source".to_owned(),
    };
    comparison.tell(report, gain);
}
