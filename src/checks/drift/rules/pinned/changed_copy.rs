//! A file no longer has the hash that the provenance map records.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::before;
use crate::checks::drift::pinned::Stale;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::text::paths;
use crate::text::phrase::{code, short_list};

pub(crate) const RULE: Rule = Rule::new(
    "drift/changed-copy",
    Level::Warning,
    include_str!("changed_copy.md"),
    Check::Skill(check),
);

fn check(_: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let Some(drift) = context.facts.drift.as_deref() else {
        return;
    };
    let key = |stale: &Stale| (stale.in_source, paths::name(&stale.path).to_owned());
    let stood: BTreeSet<_> = before(context)
        .iter()
        .flat_map(|old| &old.stale_copies)
        .map(key)
        .collect();
    let fresh = drift
        .stale_copies
        .iter()
        .find(|stale| !stood.contains(&key(stale)));
    let Some(first) = fresh.or(drift.stale_copies.first()) else {
        return;
    };
    let copy = &drift.pinning.copies()[first.copy];
    let state = |stale: &Stale| match (stale.in_source, &stale.sha256) {
        (true, Some(_)) => format!("{} changed in the source", code(&stale.path)),
        (true, None) => format!("{} is missing from the source", code(&stale.path)),
        (false, _) => format!("{} changed here", code(&stale.path)),
    };
    let listed = drift.stale_copies.iter().map(
        |stale| json!({"path": stale.path, "in_source": stale.in_source, "sha256": stale.sha256}),
    );
    report
        .at(
            &copy.file,
            copy.span,
            format!(
                "Since the skill's `provenance-map.json` recorded its hash, {}.",
                short_list(drift.stale_copies.iter().map(state), 5)
            ),
        )
        .help("Bring the skill's copy in line with its original, and record the new hash.")
        .data("files", listed.collect::<Value>())
        .always_new(context.before.is_some() && fresh.is_some());
}
