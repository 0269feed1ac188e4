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
    // The host repairs this one's unquoted colon.
    assert_eq!(
        count("anthropics-claude-plugins-official", "agent/invalid-yaml"),
        0
    );
    assert_eq!(count("github-awesome-copilot", "agent/missing-field"), 1);
}

/// With the agent of `getsentry-skills` above, these are all that `claude plugin validate` refuses in the corpus.
#[test]
#[ignore = "needs the corpus"]
fn the_reserved_names_of_the_corpus_are_found() {
    let found = Repo::from_corpus("skills/anthropics-claude-plugins-official")
        .check(&[])
        .new_findings();
    let names: Vec<_> = found
        .iter()
        .filter(|it| it.contains("plugin/invalid-name"))
        .collect();
    let at =
        |name| format!("warning plugin/invalid-name plugins/{name}/.claude-plugin/plugin.json:2");
    assert_eq!(
        names,
        [&at("claude-code-setup"), &at("claude-md-management")]
    );
}
