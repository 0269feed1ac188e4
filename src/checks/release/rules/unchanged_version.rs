use std::cmp::Ordering;

use crate::checks::release::bots;
use crate::checks::release::version::{self, Version};
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::hosts::Host;
use crate::model::finding::Level;
use crate::text::paths;
use crate::text::phrase::{code, short_list};

pub(super) const RULE: Rule = Rule::new(
    "release/unchanged-version",
    Level::Note,
    include_str!("unchanged_version.md"),
    Check::Run(check),
);

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let Some(change) = run.change.filter(|_| run.config.is_for(Host::ClaudeCode)) else {
        return;
    };
    let is_asked_for = run.config.rules.of(RULE.id).is_some();
    let when = match run.config.rules.of(RULE.id) {
        Some(Some(Level::Error)) => "",
        _ => ", here or in the next release",
    };
    for plugin in &run.facts.publishing.plugins {
        let Some((old, new)) = plugin.sides().filter(|_| !plugin.edited.is_empty()) else {
            continue;
        };
        let Some((before, now)) = old.fixed_version().zip(new.fixed_version()) else {
            continue;
        };
        if before.text != now.text || !is_asked_for && bots::release(change.base(), &now.file.path)
        {
            continue;
        }
        let edited = plugin
            .edited
            .iter()
            .map(|path| code(paths::below(&new.dir, path).unwrap_or(path)));
        let message = format!(
            "{} stays at {}, so those who have it installed in `claude-code` never get the edit to {}.",
            code(&new.name),
            code(&now.text),
            short_list(edited, 2)
        );
        let versions = new.versions();
        // The author may have raised it where that has no effect.
        let is_ahead = |it: &&Version| {
            version::compare(&it.text, &now.text) == Some(Ordering::Greater)
                && old
                    .versions()
                    .iter()
                    .any(|was| was.file.path == it.file.path && was.text == now.text)
        };
        let next = versions
            .iter()
            .find(is_ahead)
            .map(|it| it.text.clone())
            .or_else(|| version::next(&now.text));
        let alike = versions.iter().filter(|it| it.text == now.text);
        let raise = next
            .as_deref()
            .map_or_else(String::new, |next| format!(" to {}", code(next)));
        report
            .at(&now.file.source, now.span, message)
            .subject(&new.name)
            .help(format!("Raise `version`{raise}{when}."))
            .data("plugin", new.name.as_str())
            .data("version", now.text.as_str())
            .data("hosts", [Host::ClaudeCode.name()])
            .fix(next.map(|next| super::set_versions(&now, alike, &next).only_if(false)));
    }
}
