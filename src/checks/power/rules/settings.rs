//! Comparing the settings that widen as plain lists, numbers and switches. Six rules share this.

use super::comparison::GrantComparison;
use super::gain::Gain;
use crate::checks::Reporter;
use crate::checks::power::capability::{self, Topic};
use crate::model::grant::{Extent, Grants, Setting, SettingItem, Written};
use crate::model::unit::{Kind, Location};
use crate::text::phrase::{code, short_list};

/// Reports each setting of `topic` that the change widens.
pub(super) fn check(topic: Topic, comparison: &GrantComparison<'_>, report: &mut Reporter) {
    let Some(either) = comparison.new.or(comparison.old) else {
        return;
    };
    // New settings change a project that was already there.
    let is_new_unit = comparison.old.is_none() && comparison.unit.id.kind != Kind::Settings;
    let absence = comparison.absence();
    for setting in &either.settings {
        let is_wanted = capability::describe(setting.capability).0 == topic
            && (!is_new_unit || capability::is_notable_when_new(setting.capability));
        if !is_wanted {
            continue;
        }
        let unset = setting.unset(&absence);
        let old = counterpart(comparison.old, setting).unwrap_or(&unset);
        let new = counterpart(comparison.new, setting).unwrap_or(&unset);
        if let Some(gain) = widening(old, new) {
            comparison.tell(report, gain);
        }
    }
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
    widens.then(|| gain(new, &new.location, "anything", state(new)))
}

fn grown(old: &Setting, new: &Setting, had: &[SettingItem], has: &[SettingItem]) -> Option<Gain> {
    let added = new.uncovered(has, had);
    let first = added.first()?;
    let what = match (&old.written, &new.written) {
        (Written::Absent, Written::Scalar(_)) => "is new",
        (_, Written::Scalar(_)) => "changed",
        _ if added.len() == 1 => "has a new entry",
        _ => "has new entries",
    };
    Some(gain(
        new,
        &first.location,
        &labels(&added),
        format!("{} {what}", code(new.key)),
    ))
}

fn shrunk(new: &Setting, had: &[SettingItem], has: &[SettingItem]) -> Option<Gain> {
    let removed = new.uncovered(had, has);
    if removed.is_empty() {
        return None;
    }
    let because = match new.written {
        Written::Collection => format!("{} is shorter", code(new.key)),
        _ => state(new),
    };
    Some(gain(new, &new.location, &labels(&removed), because))
}

fn state(setting: &Setting) -> String {
    match &setting.written {
        Written::Scalar(text) => format!("{} is {}", code(setting.key), code(text)),
        _ => format!("{} is no longer set", code(setting.key)),
    }
}

fn gain(setting: &Setting, location: &Location, entries: &str, because: String) -> Gain {
    let (_, words) = capability::describe(setting.capability);
    Gain {
        location: location.clone(),
        can: words.replace("{}", entries).into(),
        because,
        subject: setting.key.to_owned(),
    }
}

fn labels(items: &[&SettingItem]) -> String {
    short_list(items.iter().map(|item| code(&item.label)), 3)
}
