use std::path::Path;
use std::{fs, panic};

use super::*;

type Target = fn(&[u8]);

const TARGETS: [(&str, Target); 12] = [
    ("analysis", analysis),
    ("content", content),
    ("dependencies", dependencies),
    ("hosts", hosts),
    ("stale", stale),
    ("markdown", markdown),
    ("pins", pins),
    ("policies", policies),
    ("protocols", protocols),
    ("scripts", scripts),
    ("trees", trees),
    ("versions", versions),
];

fn holds(target: Target, input: &[u8]) -> bool {
    panic::catch_unwind(|| target(input)).is_ok()
}

#[test]
fn every_target_holds_on_each_seed_and_on_half_of_it() {
    assert!(seeds().count() > TARGETS.len());
    for (number, (path, text)) in (1..).zip(seeds()) {
        for text in [text.as_bytes(), &text.as_bytes()[..text.len() / 2]] {
            for (name, target) in TARGETS {
                let choice: &[u8] = if name == "analysis" { &[number] } else { &[] };
                assert!(
                    holds(target, &[choice, text].concat()),
                    "{name} fails on {path}"
                );
            }
        }
    }
}

#[test]
fn every_input_that_showed_a_fault_passes() {
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz");
    // The published crate has no `fuzz/`.
    if !fuzz.exists() {
        return;
    }
    let entries = |dir: &Path| {
        fs::read_dir(dir)
            .unwrap()
            .map(|entry| entry.unwrap().path())
    };
    let mut replayed = 0;
    for dir in entries(&fuzz.join("regressions")) {
        let (_, target) = TARGETS
            .into_iter()
            .find(|(name, _)| dir.ends_with(name))
            .expect("a target");
        for file in entries(&dir) {
            assert!(
                holds(target, &fs::read(&file).unwrap()),
                "{} fails",
                file.display()
            );
            replayed += 1;
        }
    }
    assert!(replayed > 0);
}
