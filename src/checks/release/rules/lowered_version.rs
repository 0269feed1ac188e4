use std::cmp::Ordering;

use crate::checks::release::version;
use crate::checks::{Check, Reporter, Rule, RunContext};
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
            let is_lower = version::compare(&version.text, &was.text) == Some(Ordering::Less);
            (is_lower && !rejoins).then_some((was, version))
        });
        let Some((was, version)) = lowered else {
            continue;
        };
        let message = format!(
            "This change lowers the version of {} from {} to {}, so an update takes its users to what looks like an older release.",
            code(&new.name),
            code(&was.text),
            code(&version.text)
        );
        let next = version::next(&was.text).unwrap_or_else(|| was.text.clone());
        let alike = now.iter().filter(|it| it.text == version.text);
        report
            .at(&version.file.source, version.span, message)
            .subject(&new.name)
            .help(format!(
                "If a merge did this, write {} or higher.",
                code(&next)
            ))
            .data("plugin", new.name.as_str())
            .data("from", was.text.as_str())
            .data("to", version.text.as_str())
            .fix(super::set_versions(version, alike, &next).only_if(false));
    }
}
