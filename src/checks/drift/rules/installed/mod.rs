//! Skills and plugins that are installed from elsewhere, against the records that pin them.

mod changed_pin;
mod comparison;
mod edited;
mod malformed_pin;
mod missing_pin;
mod removed_pin;

use std::borrow::Cow;

use rustc_hash::FxHashMap;

pub(super) use self::changed_pin::RULE as CHANGED_PIN;
pub(super) use self::edited::RULE as EDITED;
pub(super) use self::malformed_pin::RULE as MALFORMED_PIN;
pub(super) use self::missing_pin::RULE as MISSING_PIN;
pub(super) use self::removed_pin::RULE as REMOVED_PIN;
use crate::checks::Context;
use crate::checks::drift::formats::installed::{Install, Installer, gh_skill, marketplace};
use crate::model::unit::{Kind, Unit};

/// What `unit` records as installed.
fn installs(unit: &Unit) -> Cow<'_, [Install]> {
    match (unit.installs(), unit.skill(), unit.config()) {
        (Some(installs), ..) => installs.into(),
        (_, Some(skill), _) => Vec::from_iter(gh_skill::install(skill)).into(),
        (.., Some(manifest)) => {
            let tree = manifest.tree_of(Kind::Marketplace);
            tree.map(|tree| marketplace::installs(&manifest.file.source, tree))
                .unwrap_or_default()
                .into()
        }
        _ => Cow::default(),
    }
}

fn installs_before<'a>(context: &Context<'a>) -> Cow<'a, [Install]> {
    context
        .before
        .and_then(|before| before.unit)
        .map(installs)
        .unwrap_or_default()
}

/// Finds an install's other side: by its name, or else by a path that it fills.
struct Partners<'a> {
    by_name: FxHashMap<&'a str, &'a Install>,
    by_path: FxHashMap<&'a str, &'a Install>,
    /// The record of a unit that is itself the install, and may be renamed.
    only: Option<&'a Install>,
}

impl<'a> Partners<'a> {
    fn among(installs: &'a [Install]) -> Self {
        Self {
            by_name: installs
                .iter()
                .map(|install| (install.name.as_str(), install))
                .collect(),
            by_path: installs
                .iter()
                .flat_map(|install| install.paths().map(move |path| (path, install)))
                .collect(),
            only: installs.first().filter(|install| {
                matches!(install.installer, Installer::GhSkill | Installer::Submodule)
            }),
        }
    }

    fn of(&self, install: &Install) -> Option<&'a Install> {
        let by_path = || install.paths().find_map(|path| self.by_path.get(path));
        self.only.or_else(|| {
            self.by_name
                .get(install.name.as_str())
                .or_else(by_path)
                .copied()
        })
    }
}

/// What tells an install's findings from those of the others in its unit.
fn subject(install: &Install) -> &str {
    if matches!(install.installer, Installer::GhSkill | Installer::Submodule) {
        ""
    } else {
        &install.name
    }
}

/// How to get a sound record again.
fn remedy(installer: Installer) -> &'static str {
    match installer {
        Installer::SkillsLock => {
            "Install it again with `npx skills add`, and commit the lock with the copy."
        }
        Installer::Apm => "Run `apm install`, and commit the lock with the files.",
        Installer::Marketplace => "Put the full id of the commit that you reviewed in `sha`.",
        Installer::GhSkill => "Install it again with `gh skill install`.",
        Installer::Submodule => "Add it with `git submodule add`, or commit its files.",
    }
}
