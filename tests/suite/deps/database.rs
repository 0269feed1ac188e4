//! Advisories from `--advisory-db`.

use std::fs;
use std::io::Write;

use serde_json::{Value, json};

use super::{audit, database, gaps, record, section, serious, tree};
use crate::support::{Repo, Run};

fn flagged(repo: &Repo, records: &[Value]) -> Run {
    audit(repo, &["--advisory-db", &database(repo, records)])
}

fn zip(repo: &Repo, path: &str, entries: &[(String, Vec<u8>)]) {
    let path = repo.outside(path);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut archive = zip::ZipWriter::new(fs::File::create(path).unwrap());
    for (name, bytes) in entries {
        archive
            .start_file(name.as_str(), zip::write::SimpleFileOptions::default())
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap();
}

#[test]
fn aliases_merge_into_one_finding_that_names_the_fix() {
    let mut reviewed = record("GHSA-aaaa", "PyPI", "Some_Name", "1.5", "LOW");
    reviewed["aliases"] = json!(["CVE-1"]);
    reviewed["severity"] =
        json!([{"type": "CVSS_V3", "score": "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"}]);
    let mut unrated = record("PYSEC-1", "PyPI", "some-name", "1.10", "");
    unrated["aliases"] = json!(["CVE-1"]);
    let mut withdrawn = record("GHSA-gone", "PyPI", "some-name", "9", "HIGH");
    withdrawn["withdrawn"] = json!("2026-01-01T00:00:00Z");
    let run = flagged(
        &tree(&[("requirements.txt", "some.name==1.0\n")]),
        &[reviewed, unrated, withdrawn],
    );
    assert_eq!(
        (run.code, serious(&run)),
        (1, vec!["error deps/advisory requirements.txt:1".to_owned()])
    );
    let [finding] = &section(&run, "security_findings")[..] else {
        panic!("{run:#?}")
    };
    assert_eq!(
        (&finding["advisory"], &finding["aliases"]),
        (&json!("GHSA-aaaa"), &json!(["CVE-1", "PYSEC-1"]))
    );
    assert_eq!(
        (&finding["severity"], &finding["command"]),
        (&json!("CRITICAL"), &json!("pip install 'some-name==1.10'"))
    );
    assert_eq!(run.only("deps/advisory")["fix"]["edits"][0]["text"], "1.10");
}

#[test]
fn the_level_follows_severity_and_scope_and_malware_is_always_an_error() {
    let repo = tree(&[
        ("requirements.txt", "high==1\nmedium==1\nunrated==1\n"),
        ("requirements-dev.txt", "high==1\nevil==1\n"),
    ]);
    let records = [
        record("A", "PyPI", "high", "2", "HIGH"),
        record("B", "PyPI", "medium", "2", "MODERATE"),
        record("C", "PyPI", "unrated", "2", ""),
        json!({"id": "MAL-1", "affected": [{"package": {"ecosystem": "PyPI", "name": "evil"}, "versions": ["1.0"]}]}),
    ];
    assert_eq!(
        serious(&flagged(&repo, &records)),
        [
            "warning deps/advisory requirements-dev.txt:1",
            "error deps/malicious-package requirements-dev.txt:2",
            "error deps/advisory requirements.txt:1",
            "warning deps/advisory requirements.txt:2",
            "warning deps/advisory requirements.txt:3"
        ]
    );
    repo.write(
        "skillwire.toml",
        "[deps]\nfail-on-severity = 'moderate'\nfail-on-scopes = ['development']\nallow-advisories = ['B']\n",
    );
    assert_eq!(
        serious(&flagged(&repo, &records)),
        [
            "error deps/advisory requirements-dev.txt:1",
            "error deps/malicious-package requirements-dev.txt:2",
            "warning deps/advisory requirements.txt:1",
            "warning deps/advisory requirements.txt:3"
        ]
    );
}

#[test]
fn an_unmaintained_crate_is_a_note_and_no_vulnerability() {
    let mut notice = record("RUSTSEC-1", "crates.io", "old", "9.0.0", "");
    notice["affected"][0]["database_specific"] = json!({"informational": "unmaintained"});
    let run = flagged(
        &tree(&[("Cargo.toml", "[dependencies]\nold = '=1.0.0'\n")]),
        &[notice],
    );
    assert_eq!(
        (serious(&run).len(), &run.only("deps/unmaintained")["level"]),
        (0, &json!("note"))
    );
}

#[test]
fn archives_are_read_at_any_depth_and_a_bad_file_hides_no_other() {
    let repo = tree(&[("requirements.txt", "a==1\n")]);
    let good = record("A", "PyPI", "a", "2", "HIGH")
        .to_string()
        .into_bytes();
    zip(
        &repo,
        "osv/deep/PyPI/all.zip",
        &[
            ("bad.json".into(), b"{".to_vec()),
            ("../../A.json".into(), good),
        ],
    );
    fs::write(repo.outside("osv/torn.zip"), "PK").unwrap();
    let run = flagged(&repo, &[]);
    assert_eq!(serious(&run), ["error deps/advisory requirements.txt:1"]);
    assert!(
        gaps(&run, "unread-advisory")[0].starts_with("2 files"),
        "{run:#?}"
    );
}

#[test]
fn an_archive_that_expands_without_bound_is_cut_off() {
    let repo = tree(&[("requirements.txt", "a==1\n")]);
    let padded = [
        record("A", "PyPI", "other", "2", "")
            .to_string()
            .into_bytes(),
        vec![b' '; 14 << 20],
    ]
    .concat();
    zip(
        &repo,
        "osv/all.zip",
        &(0..5)
            .map(|number| (format!("{number}.json"), padded.clone()))
            .collect::<Vec<_>>(),
    );
    assert!(gaps(&flagged(&repo, &[]), "unread-advisory")[0].contains("expands more than"));
}

#[test]
fn the_index_is_reused_until_the_records_change_or_it_is_damaged() {
    let repo = tree(&[("requirements.txt", "a==1\n")]);
    let dir = database(&repo, &[record("A", "PyPI", "a", "2", "HIGH")]);
    let indexed_and_found = || {
        let run = audit(&repo, &["--advisory-db", &dir, "--verbose"]);
        (run.stderr.contains("indexing"), serious(&run).len())
    };
    assert_eq!(
        [indexed_and_found(), indexed_and_found()],
        [(true, 1), (false, 1)]
    );
    let home = fs::read_dir(repo.outside("home/.cache/skillwire/v1/advisory-index"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let whole = fs::read(home.join("index")).unwrap();
    for at in (0..whole.len())
        .step_by(29)
        .chain(whole.len() - 24..whole.len())
    {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x41;
        fs::write(home.join("index"), damaged).unwrap();
        assert_eq!(indexed_and_found(), (true, 1), "byte {at}");
    }
    fs::write(home.join("index"), &whole[..9]).unwrap();
    assert_eq!(indexed_and_found(), (true, 1));
    database(&repo, &[record("B", "PyPI", "a", "2", "HIGH")]);
    assert_eq!(indexed_and_found(), (true, 2));
}

#[test]
fn a_database_that_is_missing_or_lacks_the_ecosystem_never_reads_as_clean() {
    let repo = tree(&[("requirements.txt", "a==1\n")]);
    let missing = repo.run(&["deps", "--advisory-db", "nowhere"]);
    assert!(
        missing.code == 2 && missing.stderr.contains("nowhere"),
        "{missing:#?}"
    );
    let run = flagged(&repo, &[record("A", "npm", "a", "2.0.0", "HIGH")]);
    assert!(
        gaps(&run, "advisories-not-checked")[0].contains("PyPI"),
        "{run:#?}"
    );
}
