//! The three formats.

use super::{inventory, units, with_fields};
use crate::support::{Repo, skill};

const SETTINGS: &str = r#"{
  "permissions": {
    "allow": ["Bash(npm test *)",
              "Bash(npm run lint)"],
    "ask": ["Bash(git push *)"],
    "deny": ["Read(.env)"],
    "defaultMode": "acceptEdits"
  },
  "sandbox": {"enabled": true, "network": {"allowedDomains": ["github.com"]}},
  "statusLine": {"type": "command", "command": "sh .claude/status.sh"},
  "hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [
    {"type": "command", "command": "$CLAUDE_PROJECT_DIR/.claude/guard.sh"}
  ]}]}
}"#;

const MARKETPLACE: &str = r#"{"name": "acme", "owner": {"name": "Acme"}, "plugins": [
  {"name": "far", "source": {"source": "github", "repo": "acme/far"}}
]}"#;

fn project() -> Repo {
    let repo = Repo::new();
    repo.write(".claude/settings.json", SETTINGS)
        .write(".claude/guard.sh", "#!/bin/sh\nexit 2\n")
        .write(".claude/status.sh", "date\n")
        .write(
            ".claude/agents/helper.md",
            with_fields("helper", "maxTurns: 5"),
        )
        .write(".claude/agents/lost.md", "---\nname: lost\n---\nWork.\n")
        .write(".agents/skills/pdf/SKILL.md", skill("pdf", ""))
        .link(".claude/skills/pdf", "../../.agents/skills/pdf")
        .write(".claude-plugin/marketplace.json", MARKETPLACE)
        .write("kit/.claude-plugin/plugin.json", r#"{"name": "kit"}"#)
        .write(
            "kit/.mcp.json",
            r#"{"mcpServers": {"db": {"command": "db-server"}}}"#,
        )
        .write("kit/bin/fmt", "#!/bin/sh\n")
        .write("kit/commands/ship.md", "Status: !`git status`\n")
        .write("old/.claude-plugin/plugin.json", "{}")
        .write("old/agents/a.md", skill("a", ""))
        .write(
            ".codex/rules/team.rules",
            "def allow(name):\n    prefix_rule(pattern = [name])\n",
        )
        .write("docs/drafts/idea/SKILL.md", skill("idea", ""));
    repo
}

fn shown(format: &str) -> String {
    project()
        .run(&[
            "inventory",
            "--host",
            "claude-code,codex",
            "--format",
            format,
        ])
        .stdout
}

#[test]
fn text() {
    insta::assert_snapshot!(shown("text"));
}

#[test]
fn markdown() {
    insta::assert_snapshot!(shown("markdown"));
}

#[test]
fn json_keeps_to_its_schema_and_is_the_same_each_time() {
    let repo = project();
    let schema = include_str!("../../../docs/schemas/inventory.schema.json");
    let schema = jsonschema::validator_for(&serde_json::from_str(schema).unwrap()).unwrap();
    let listed = inventory(&repo, &[]);
    schema.validate(&listed).unwrap();
    assert_eq!(listed.to_string(), inventory(&repo, &[]).to_string());
}

#[test]
fn many_plain_skills_are_a_count_until_all_is_given() {
    let repo = Repo::new();
    for number in 0..400 {
        let name = format!("s{number}");
        repo.write(&format!(".claude/skills/{name}/SKILL.md"), skill(&name, ""));
    }
    let folded = repo.run(&["inventory"]).stdout;
    assert!(
        folded.lines().count() < 50 && folded.contains("400 skills") && folded.contains("`--all`"),
        "{folded}"
    );
    assert!(repo.run(&["inventory", "--all"]).stdout.contains("`s399`"));
    assert_eq!(units(&inventory(&repo, &[]), "claude-code").len(), 400);
}

#[test]
fn a_name_cannot_steer_a_terminal_or_become_markup() {
    let repo = Repo::new();
    let name = r#""\e[2J\n::error::`<b>##[x]""#;
    repo.write(
        ".github/agents/a.md",
        format!("---\nname: {name}\ndescription: Works.\n---\n"),
    );
    for format in ["text", "markdown"] {
        let shown = repo.run(&["inventory", "--format", format]).stdout;
        assert!(
            shown.contains("`<U+001B>[2J ::error::'<b>## [x]`"),
            "{shown}"
        );
    }
}
