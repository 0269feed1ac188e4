use super::pins;
use crate::checks::deps::formats::{Pin, Project};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/loose-pin",
    Level::Note,
    include_str!("loose_pin.md"),
    Check::Project(check),
);

fn check(project: &Project, _: &Context<'_>, report: &mut Reporter) {
    for range in pins::ranges(project).filter(|range| range.requirement.pin == Pin::Bounded) {
        let (name, written) = (
            code(&range.requirement.alias),
            code(&range.requirement.range),
        );
        let effect = if project.locked {
            "only the lock file fixes its version"
        } else {
            "two installs can differ"
        };
        range.report(
            report,
            format!("{name} is a range, {written}, so {effect}."),
            "To pin it",
        );
    }
}
