use std::cmp::Ordering;
use std::slice;

use rustc_hash::FxHashMap;

use crate::checks::release::version::{self, Version};
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::hosts::common::published::Marketplace;
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "release/lowered-version",
    Level::Warning,
    include_str!("lowered_version.md"),
    Check::Run(check),
);

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    for (old, new) in run
        .facts
        .publishing
        .plugins
        .iter()
        .filter_map(|it| it.sides())
    {
        // Under another name it is another plugin, whose count may start again.
        if old.name != new.name {
            continue;
        }
        let (before, now) = (old.versions(), new.versions());
        let lowered = now.iter().find_map(|version| {
            let was = before.iter().find(|it| it.file.path == version.file.path)?;
            // A copy that had run ahead comes back to where the others are.
            let rejoins = before.iter().any(|it| it.text == version.text);
            (is_lower(version, was) && !rejoins).then_some((was, version))
        });
        if let Some((was, version)) = lowered {
            tell(&new.name, was, version, &now, report);
        }
    }
    for both in &run.facts.publishing.marketplaces {
        if both.old.file.source.text == both.new.file.source.text {
            continue;
        }
        let before: FxHashMap<_, _> = remote_versions(&both.old).collect();
        for (name, version) in remote_versions(&both.new) {
            if let Some(was) = before.get(name).filter(|was| is_lower(&version, was)) {
                tell(name, was, &version, slice::from_ref(&version), report);
            }
        }
    }
}

fn is_lower(version: &Version, was: &Version) -> bool {
    version::compare(&version.text, &was.text) == Some(Ordering::Less)
}

/// Those of the plugins that lie outside the repository, by name.
fn remote_versions(marketplace: &Marketplace) -> impl Iterator<Item = (&str, Version)> {
    let entries = marketplace.entries().iter();
    entries
        .filter(|it| marketplace.directory_of(it).is_none())
        .filter_map(|it| Some((it.text("name")?, Version::of(&marketplace.file, it)?)))
}

/// `now` has all of the plugin's versions.
fn tell(name: &str, was: &Version, version: &Version, now: &[Version], report: &mut Reporter) {
    let message = format!(
        "This change lowers the version of {} from {} to {}, so an update takes its users to what looks like an older release.",
        code(name),
        code(&was.text),
        code(&version.text)
    );
    let next = version::next(&was.text).unwrap_or_else(|| was.text.clone());
    let alike = now.iter().filter(|it| it.text == version.text);
    report
        .at(&version.file.source, version.span, message)
        .subject(name)
        .help(format!(
            "If a merge did this, write {} or higher.",
            code(&next)
        ))
        .data("plugin", name)
        .data("from", was.text.as_str())
        .data("to", version.text.as_str())
        .fix(super::set_versions(version, alike, &next).only_if(false));
}
