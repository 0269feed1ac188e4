//! The pointer to the active version of a skill leads nowhere.

use crate::checks::drift::pinned::layout::Layout;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::Skill;
use crate::model::finding::Level;
use crate::text::paths;

pub(crate) const RULE: Rule = Rule::new(
    "drift/broken-version",
    Level::Warning,
    include_str!("broken_version.md"),
    Check::Skill(check),
);

fn check(skill: &Skill, context: &Context<'_>, report: &mut Reporter) {
    let layout = Layout::of(context.files, skill.dir());
    // The versions share their pointers, so one of them speaks for all.
    if layout.version.is_none()
        || layout
            .versions(context.files)
            .last()
            .is_some_and(|last| last != skill.dir())
    {
        return;
    }
    for (location, message) in layout.active(context.files).broken {
        let subject = paths::name(location.path()).to_owned();
        report
            .location(location, message)
            .subject(subject)
            .help("Point it at one of the skill's version directories.");
    }
}
