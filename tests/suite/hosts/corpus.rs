//! Real configuration of forty repositories.

use crate::support::{Repo, shared};

/// The corpus lacks the files that its configuration names, so what only says so is left out.
#[test]
#[ignore = "needs the corpus"]
fn real_configuration_has_only_its_known_faults() {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(shared("corpus/hosts"))
        .unwrap()
        .map(Result::unwrap)
    {
        if entry.path().is_dir() {
            let folder = format!("hosts/{}", entry.file_name().display());
            found.extend(Repo::from_corpus(&folder).check(&[]).new_findings());
        }
    }
    found.retain(|it| {
        it.starts_with("error") || (it.starts_with("warning") && !it.contains("/broken-"))
    });
    found.sort();
    assert_eq!(
        found,
        [
            "error agent/unknown-key .gemini/agents/dev.md:5",
            "error agent/unknown-key .gemini/agents/reviewer.md:5",
            "warning agent/ignored-field .codex/agents/docs-researcher.toml:3",
            "warning agent/ignored-field .codex/agents/explorer.toml:3",
            "warning agent/ignored-field .codex/agents/reviewer.toml:3",
            "warning content/download-and-run .cursor/environment.json:3",
            "warning instructions/ignored-file .cursor/rules/common-git-workflow.md:1",
            "warning instructions/ignored-file .cursor/rules/python-style/RULE.md:1",
            "warning plugin/ignored-setting .codex/config.toml:23",
            "warning plugin/ignored-setting .codex/config.toml:4",
            "warning plugin/ignored-setting .codex/config.toml:94",
            "warning plugin/invalid-hook .github/hooks/shared/telemetry.json:21",
            "warning plugin/invalid-hook .github/hooks/shared/telemetry.json:69",
        ]
    );
}
