use super::pins;
use crate::checks::deps::formats::{Ecosystem, Pin, Project, Width};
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
        // In Python and Ruby an open range is the custom wherever something else chooses the version.
        let is_customary = matches!(project.ecosystem(), Ecosystem::PyPi | Ecosystem::RubyGems)
            && (project.locked || range.manifest.library);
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
            .level(if is_customary || project.sample {
                Level::Note
            } else {
                Level::Warning
            });
    }
}
