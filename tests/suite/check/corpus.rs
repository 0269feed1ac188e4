use crate::support::{Repo, shared, text};

/// The corpus leaves some files out and lists them, so a reference to one of those is sound.
fn is_omitted(repository: &str, finding: &serde_json::Value) -> bool {
    let Some(reference) = finding["data"]["reference"].as_str() else {
        return false;
    };
    let target = text(&finding["unit"]).replace("SKILL.md", reference);
    std::fs::read_to_string(shared(&format!("corpus/skills/{repository}/OMITTED.txt")))
        .unwrap()
        .lines()
        .any(|line| line == target)
}

#[test]
#[ignore = "needs the corpus"]
fn the_seven_repositories_have_only_their_known_skill_faults() {
    let verdicts =
        std::fs::read_to_string(shared("corpus/skills/expected-skills-ref.tsv")).unwrap();
    let expected: Vec<_> = verdicts
        .lines()
        .skip(1)
        .map(|row| row.split('\t').next().unwrap())
        .collect();
    let repositories: std::collections::BTreeSet<_> = expected
        .iter()
        .map(|path| path.split('/').next().unwrap())
        .collect();
    let (mut skills, mut found) = (Vec::new(), Vec::new());
    for repository in repositories {
        let run = Repo::from_corpus(&format!("skills/{repository}")).check(&[]);
        let units = run
            .list("units")
            .into_iter()
            .filter(|unit| unit["kind"] == "skill");
        skills.extend(units.map(|unit| format!("{repository}/{}", text(&unit["path"]))));
        let findings = run
            .findings("new")
            .into_iter()
            .filter(|f| text(&f["rule"]).starts_with("skill/") && !is_omitted(repository, f));
        found.extend(findings.map(|f| {
            format!(
                "{} {}",
                text(&f["rule"]),
                text(&f["path"]).rsplit('/').nth(1).unwrap()
            )
        }));
    }
    assert!(
        skills.len() == 595
            && expected
                .iter()
                .all(|path| skills.iter().any(|skill| skill == path))
    );
    let mut known = vec!["skill/broken-reference m5-onboard"; 2];
    known.extend([
        "skill/name-mismatch writing-rules",
        "skill/long-description claude-api",
        "skill/over-budget typing-exclusion-worker",
    ]);
    known.extend(["skill/broken-reference excalidraw-diagram-generator"; 3]);
    known.extend(["skill/broken-reference gdpr-compliant"; 4]);
    assert_eq!(found, known);
}
