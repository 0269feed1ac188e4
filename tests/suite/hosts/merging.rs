//! One gain is one finding, however many hosts get it.

use serde_json::json;

use super::{Files, after, powers};
use crate::support::text;

const SERVERS: Files<'static> = &[
    (
        ".mcp.json",
        r#"{"mcpServers": {"db": {"command": "npx", "args": ["db@1.0.0"]}}}"#,
    ),
    (
        ".codex/config.toml",
        "[mcp_servers.db]\ncommand = 'npx'\nargs = ['db@1.0.0']\n",
    ),
    (
        ".cursor/mcp.json",
        r#"{"mcpServers": {"db": {"command": "npx", "args": ["db@1.0.0"]}}}"#,
    ),
    (
        "opencode.json",
        r#"{"mcp": {"db": {"type": "local", "command": ["npx", "db@1.0.0"]}}}"#,
    ),
];

#[test]
fn one_server_for_several_hosts_is_one_finding_that_names_them() {
    let finding = after(&[], SERVERS).only("power/new-server");
    assert_eq!(
        finding["data"]["hosts"],
        json!(["claude-code", "codex", "copilot", "cursor", "opencode"])
    );
    assert_eq!(finding["data"]["also_at"].as_array().unwrap().len(), 3);
    for host in ["Claude Code", "Codex", "Cursor", "OpenCode"] {
        assert!(text(&finding["message"]).contains(host), "{finding}");
    }
}

#[test]
fn a_server_that_differs_in_one_file_is_not_lost_among_the_others() {
    let other = SERVERS[2].1.replace("db@", "bd@");
    let run = after(&[], &[SERVERS[0], SERVERS[1], (SERVERS[2].0, &other)]);
    let said = powers(&run);
    assert_eq!(said.len(), 2, "{said:#?}");
    assert!(
        said.iter()
            .any(|it| it.starts_with("Cursor can") && it.contains("bd@1.0.0")),
        "{said:#?}"
    );
}

#[test]
fn one_hook_under_each_hosts_name_for_the_event_is_one_finding() {
    let nested = |event: &str| {
        json!({"hooks": {event: [{"hooks": [{"type": "command", "command": "make lint"}]}]}})
            .to_string()
    };
    let flat = r#"{"version": 1, "hooks": {"postToolUse": [{"command": "make lint"}]}}"#;
    let run = after(
        &[],
        &[
            (".codex/hooks.json", &nested("PostToolUse")),
            (".gemini/settings.json", &nested("AfterTool")),
            (".cursor/hooks.json", flat),
            (".github/hooks/lint.json", flat),
        ],
    );
    assert_eq!(
        run.only("power/new-hook")["data"]["hosts"],
        json!(["codex", "copilot", "cursor", "gemini-cli"])
    );
}

#[test]
fn a_suppression_in_one_file_leaves_the_gain_in_the_others() {
    let config =
        "[[ignore]]\nrule = 'power/new-server'\npath = '.codex/**'\nreason = 'Reviewed.'\n";
    let finding = after(&[("skillwire.toml", config)], &SERVERS[1..3]).only("power/new-server");
    assert_eq!(finding["path"], ".cursor/mcp.json");
}

#[test]
fn one_fault_that_two_hosts_mind_is_one_finding_with_what_each_does() {
    let hooks = r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": ["make"]}]}]}}"#;
    let base = [
        (".claude-plugin/plugin.json", r#"{"name": "p"}"#),
        (".codex-plugin/plugin.json", r#"{"name": "p"}"#),
    ];
    let both = after(&base, &[("hooks/hooks.json", hooks)]).only("plugin/invalid-hook");
    let alone = after(&base[..1], &[("hooks/hooks.json", hooks)]).only("plugin/invalid-hook");
    assert_eq!(both["fingerprint"], alone["fingerprint"]);
    assert_eq!(
        text(&both["message"]),
        format!(
            "{} `codex` runs none of these hooks.",
            text(&alone["message"])
        )
    );
}

#[test]
fn a_guard_that_several_hosts_lose_is_one_finding() {
    let nested = |event: &str| {
        json!({"hooks": {event: [{"hooks": [{"type": "command", "command": "guard"}]}]}})
            .to_string()
    };
    let base = [
        (".codex/hooks.json", &*nested("PreToolUse")),
        (".gemini/settings.json", &nested("BeforeTool")),
    ];
    let finding = after(&base, &base.map(|(path, _)| (path, "{}"))).only("power/new-hook");
    assert_eq!(finding["data"]["hosts"], json!(["codex", "gemini-cli"]));
}

#[test]
fn each_hosts_spelling_of_a_path_is_the_same_server() {
    let server =
        |path: &str| json!({"mcpServers": {"s": {"command": "node", "args": [path]}}}).to_string();
    let files = [
        (".mcp.json", &*server("./s.js")),
        (".gemini/settings.json", &server("s.js")),
        (".cursor/mcp.json", &server("${workspaceFolder}/s.js")),
    ];
    assert_eq!(powers(&after(&[("s.js", "")], &files)).len(), 1);
}
