//! The rules whose level a configuration lowers.

use std::collections::BTreeMap;

use crate::checks::Rule;
use crate::checks::power::Risk;
use crate::checks::settings::{Config, Loosening};
use crate::model::finding::Level;
use crate::text::phrase::{code, count};

/// The rules that one key lowers. `None` is off.
struct Lowered {
    rules: Vec<&'static str>,
    from: Option<Level>,
    to: Option<Level>,
    /// Whether they are all power rules that now take their level from each gain's risk.
    goes_by_risk: bool,
}

/// One loosening for each key that lowers any of `rules`, by what it says or by being gone.
pub(super) fn lowered(
    old: &Config,
    new: &Config,
    rules: impl Iterator<Item = &'static Rule>,
) -> Vec<Loosening> {
    let mut by_key: BTreeMap<[&str; 2], Lowered> = BTreeMap::new();
    for rule in rules {
        let mut pairs = [Risk::High, Risk::Medium]
            .into_iter()
            .map(|risk| (level(old, rule, risk), level(new, rule, risk)));
        let Some((from, to)) = pairs.find(|(from, to)| to < from) else {
            continue;
        };
        let entry = new
            .rules
            .entry_for(rule.id)
            .or(old.rules.entry_for(rule.id));
        let key = entry.map_or(["power", "block-from"], |pattern| ["rules", pattern]);
        let lowered = by_key.entry(key).or_insert(Lowered {
            rules: Vec::new(),
            from,
            to,
            goes_by_risk: true,
        });
        lowered.goes_by_risk &=
            rule.id.starts_with("power/") && to.is_some() && new.rules.of(rule.id).is_none();
        lowered.rules.push(rule.id);
        lowered.from = lowered.from.max(from);
        lowered.to = lowered.to.min(to);
    }
    by_key
        .into_iter()
        .map(|(key, lowered)| Loosening::new(&key, words(key, &lowered, new.power.block_from)))
        .collect()
}

/// The level of a rule's findings, or of a power rule's that have `risk`.
fn level(config: &Config, rule: &Rule, risk: Risk) -> Option<Level> {
    if let Some(level) = config.rules.of(rule.id) {
        level
    } else if rule.opt_in {
        None
    } else if !rule.id.starts_with("power/") {
        Some(rule.level)
    } else if rule.level == Level::Note {
        Some(config.power.level(Risk::Low))
    } else {
        Some(config.power.level(risk))
    }
}

fn words([table, key]: [&str; 2], lowered: &Lowered, block_from: Option<Risk>) -> String {
    if table == "power" {
        return "raises or removes `block-from`, so new powers that failed the check now pass"
            .to_owned();
    }
    if lowered.goes_by_risk && lowered.from == Some(Level::Error) {
        let passing = match block_from {
            Some(risk) => format!("new powers of less than {} risk pass", risk.name()),
            None => "no new power fails the check".to_owned(),
        };
        return format!("no longer makes {} an error, so {passing}", code(key));
    }
    let rules = match lowered.rules[..] {
        [only] => code(only),
        _ => format!("{} of {}", count(lowered.rules.len(), "rule"), code(key)),
    };
    match lowered.from.zip(lowered.to) {
        Some((from, to)) => format!("lowers {rules} from {} to {}", from.name(), to.name()),
        None => format!("switches {rules} off"),
    }
}
