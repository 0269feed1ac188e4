use super::pins::{self, Range};
use crate::checks::deps::formats::{Ecosystem, Format, Pin, Project, Scope, Width};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "deps/wide-range",
    Level::Warning,
    include_str!("wide_range.md"),
    Check::Project(check),
);

fn check(project: &Project, _: &Context<'_>, report: &mut Reporter) {
    for range in pins::ranges(project) {
        let Pin::Wide(width) = range.requirement.pin else {
            continue;
        };
        let (name, written) = (
            code(&range.requirement.alias),
            code(&range.requirement.range),
        );
        let fault = match width {
            Width::Any => format!("{name} takes any version"),
            Width::Tag => format!("{name} follows the tag {written}"),
            Width::NoUpperBound => format!("{name} has no upper bound in {written}"),
        };
        let when = if project.locked {
            "the next update of the lock"
        } else {
            "any install"
        };
        range
            .report(
                report,
                format!("{fault}, so {when} can bring in a breaking or hijacked release."),
                "Pin the version that you use",
            )
            .level(if is_only_advice(project, &range, width) {
                Level::Note
            } else {
                Level::Warning
            });
    }
}

/// Whether the range decides no version that users get, or is the custom where it stands.
fn is_only_advice(project: &Project, range: &Range<'_>, width: Width) -> bool {
    if project.locked || range.manifest.incidental || range.requirement.scope == Scope::Development
    {
        return true;
    }
    // Python has one version of a package in an environment, so what shares one with other code leaves it open.
    // A lower bound alone is what its tools write.
    let is_the_custom = range.manifest.library || width == Width::NoUpperBound;
    project.format == Format::Script
        || (matches!(project.ecosystem(), Ecosystem::PyPi | Ecosystem::RubyGems) && is_the_custom)
}
