use rustc_hash::FxHashSet;

use crate::finding::Level;
use crate::formats::tripwire::{Defect, Wire};
use crate::phrase::code;
use crate::rules::{Check, Reporter, Rule, RunContext};

pub(super) const RULE: Rule = Rule::new(
    "tripwire/defective-wire",
    Level::Warning,
    include_str!("defective_wire.md"),
    Check::Run(check),
);

fn check(run: &RunContext<'_>, report: &mut Reporter) {
    let tripwires = &run.facts.tripwires;
    let old = tripwires.base.wires.iter().flat_map(|wire| wire.defects().map(|defect| subject(wire, defect)));
    let old: FxHashSet<_> = old.collect();
    let broken: FxHashSet<_> = tripwires.head.problems.iter().map(|problem| problem.place.path()).collect();
    for wire in &tripwires.head.wires {
        for defect in wire.defects().filter(|&defect| !old.contains(&subject(wire, defect))) {
            let Some(place) = wire.place_of(defect) else { continue };
            // What seems to be missing may stand in the text that cannot be read, which has its own finding.
            if matches!(defect, Defect::NoEffect | Defect::NoFormula) && broken.contains(place.path()) {
                continue;
            }
            report
                .place(place, format!("The tripwire {} has a defect: {defect}.", code(&wire.name)))
                .subject(subject(wire, defect))
                .level(if defect.hides_crossings() { Level::Error } else { Level::Warning })
                .help(remedy(defect))
                .data("id", &*wire.id)
                .data("name", &*wire.name);
        }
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
