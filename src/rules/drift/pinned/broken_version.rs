//! The pointer to the active version of a skill leads nowhere.

use crate::finding::Level;
use crate::formats::skill::Skill;
use crate::paths;
use crate::pinned::layout::Layout;
use crate::rules::{Check, Context, Reporter, Rule};

pub(in crate::rules::drift) const RULE: Rule = Rule::new(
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
    for (place, message) in layout.active(context.files).broken {
        let subject = paths::name(place.path()).to_owned();
        report
            .place(place, message)
            .subject(subject)
            .help("Point it at one of the skill's version directories.");
    }
}
