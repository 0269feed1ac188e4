//! What each unit may do.

use super::{grants, inventory, units, with_fields};
use crate::support::Repo;

#[test]
fn a_host_has_only_the_grants_that_it_reads() {
    let repo = Repo::new();
    repo.write(
        ".claude/skills/a/SKILL.md",
        with_fields("a", "allowed-tools: Bash(npm test *)"),
    );
    let listed = inventory(&repo, &[]);
    assert_eq!(
        grants(&listed, "claude-code"),
        ["4 approval allows: run `npm test *` without asking"]
    );
    assert_eq!(
        units(&listed, "claude-code")[0]["grants"][0]["target"],
        "Bash(npm test *)"
    );
    assert!(grants(&listed, "copilot").is_empty());
    assert_eq!(units(&listed, "copilot")[0]["grants_known"], false);
}

#[test]
fn an_overruled_approval_a_default_and_a_skipped_server_grant_nothing() {
    let repo = Repo::new();
    let settings = r#"{"permissions": {"allow": ["Bash(rm -rf *)"], "deny": ["Bash(rm *)"], "defaultMode": "default"},
        "enableAllProjectMcpServers": false}"#;
    repo.write(".claude/settings.json", settings).write(
        ".mcp.json",
        r#"{"mcpServers": {"a": {"url": "https://a.example"}}}"#,
    );
    assert_eq!(
        grants(&inventory(&repo, &[]), "claude-code"),
        ["1 denial denies: run `rm *`"]
    );
}

#[test]
fn a_denial_claims_no_more_than_it_names() {
    let repo = Repo::new();
    repo.write(
        ".claude/settings.json",
        r#"{"permissions": {"deny": ["Bash(sudo *)", "Write"]}}"#,
    );
    assert_eq!(
        grants(&inventory(&repo, &[]), "claude-code"),
        [
            "1 denial denies: run `sudo *`",
            "1 denial denies: use `Write`"
        ]
    );
}

#[test]
fn secrets_and_the_values_of_variables_are_in_no_format() {
    let repo = Repo::new();
    let token = format!("ghp_{}", "aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz1C2");
    let settings = format!(
        r#"{{"env": {{"MODE": "quiet-value"}}, "apiKeyHelper": "login {token}",
        "permissions": {{"allow": ["Bash(psql postgres://me:hunter22@db/x)"]}}}}"#
    );
    let server = r#"{"mcpServers": {"a": {"command": "a", "args": ["--password", "hunter22"], "env": {"NODE_OPTIONS": "quiet-value"}}}}"#;
    repo.write(".claude/settings.json", settings)
        .write(".mcp.json", server)
        .write(
            ".claude/agents/a.md",
            format!("---\nname: a\ndescription: Use {token}\n---\n"),
        );
    for format in ["text", "json", "markdown"] {
        let shown = repo.run(&["inventory", "--format", format]).stdout;
        assert!(
            shown.contains("`MODE`") && shown.contains("login"),
            "{shown}"
        );
        for secret in [&token[8..], "quiet-value", "hunter22"] {
            assert!(!shown.contains(secret), "{secret} in {shown}");
        }
    }
}
