use rustc_hash::FxHashSet;

use crate::checks::tripwire::formats::{Defect, Glob, Wire};
use crate::checks::{Check, Reporter, Rule, RunContext};
use crate::model::files::{EntryKind, Files};
use crate::model::finding::Level;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "tripwire/defective-wire",
    Level::Warning,
    include_str!("defective_wire.md"),
    Check::Run(check),
);

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let tripwires = &run.facts.tripwires;
    let old = tripwires
        .base
        .wires
        .iter()
        .flat_map(|wire| wire.defects().map(|defect| subject(wire, defect)));
    let old: FxHashSet<_> = old.collect();
    let broken: FxHashSet<_> = tripwires
        .head
        .problems
        .iter()
        .map(|problem| problem.location.path())
        .collect();
    for wire in &tripwires.head.wires {
        for defect in wire
            .defects()
            .filter(|&defect| !old.contains(&subject(wire, defect)))
        {
            let Some(location) = wire.location_of(defect) else {
                continue;
            };
            // What seems to be missing may stand in the text that cannot be read, which has its own finding.
            if matches!(defect, Defect::NoEffect | Defect::NoFormula)
                && broken.contains(location.path())
            {
                continue;
            }
            report
                .location(
                    location,
                    format!("The tripwire {} has a defect: {defect}.", code(&wire.name)),
                )
                .subject(subject(wire, defect))
                .level(if defect.hides_crossings() {
                    Level::Error
                } else {
                    Level::Warning
                })
                .help(remedy(defect))
                .data("id", &*wire.id)
                .data("name", &*wire.name);
        }
    }
    borrowed_syntax(run, report);
}

/// Globs that are valid, but are written as gitignore, CODEOWNERS or a shell would read them.
fn borrowed_syntax(run: &RunContext<'_>, report: &mut Reporter) {
    let tripwires = &run.facts.tripwires;
    let old: FxHashSet<_> = globs_of(&tripwires.base.wires)
        .map(|(wire, glob)| (&wire.id, &glob.text))
        .collect();
    for (wire, glob) in globs_of(&tripwires.head.wires) {
        let Some((cause, help)) = misreading(&glob.text, run.head) else {
            continue;
        };
        let is_standing = old.contains(&(&wire.id, &glob.text))
            && run
                .change
                .is_some_and(|change| misreading(&glob.text, change.base()).is_some());
        let Some(location) = glob.location.clone().filter(|_| !is_standing) else {
            continue;
        };
        let (name, text) = (code(&wire.name), code(&glob.text));
        report
            .location(
                location,
                format!("The glob {text} of the tripwire {name} {cause}."),
            )
            .subject(format!("{} glob {}", wire.id, glob.text))
            .help(help)
            .data("id", &*wire.id)
            .data("name", &*wire.name);
    }
}

/// Those that compile; the others are defects.
fn globs_of(wires: &[Wire]) -> impl Iterator<Item = (&Wire, &Glob)> {
    let all = wires
        .iter()
        .flat_map(|wire| wire.globs.iter().map(move |glob| (wire, glob)));
    all.filter(|(_, glob)| glob.fault().is_none())
}

/// How a glob differs from what its author is likely to mean, and the remedy.
fn misreading(glob: &str, files: &dyn Files) -> Option<(&'static str, String)> {
    let mut braced = glob
        .split('{')
        .skip(1)
        .filter_map(|rest| rest.split_once('}'));
    if glob.starts_with('!') {
        Some((
            "excludes nothing, because `!` is an ordinary character",
            "Remove it, and narrow the other globs.".to_owned(),
        ))
    } else if braced.any(|(inside, _)| inside.contains(',')) {
        Some((
            "matches only paths that hold those braces",
            "Write one glob for each alternative.".to_owned(),
        ))
    } else if !glob.contains(['*', '?', '[']) && files.kind(glob) == Some(EntryKind::Directory) {
        let help = format!("Write {}.", code(&format!("{glob}/**")));
        Some(("names a directory, and matches none of its files", help))
    } else {
        None
    }
}

fn subject(wire: &Wire, defect: Defect<'_>) -> String {
    let what = match defect {
        Defect::Conflicts(properties) => properties.join(" "),
        Defect::NoEffect => "no effect".to_owned(),
        Defect::NoFormula => "no formula".to_owned(),
        Defect::Glob(glob, _) => format!("glob {}", glob.text),
        Defect::NoGlob => "no glob".to_owned(),
    };
    format!("{} {what}", wire.id)
}

fn remedy(defect: Defect<'_>) -> &'static str {
    match defect {
        Defect::Conflicts(_) => "Keep one value of each.",
        Defect::NoEffect => "Give it an effect, such as `deny`, `require-approval` or `warn`.",
        Defect::NoFormula => "Give it a backoff formula, or choose another effect.",
        Defect::Glob(..) | Defect::NoGlob => {
            "Write a glob for whole paths from the root, such as `src/auth/**`."
        }
    }
}
