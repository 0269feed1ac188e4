use crate::checks::install::windows;
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::model::finding::Level;
use crate::model::unit::Location;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "install/windows-name",
    Level::Warning,
    include_str!("windows_name.md"),
    Check::Run(check),
);

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    for path in &run.facts.strays.unportable {
        let name = paths::name(path);
        let Some(objection) = windows::objection(name) else {
            continue;
        };
        let first_file = run.head.walk(path, &|_| true).into_iter().next();
        let location = Location::File(first_file.map_or_else(|| path.clone(), |(file, _)| file));
        let message = format!(
            "{} {objection}, so git cannot check this repository out on Windows, and no install from it works there.",
            code(name)
        );
        report
            .location(location, message)
            .subject(path)
            .help("Rename it.");
    }
}
