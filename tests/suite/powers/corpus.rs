use super::*;

#[test]
#[ignore = "needs the corpus"]
fn the_known_faults_of_the_corpus_are_found() {
    let count = |folder: &str, rule: &str| {
        let found = Repo::from_corpus(&format!("skills/{folder}"))
            .check(&[])
            .findings("new");
        found
            .iter()
            .filter(|finding| finding["rule"] == rule && finding["level"] == "error")
            .count()
    };
    assert_eq!(count("calcosmic-Aether", "agent/late-frontmatter"), 117);
    assert_eq!(count("getsentry-skills", "agent/late-frontmatter"), 1);
    assert_eq!(count("getsentry-skills", "agent/invalid-yaml"), 1);
    assert_eq!(
        count("anthropics-claude-plugins-official", "agent/invalid-yaml"),
        1
    );
    assert_eq!(count("github-awesome-copilot", "agent/missing-field"), 1);
}
