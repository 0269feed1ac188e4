use std::cmp::Ordering;

use crate::checks::release::bots;
use crate::checks::release::version::{self, Version};
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::model::finding::Level;
use crate::text::phrase::{code, conjugated, short_list};

pub(super) const RULE: Rule = Rule::new(
    "release/diverged-version",
    Level::Warning,
    include_str!("diverged_version.md"),
    Check::Run(check),
);

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let Some(change) = run.change else { return };
    // Plugins that share a directory share its manifests.
    let mut told = None;
    for (old, new) in run
        .facts
        .publishing
        .plugins
        .iter()
        .filter_map(|it| it.sides())
    {
        let (before, now) = (old.versions(), new.versions());
        let was = |version: &Version| {
            let same = before.iter().find(|it| it.file.path == version.file.path);
            same.map(|it| it.text.as_str())
        };
        // `plugin/conflicting-manifests` compares Claude Code's entry with Claude Code's manifest.
        let has_claudes = now.iter().any(|it| it.file.is_claudes && !it.is_listed);
        let counts = |it: &&Version| !(has_claudes && it.file.is_claudes && it.is_listed);
        let moved = now
            .iter()
            .filter(counts)
            .filter(|it| was(it).is_some_and(|was| was != it.text));
        let Some(lead) = moved
            .rev()
            .max_by(|a, b| version::compare(&a.text, &b.text).unwrap_or(Ordering::Equal))
        else {
            continue;
        };
        // `release/lowered-version` has the remedy for that.
        if was(lead).and_then(|was| version::compare(&lead.text, was)) == Some(Ordering::Less) {
            continue;
        }
        let behind: Vec<_> = now
            .iter()
            .filter(|it| was(it) == was(lead) && it.text != lead.text)
            .collect();
        let is_left =
            |it: &&Version| !bots::keep_up(change.base(), &it.file.path, &["version", "manifest"]);
        let left: Vec<_> = behind
            .iter()
            .copied()
            .filter(counts)
            .filter(is_left)
            .collect();
        let spot = (lead.file.path.clone(), lead.span);
        if left.is_empty() || told.as_ref() == Some(&spot) {
            continue;
        }
        told = Some(spot);
        let mut texts: Vec<_> = left.iter().map(|it| code(&it.text)).collect();
        texts.dedup();
        let message = format!(
            "This change takes {} to {} here, but {} still {} {}. They agreed before.",
            code(&new.name),
            code(&lead.text),
            short_list(left.iter().map(|it| code(&it.file.path)), 3),
            conjugated("say[s]", left.len()),
            short_list(texts, 3)
        );
        let is_plain = behind.iter().all(|it| was(it) == Some(&it.text));
        report
            .at(&lead.file.source, lead.span, message)
            .subject(&new.name)
            .help("Write the same version in each.")
            .data("plugin", new.name.as_str())
            .data("version", lead.text.as_str())
            .data(
                "copies",
                Vec::from_iter(left.iter().map(|it| it.file.path.as_str())),
            )
            .fix(super::set_versions(lead, behind.into_iter(), &lead.text).only_if(is_plain));
    }
}
