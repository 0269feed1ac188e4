//! Comparing the settings that widen as plain lists, numbers and switches. Six rules share this.

use std::cmp::Reverse;

use super::comparison::GrantComparison;
use super::gain::Gain;
use crate::checks::Reporter;
use crate::checks::power::capability::{self, Topic};
use crate::checks::power::risk::{self, Risk};
use crate::checks::power::tools;
use crate::checks::power::wording::Can;
use crate::model::grant::{Capability, Extent, Grants, Setting, SettingItem, Written};
use crate::model::loadout::Holder;
use crate::model::unit::Kind;
use crate::text::mask;
use crate::text::phrase::{code, short_list};

/// Reports each setting of `topic` that the change widens.
pub(super) fn check(topic: Topic, comparison: &GrantComparison<'_>, report: &mut Reporter) {
    let Some(either) = comparison.new.or(comparison.old) else {
        return;
    };
    // New settings change a project that was already there.
    let is_of_the_project =
        comparison.unit.id.kind == Kind::Settings && comparison.reading.part().is_none();
    let is_new_unit = comparison.old.is_none() && !is_of_the_project;
    let (absence, inherited) = (comparison.absence(), comparison.inherited());
    for setting in &either.settings {
        let is_wanted = capability::describe(setting.capability).0 == topic
            && (!is_new_unit || capability::is_notable_when_new(setting.capability));
        if !is_wanted {
            continue;
        }
        let unset = setting.unset(&absence);
        let old = counterpart(comparison.old.or(inherited), setting).unwrap_or(&unset);
        let new = counterpart(comparison.new.or(inherited), setting).unwrap_or(&unset);
        let reached = comparison
            .old
            .and_then(|grants| with_all_reached(old, grants));
        if let Some(mut gain) = widening(reached.as_ref().unwrap_or(old), new) {
            if setting.capability == Capability::KeepMemory && could_edit(comparison) {
                gain.can.risk = Risk::Low;
            }
            // That is what the plugin is, and each user still has to connect the app.
            let is_its_own = |app: &String| matches!(&comparison.reading.holder, Holder::Plugin(Some(name)) if name == app);
            if setting.capability == Capability::UseApps && gain.can.targets.iter().all(is_its_own)
            {
                gain.can.risk = Risk::Low;
            }
            comparison.tell(report, comparison.by_inheritance(gain));
        }
    }
}

/// A list of readable paths, with what the other lists let it read or write.
fn with_all_reached(setting: &Setting, grants: &Grants) -> Option<Setting> {
    let is_of_paths = |it: &&Setting| {
        matches!(
            it.capability,
            Capability::ReadFromSandbox | Capability::WriteFromSandbox
        )
    };
    if setting.capability != Capability::ReadFromSandbox
        || !matches!(setting.extent, Extent::Allows(_))
    {
        return None;
    }
    let mut paths = Vec::new();
    for list in grants
        .settings
        .iter()
        .filter(is_of_paths)
        .filter(|it| !it.is_overruled)
    {
        if let Extent::Allows(items) = &list.extent {
            paths.extend_from_slice(items);
        }
    }
    Some(Setting {
        extent: Extent::Allows(paths),
        ..setting.clone()
    })
}

fn could_edit(comparison: &GrantComparison<'_>) -> bool {
    let tools = comparison.old.and_then(|old| old.tools.as_ref());
    tools.is_some_and(|had| {
        ["Bash", "Edit", "Write"]
            .into_iter()
            .any(tools::usable(had))
    })
}

fn counterpart<'a>(grants: Option<&'a Grants>, setting: &Setting) -> Option<&'a Setting> {
    let is_same =
        |other: &&Setting| other.key == setting.key && other.capability == setting.capability;
    grants?.settings.iter().find(is_same)
}

fn widening(old: &Setting, new: &Setting) -> Option<Gain> {
    if old.is_implied || new.is_overruled || old.switch != new.switch {
        return None;
    }
    let widens = match (&old.extent, &new.extent) {
        (Extent::Allows(had), Extent::Allows(has))
        | (Extent::AllowsOnly(Some(had)), Extent::AllowsOnly(Some(has))) => {
            return grown(old, new, had, has);
        }
        (Extent::Denies(had), Extent::Denies(has)) => return shrunk(new, had, has),
        (Extent::AllowsOnly(had), Extent::AllowsOnly(None)) => had.is_some(),
        (Extent::AtMost(Some(was)), Extent::AtMost(is)) => is.is_none_or(|is| is > *was),
        (
            Extent::Switch {
                grants: granted, ..
            },
            Extent::Switch { grants, .. },
        ) => *grants && !granted,
        _ => false,
    };
    let (kind, risk) = capability::assess(new.capability, "*");
    let words = capability::describe_all(new.capability);
    widens.then(|| Gain {
        location: new.location.clone(),
        can: Can::new(words, kind, risk, ["*"]),
        because: state(new),
        subject: new.key.to_owned(),
    })
}

fn grown(old: &Setting, new: &Setting, had: &[SettingItem], has: &[SettingItem]) -> Option<Gain> {
    let added = gravest_first(new, new.matching.uncovered(has, had));
    let first = added.first()?;
    let what = match (&old.written, &new.written) {
        (Written::Absent, Written::Scalar(_)) => "is new",
        (_, Written::Scalar(_)) => "changed",
        _ if added.len() == 1 => "has a new entry",
        _ => "has new entries",
    };
    Some(Gain {
        location: first.location.clone(),
        can: can(new, &added)?,
        because: new
            .cause
            .map_or_else(|| format!("{} {what}", code(new.key)), str::to_owned),
        subject: new.key.to_owned(),
    })
}

fn shrunk(new: &Setting, had: &[SettingItem], has: &[SettingItem]) -> Option<Gain> {
    let can = can(new, &gravest_first(new, new.matching.uncovered(had, has)))?;
    let because = match new.written {
        Written::Collection if new.cause.is_none() => format!("{} is shorter", code(new.key)),
        _ => state(new),
    };
    Some(Gain {
        location: new.location.clone(),
        can,
        because,
        subject: new.key.to_owned(),
    })
}

fn state(setting: &Setting) -> String {
    match (&setting.written, setting.cause) {
        (_, Some(cause)) => cause.to_owned(),
        (Written::Scalar(text), _) => format!("{} is {}", code(setting.key), code(text)),
        (Written::Collection, _) => format!("{} changed", code(setting.key)),
        (Written::Absent, _) => format!("{} is no longer set", code(setting.key)),
    }
}

fn gravest_first<'a>(setting: &Setting, mut items: Vec<&'a SettingItem>) -> Vec<&'a SettingItem> {
    items.sort_by_cached_key(|item| Reverse(capability::assess(setting.capability, &item.label).1));
    items
}

/// `items` have the gravest first. `None` if there are none.
fn can(setting: &Setting, items: &[&SettingItem]) -> Option<Can> {
    let assess = |item: &&SettingItem| capability::assess(setting.capability, &item.label);
    let (kind, risk) = assess(items.first()?);
    let most = risk::named(items.iter().map(|item| assess(item).1), 3);
    let labels = || items.iter().map(|item| item.label.as_str());
    let shown = |label| code(&mask::passwords(label));
    let words = match setting.capability {
        Capability::UseNamedTools
        | Capability::UseServerToolsUnasked
        | Capability::BeStartedBy
        | Capability::BeStartedFromForks
            if labels().any(|label| label == "*") =>
        {
            capability::describe_all(setting.capability)
        }
        other => capability::describe(other)
            .1
            .replace("{}", &short_list(labels().map(shown), most)),
    };
    Some(Can::new(words, kind, risk, labels()))
}
