//! What each host loads, drops and leaves unread.

use super::{grants, host, inventory, items, outcomes, units, with_fields};
use crate::support::{Repo, skill};

#[test]
fn hosts_differ_over_one_fault_whatever_silences_its_rule() {
    let repo = Repo::new();
    repo.write(".agents/skills/a/SKILL.md", format!("\n{}", skill("a", "")))
        .link(".claude/skills/b", "../../.agents/skills/a")
        .write(
            "skillwire.toml",
            "hosts = [\"cursor\"]\n[rules]\n\"skill/*\" = \"off\"\n",
        );
    let listed = inventory(&repo, &[]);
    let in_codex = units(&listed, "codex")[0];
    assert_eq!(in_codex["outcome"], "dropped");
    assert_eq!(in_codex["causes"][0]["rule"], "skill/late-frontmatter");
    assert_eq!(in_codex["causes"][0]["line"], 1);
    let in_claude = units(&listed, "claude-code")[0];
    assert_eq!(in_claude["outcome"], "partial");
    assert_eq!(in_claude["name"], "b");
    assert_eq!(in_claude["path"], ".claude/skills/b/SKILL.md");
    assert_eq!(in_claude["real_path"], ".agents/skills/a/SKILL.md");
}

#[test]
fn a_plugins_agent_that_loses_its_fields_goes_by_its_file_name() {
    let repo = Repo::new();
    repo.write(".claude-plugin/plugin.json", r#"{"name": "p"}"#)
        .write(
            "agents/file.md",
            format!("\n{}", with_fields("own", "tools: Read")),
        );
    let listed = inventory(&repo, &["agents"]);
    assert_eq!(units(&listed, "claude-code")[0]["name"], "p:file");
    assert_eq!(
        grants(&listed, "claude-code"),
        ["1 tool allows: use every tool, the shell included"]
    );
}

#[test]
fn a_dropped_unit_has_no_grants() {
    let repo = Repo::new();
    repo.write(
        ".claude/agents/a.md",
        "---\nname: a\ntools: Bash\n---\nWork.\n",
    )
    .write(
        ".claude/settings.json",
        r#"{"permissions": {"allow": ["Bash"], "deny": "Read"}}"#,
    );
    let listed = inventory(&repo, &[]);
    assert_eq!(
        outcomes(&listed, "claude-code"),
        [
            "dropped .claude/agents/a.md",
            "dropped .claude/settings.json"
        ]
    );
    assert!(grants(&listed, "claude-code").is_empty());
}

#[test]
fn a_refused_plugin_takes_its_units_along_even_when_only_one_is_named() {
    let repo = Repo::new();
    repo.write(
        "p/.claude-plugin/plugin.json",
        r#"{"name": "p", "version": 1}"#,
    )
    .write(
        "p/skills/a/SKILL.md",
        with_fields("a", "allowed-tools: Bash"),
    );
    let listed = inventory(&repo, &["p/skills/a"]);
    assert_eq!(
        outcomes(&listed, "claude-code"),
        ["dropped p/skills/a/SKILL.md"]
    );
    let root = &host(&listed, "claude-code")["roots"][0];
    assert_eq!(root["name"], "p");
    assert_eq!(root["causes"][0]["path"], "p/.claude-plugin/plugin.json");
    assert!(grants(&listed, "claude-code").is_empty());
}

#[test]
fn a_marketplace_entry_can_make_the_host_refuse_one_plugin() {
    let repo = Repo::new();
    let marketplace = r#"{"name": "m", "owner": {"name": "me"}, "plugins": [{"name": "p", "source": "./p", "strict": false, "skills": "./skills"}]}"#;
    repo.write(".claude-plugin/marketplace.json", marketplace)
        .write(
            "p/.claude-plugin/plugin.json",
            r#"{"name": "p", "skills": "./skills"}"#,
        )
        .write("p/skills/a/SKILL.md", skill("a", ""));
    assert_eq!(
        outcomes(&inventory(&repo, &[]), "claude-code"),
        [
            "partial .claude-plugin/marketplace.json",
            "dropped p/.claude-plugin/plugin.json",
            "dropped p/skills/a/SKILL.md"
        ]
    );
}

#[test]
fn a_dangling_link_is_dropped_and_what_cannot_be_read_is_a_gap() {
    let repo = Repo::new();
    repo.link(".claude/skills/gone", "../../nowhere")
        .write(".claude/agents/huge.md", "a".repeat(20 << 20));
    let listed = inventory(&repo, &[]);
    let found: Vec<_> = units(&listed, "claude-code")
        .iter()
        .map(|unit| &unit["outcome"])
        .collect();
    assert_eq!(found, ["unread", "dropped"]);
    assert_eq!(
        host(&listed, "claude-code")["gaps"][0]["path"],
        ".claude/agents/huge.md"
    );
}

#[test]
fn a_file_without_a_reader_is_a_gap_and_stray_units_have_no_host() {
    let repo = Repo::new();
    repo.write(".roomodes", "{}")
        .write(
            "docs/drafts/a/SKILL.md",
            with_fields("a", "allowed-tools: Bash"),
        )
        .write("docs/b.agent.md", skill("b", ""));
    let listed = inventory(&repo, &[]);
    assert_eq!(items(&listed["hosts"]).len(), 1);
    let gap = &host(&listed, "roo")["gaps"][0];
    assert_eq!([&gap["kind"], &gap["path"]], ["unread-file", ".roomodes"]);
    let stray: Vec<_> = items(&listed["unloaded"])
        .iter()
        .map(|unit| &unit["name"])
        .collect();
    assert_eq!(stray, ["b", "a"]);
}

#[test]
fn of_two_agents_with_one_name_both_keep_their_grants() {
    let repo = Repo::new();
    repo.write(".claude/agents/a.md", with_fields("a", "tools: Read"))
        .write(".claude/agents/copy.md", with_fields("a", "tools: Bash"));
    let listed = inventory(&repo, &[]);
    assert_eq!(
        outcomes(&listed, "claude-code"),
        [
            "loaded .claude/agents/a.md",
            "partial .claude/agents/copy.md"
        ]
    );
    assert_eq!(grants(&listed, "claude-code").len(), 2);
}
