//! A slip that makes a host drop a restriction is a gain.

use serde_json::Value;

use crate::support::{Repo, text};

const AGENT: &str = ".claude/agents/reviewer.md";
const SETTINGS: &str = ".claude/settings.json";

/// The new findings of the `power/` family after `from` becomes `to` in a file.
fn gains(path: &str, before: &str, from: &str, to: &str) -> Vec<Value> {
    let repo = Repo::new();
    repo.write(path, before).commit();
    repo.edit(path, from, to);
    let mut found = repo.check_change().findings("new");
    found.retain(|finding| text(&finding["rule"]).starts_with("power/"));
    found
}

fn assert_gain(found: &[Value], words: &str) {
    let is_told = |it: &Value| text(&it["message"]).contains(words) && it["level"] != "note";
    assert!(found.iter().any(is_told), "no {words:?} in {found:#?}");
}

fn agent(limit: &str) -> String {
    format!("---\nname: reviewer\ndescription: Reviews diffs.\n{limit}\n---\nReview.\n")
}

#[test]
fn dashes_in_a_description_give_an_agent_every_tool() {
    let found = gains(AGENT, &agent("tools: Read"), "diffs.", "diffs --- gently.");
    assert_gain(&found, "this `---` ends its frontmatter above `tools`");
    assert_eq!(found[0]["line"], 3);
}

#[test]
fn dashes_in_a_description_lift_an_agents_denials() {
    let found = gains(
        AGENT,
        &agent("disallowedTools: Bash"),
        "diffs.",
        "diffs --- gently.",
    );
    assert_gain(&found, "shell");
}

#[test]
fn a_repair_that_reads_a_comment_as_tools_is_a_gain() {
    let found = gains(
        AGENT,
        &agent("tools: Read # not Bash"),
        "Reviews diffs.",
        "Use when: asked.",
    );
    assert_gain(&found, "`Bash`");
}

#[test]
fn a_slip_that_the_host_repairs_and_an_empty_list_are_no_gain() {
    for (from, to) in [
        ("Reviews diffs.", "Use when: asked."),
        ("tools: Read", "tools:"),
    ] {
        assert_eq!(
            gains(AGENT, &agent("tools: Read"), from, to),
            [] as [Value; 0]
        );
    }
}

#[test]
fn dashes_in_a_description_let_the_model_start_a_skill() {
    let skill =
        "---\nname: ship\ndescription: Ships.\ndisable-model-invocation: true\n---\nShip.\n";
    let found = gains(
        ".claude/skills/ship/SKILL.md",
        skill,
        "Ships.",
        "Ships --- at once.",
    );
    assert_gain(&found, "unasked");
}

#[test]
fn a_slip_that_loses_the_settings_lifts_their_denials() {
    let settings = r#"{"model": "opus", "permissions": {"deny": ["Bash(rm *)"]}}"#;
    for slip in [
        r#""model": 4"#,
        r#""cleanupPeriodDays": "30""#,
        r#""defaultShell": "zsh""#,
        r#""statusLine": {"command": "date"}"#,
        r#""hooks": {"PreToolUse": [{"type": "command", "command": "true"}]}"#,
    ] {
        assert_gain(
            &gains(SETTINGS, settings, r#""model": "opus""#, slip),
            "rm *",
        );
    }
}

#[test]
fn a_slip_that_loses_one_denial_is_a_gain() {
    let settings = r#"{"permissions": {"deny": ["WebFetch(domain:a.example)"]}}"#;
    assert_gain(&gains(SETTINGS, settings, "domain:", ""), "a.example");
}

#[test]
fn a_malformed_hook_that_is_no_guard_lifts_no_denial() {
    let settings = r#"{"model": "opus", "permissions": {"deny": ["Bash(rm *)"]}}"#;
    let slip = r#""hooks": {"Stop": [{"type": "command", "command": "true"}]}"#;
    // It has the shape that Copilot and Cursor run.
    let gains = gains(SETTINGS, settings, r#""model": "opus""#, slip);
    assert_eq!(gains.len(), 1, "{gains:#?}");
    assert_eq!(gains[0]["rule"], "power/new-hook");
    assert_eq!(
        gains[0]["data"]["hosts"],
        serde_json::json!(["copilot", "cursor"])
    );
}

#[test]
fn two_rules_in_one_string_deny_nothing() {
    let settings = r#"{"permissions": {"deny": ["Bash(rm *)"]}}"#;
    assert_gain(&gains(SETTINGS, settings, "*)", "*), Bash(sudo *)"), "rm *");
}

#[test]
fn a_star_among_an_agents_denials_lifts_them_all() {
    assert_gain(
        &gains(AGENT, &agent("disallowedTools: Bash"), "Bash", "Bash, *"),
        "shell",
    );
}

#[test]
fn a_pattern_among_an_agents_tools_gives_the_whole_tool() {
    let found = gains(
        AGENT,
        &agent("tools: Read"),
        "Read",
        "Read, Bash(git status)",
    );
    assert_gain(&found, "any shell command");
    let narrowed = gains(AGENT, &agent("disallowedTools: Bash"), "Bash", "Bash(rm *)");
    assert_eq!(narrowed, [] as [Value; 0]);
}

#[test]
fn a_slip_in_the_agent_that_sessions_start_as_gives_them_every_tool() {
    let repo = Repo::new();
    repo.write(SETTINGS, r#"{"agent": "reviewer"}"#)
        .write(AGENT, agent("tools: Read"))
        .commit();
    repo.edit(AGENT, "tools: ", "tools:");
    assert_gain(&[repo.check_change().only("power/new-tool")], "every tool");
}

#[test]
fn a_slip_that_stops_a_plugin_loses_its_guard() {
    let (repo, manifest) = (Repo::new(), "p/.claude-plugin/plugin.json");
    let guard =
        r#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "exit 2"}]}]}}"#;
    repo.write(manifest, r#"{"name": "p", "version": "1"}"#)
        .write("p/hooks/hooks.json", guard)
        .commit();
    repo.edit(manifest, r#""1""#, "1");
    assert_gain(
        &[repo.check_change().only("power/new-hook")],
        "its plugin does not load",
    );
}
