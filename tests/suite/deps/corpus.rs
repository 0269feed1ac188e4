//! The audit of real files, against osv-scanner's, where that is right.

use std::collections::BTreeSet;

use super::{audit, section};
use crate::support::{Repo, Run, shared, text};

type Row = [String; 4];

fn table(path: &str) -> BTreeSet<Row> {
    let row = |line: &str| {
        line.split('\t')
            .map(str::to_owned)
            .collect::<Vec<_>>()
            .try_into()
            .unwrap()
    };
    std::fs::read_to_string(shared(path))
        .unwrap()
        .lines()
        .skip(1)
        .map(row)
        .collect()
}

fn audit_corpus() -> Run {
    let repo = Repo::without_git();
    assert!(
        repo.isolated("cp")
            .arg("-R")
            .arg(shared("corpus/manifests").join("."))
            .arg(".")
            .status()
            .unwrap()
            .success()
    );
    audit(
        &repo,
        &["--advisory-db", shared("corpus/osv").to_str().unwrap()],
    )
}

#[test]
#[ignore = "needs the corpus"]
fn the_packages_of_real_files_are_the_peers_with_its_errors_corrected() {
    let mut expected = table("corpus/manifests/expected-packages.tsv");
    let floors = [
        "markitdown",
        "pymupdf",
        "keyring",
        "mopidy-dirble",
        "org.mine:ranged-package",
    ];
    expected.retain(|[file, _, name, version]| {
        let is_floor =
            (file.starts_with("pip-s") || file.starts_with("pip-i") || file.starts_with("maven"))
                && floors.contains(&&**name);
        !(is_floor
            || version.is_empty()
            || ["stdlib", "foo-ms", "@types/uuid\""].contains(&&**name))
    });
    let jetty = "9.4.52.v20230823";
    for (file, ecosystem, name, version) in [
        (
            "pnpm-9-two-documents/pnpm-lock.yaml",
            "npm",
            "is-number",
            "7.0.0",
        ),
        // The peer drops the pnpm 6 keys that have a peer suffix or a long pre-release.
        ("pnpm-6-dev/pnpm-lock.yaml", "npm", "debug", "4.3.4"),
        (
            "pnpm-6-peers/pnpm-lock.yaml",
            "npm",
            "react",
            "18.3.0-canary-ab31a9ed2-20230824",
        ),
        (
            "pnpm-6-peers/pnpm-lock.yaml",
            "npm",
            "react-dom",
            "18.3.0-canary-ab31a9ed2-20230824",
        ),
        (
            "pnpm-6-peers/pnpm-lock.yaml",
            "npm",
            "scheduler",
            "0.24.0-canary-ab31a9ed2-20230824",
        ),
        // It lists local packages, but not always the project's own.
        ("uv-git/uv.lock", "PyPI", "uv-lockfiles", "0.1.0"),
        (
            "yarn-berry-alias/yarn.lock",
            "npm",
            "mine",
            "0.0.0-use.local",
        ),
        (
            "yarn-berry-workspaces/yarn.lock",
            "npm",
            "yarn-workspace-test",
            "0.0.0-use.local",
        ),
        ("maven-encoding/pom.xml", "Maven", "junit:junit", "4.12"),
        ("yarn-v1-alias/yarn.lock", "npm", "@types/uuid", "9.0.7"),
        ("yarn-v1-alias/yarn.lock", "npm", "ms", "2.1.3"),
        (
            "maven-parents/pom.xml",
            "Maven",
            "io.dropwizard.metrics:metrics-servlets",
            "4.1.14",
        ),
        (
            "maven-parents/pom.xml",
            "Maven",
            "io.dropwizard.metrics:metrics-jmx",
            "4.1.14",
        ),
        (
            "maven-parents/pom.xml",
            "Maven",
            "io.micrometer:micrometer-registry-prometheus",
            "1.6.0",
        ),
        (
            "maven-parents/pom.xml",
            "Maven",
            "io.micrometer:micrometer-registry-jmx",
            "1.6.0",
        ),
        (
            "maven-parents/pom.xml",
            "Maven",
            "org.eclipse.jetty:jetty-webapp",
            jetty,
        ),
        (
            "maven-parents/pom.xml",
            "Maven",
            "org.eclipse.jetty:jetty-jmx",
            jetty,
        ),
        (
            "maven-parents/pom.xml",
            "Maven",
            "org.eclipse.jetty.websocket:javax-websocket-server-impl",
            jetty,
        ),
        (
            "maven-parents/pom.xml",
            "Maven",
            "org.quartz-scheduler:quartz",
            "2.3.2",
        ),
        (
            "maven-parents/pom.xml",
            "Maven",
            "org.apache.zeppelin:zeppelin-zengine",
            "0.11.1",
        ),
    ] {
        expected.insert([file, ecosystem, name, version].map(str::to_owned));
    }
    let run = audit_corpus();
    let versioned = section(&run, "packages")
        .into_iter()
        .filter(|package| !package["version"].is_null());
    let found = versioned.map(|package| {
        ["file", "ecosystem", "name", "version"].map(|key| text(&package[key]).to_owned())
    });
    let mut found: BTreeSet<Row> = found.collect();
    // The peer reads neither of these.
    for (folder, packages) in [("pip-utf16", 11), ("pep723-locked", 8)] {
        assert_eq!(
            found
                .extract_if(.., |[file, ..]| file.starts_with(folder))
                .count(),
            packages
        );
    }
    assert_eq!(
        expected.difference(&found).collect::<Vec<_>>(),
        Vec::<&Row>::new(),
        "missing"
    );
    assert_eq!(
        found.difference(&expected).collect::<Vec<_>>(),
        Vec::<&Row>::new(),
        "unexpected"
    );
    let faults = run
        .new_findings()
        .into_iter()
        .filter(|finding| finding.contains("input/") || finding.contains("lock-tampering"));
    assert_eq!(faults.collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "needs the corpus"]
fn the_advisories_of_real_files_are_the_peers_with_its_errors_corrected() {
    let mut expected = table("corpus/osv/expected-advisories.tsv");
    // Both of these come from git, so neither is looked up by name.
    let from_git = [
        ("yarn-v1-git/yarn.lock", "minimist"),
        ("cargo-git-sources/Cargo.lock", "anyhow"),
    ];
    expected.retain(|[file, name, ..]| name != "stdlib" && !from_git.contains(&(file, name)));
    assert_eq!(expected.len(), 467);
    let mut covered = BTreeSet::new();
    for finding in section(&audit_corpus(), "security_findings") {
        let row = |id| {
            [
                &finding["file"],
                &finding["package"],
                &finding["resolved_version"],
                id,
            ]
            .map(|value| text(value).to_owned())
        };
        // The peer cannot read this file.
        if !text(&finding["file"]).starts_with("pip-utf16") {
            assert!(
                expected.contains(&row(&finding["advisory"])),
                "unexpected: {finding}"
            );
        }
        covered.extend(
            finding["aliases"]
                .as_array()
                .unwrap()
                .iter()
                .chain([&finding["advisory"]])
                .map(row),
        );
    }
    assert_eq!(
        expected.difference(&covered).collect::<Vec<_>>(),
        Vec::<&Row>::new(),
        "missing"
    );
}
