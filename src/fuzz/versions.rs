//! Versions, ranges, licences, addresses and advisories.

use crate::checks::deps::fuzz::{
    Class, Dialect, Ecosystem, Origin, Pin, Record, Release, Width, advisory, licence, version,
    without_revision,
};

const DIALECTS: [Dialect; 7] = [
    Dialect::Npm,
    Dialect::Pep440,
    Dialect::Poetry,
    Dialect::Cargo,
    Dialect::Gem,
    Dialect::Maven,
    Dialect::Go,
];

/// The first three lines are versions, ranges and the like. The whole is an advisory.
pub fn versions(data: &[u8]) {
    let text = String::from_utf8_lossy(data);
    let mut lines = text.lines();
    let three = [(); 3].map(|()| lines.next().unwrap_or("1.0.0"));
    Ecosystem::ALL
        .into_iter()
        .for_each(|ecosystem| order(ecosystem, three));

    let [first, second, _] = three;
    for dialect in DIALECTS {
        let allows = dialect.allows(first, second);
        if matches!(dialect.pin(first), Pin::Wide(Width::Any | Width::Tag)) {
            assert_eq!(allows, Some(true));
        }
    }
    assert!(!licence::is_within(first, &["MIT"]) || licence::class(first) == Class::Permissive);
    assert!(licence::class(first) != Class::Permissive || !first.trim().is_empty());
    assert!(
        Origin::registry_at(first)
            .host()
            .is_none_or(|host| !host.contains(['@', '/']))
    );
    if let Origin::Git(address) | Origin::Url(address) = Origin::at(first) {
        assert!(!without_revision(&address).contains(['@', '#', '?']));
    }
    Record::parse(data).into_iter().for_each(advisories);
}

/// Each order is total, but for Maven's, which has the circles of Maven's own.
fn order(ecosystem: Ecosystem, versions: [&str; 3]) {
    let table = versions.map(|a| versions.map(|b| version::compare(ecosystem, a, b)));
    for [a, b, c] in [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ] {
        assert!(table[a][a].is_eq());
        assert_eq!(
            table[a][b],
            table[b][a].reverse(),
            "{ecosystem:?} on {versions:?}"
        );
        let is_transitive = table[a][b].is_gt() || table[b][c].is_gt() || table[a][c].is_le();
        assert!(
            is_transitive || ecosystem == Ecosystem::Maven,
            "{ecosystem:?} on {versions:?}"
        );
    }
    assert!(!version::is_prerelease(ecosystem, versions[0]) || versions[0].parse::<u64>().is_err());
}

fn advisories(record: Record) {
    for ((ecosystem, name), part) in record.clone().by_package().take(4) {
        // The index keeps a record in this form.
        let stored =
            serde_json::to_vec(&part).and_then(|json| serde_json::from_slice::<Record>(&json));
        let stored = stored.expect("a record reads back");
        for version in ["0", "1.0.0", "1.5.0-rc.1", "3.0"] {
            let release = Release {
                ecosystem,
                name: name.clone(),
                version: version.to_owned(),
            };
            assert_eq!(stored.affects(&release), record.affects(&release));
            let found = advisory::merge(&release, &[&stored], |_| None);
            assert_eq!(found.len(), usize::from(!record.is_withdrawn()));
            assert!(found.iter().all(|one| !one.summary.contains(['`', '\n'])));
        }
    }
}
