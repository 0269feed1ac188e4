use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use crate::checks::release::plugin::origin;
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
        let before: FxHashMap<_, _> = remote_entries(&both.old).map(|it| (it.name, it)).collect();
        for now in remote_entries(&both.new) {
            // Another repository has a count of its own.
            let Some(was) = before.get(now.name).filter(|it| it.origin == now.origin) else {
                continue;
            };
            // With another `ref`, a higher version would name a release that the entry does not install.
            let to_mend = Vec::from_iter((was.source == now.source).then(|| now.version.clone()));
            if is_lower(&now.version, &was.version) {
                tell(now.name, &was.version, &now.version, &to_mend, report);
            }
        }
    }
}

fn is_lower(version: &Version, was: &Version) -> bool {
    version::compare(&version.text, &was.text) == Some(Ordering::Less)
}

/// The entry of a plugin that lies outside the repository.
struct RemoteEntry<'a> {
    name: &'a str,
    origin: String,
    /// As it is written.
    source: &'a str,
    version: Version,
}

fn remote_entries(marketplace: &Marketplace) -> impl Iterator<Item = RemoteEntry<'_>> {
    let entries = marketplace.entries().iter();
    let remote = entries.filter(|it| marketplace.directory_of(it).is_none());
    remote.filter_map(|entry| {
        Some(RemoteEntry {
            name: entry.text("name")?,
            origin: origin(marketplace, entry)?,
            source: marketplace.file.source.slice(entry.get("source")?.span),
            version: Version::of(&marketplace.file, entry)?,
        })
    })
}

/// `now` has the plugin's versions that a fix may raise.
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
        .fix((!now.is_empty()).then(|| super::set_versions(version, alike, &next).only_if(false)));
}
