//! Rule ids, fingerprints, and the keys of each rule's `data`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::{Value, json};

use super::case::{Replay, holds};
use super::keys::Keys;
use super::{Release, assert_kept};
use crate::support::{Repo, text};

const CASES: &str = "fingerprints.toml";

/// By version.
static REPLAYS: LazyLock<BTreeMap<String, Vec<Replay>>> = LazyLock::new(|| {
    Release::all()
        .iter()
        .map(|release| (release.version().to_owned(), release.replay(CASES)))
        .collect()
});

/// Each rule's id, with the keys of its `data`.
fn rules(release: &Release) -> BTreeMap<String, Vec<String>> {
    release.toml("rules.toml")
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

#[test]
fn each_rule_id_is_still_listed() {
    let listed = Repo::without_git()
        .run(&["rules", "--format", "json"])
        .list("rules");
    assert_kept(|release| {
        let gone = rules(release)
            .into_keys()
            .filter(|id| listed.iter().all(|rule| rule["id"] != **id));
        gone.map(|id| format!("{id} is gone")).collect()
    });
}

/// Notes count too, since the configuration can raise any rule to an error.
#[test]
fn each_rule_has_a_recorded_fingerprint() {
    let cases: Vec<_> = Release::all()
        .iter()
        .flat_map(|release| release.cases(CASES))
        .collect();
    let findings = cases
        .iter()
        .flat_map(|case| items(&case.expected["findings"]));
    let covered: BTreeSet<_> = findings
        .filter(|finding| finding["fingerprint"].is_string())
        .map(|finding| text(&finding["rule"]))
        .collect();
    assert_kept(|release| {
        let bare = rules(release)
            .into_keys()
            .filter(|id| !covered.contains(id.as_str()));
        bare.map(|id| format!("{CASES} has no case for {id}"))
            .collect()
    });
}

#[test]
fn each_finding_keeps_its_fingerprint() {
    assert_kept(|release| {
        REPLAYS[release.version()]
            .iter()
            .flat_map(Replay::lost_values)
            .collect()
    });
}

#[test]
fn each_alert_keeps_its_partial_fingerprints() {
    assert_kept(|release| {
        let mut lost = Vec::new();
        for Replay {
            case, json, sarif, ..
        } in &REPLAYS[release.version()]
        {
            let results = &sarif["runs"][0]["results"];
            for recorded in &case.sarif {
                // A level may be corrected, and SARIF has no notes.
                let note = json!([{"fingerprint": recorded["skillwire/v1"], "level": "note"}]);
                if !holds(results, &json!([{"partialFingerprints": recorded}]))
                    && !holds(&json["findings"], &note)
                {
                    lost.push(format!(
                        "{}: no result has {recorded}\n  in {results}",
                        case.name
                    ));
                }
            }
        }
        lost
    });
}

#[test]
fn each_rule_keeps_the_keys_of_its_data() {
    let findings: Vec<_> = REPLAYS
        .values()
        .flatten()
        .flat_map(|replay| items(&replay.json["findings"]))
        .collect();
    assert_kept(|release| {
        let lost = rules(release).into_iter().flat_map(|(id, recorded)| {
            let own = findings.iter().filter(|finding| finding["rule"] == *id);
            Keys::of(own.map(|finding| &finding["data"])).lost(&id, &recorded)
        });
        lost.collect()
    });
}
