//! Each certain fault of a manifest gives one finding.

use super::*;

fn faults(path: &str, file: impl Fn(&str) -> String, cases: &[(&str, &str)]) {
    for (content, rule) in cases {
        let repo = Repo::new();
        repo.write(
            PLUGIN,
            r#"{"name": "review", "version": "1", "commands": "./commands"}"#,
        );
        repo.write("plugins/review/commands/a.md", "Review.")
            .write(path, file(content));
        let found = repo.check(&[]).findings("new");
        let found: Vec<_> = found
            .iter()
            .filter_map(|finding| text(&finding["rule"]).strip_prefix("plugin/"))
            .collect();
        assert_eq!(found.join(" "), *rule, "{content}");
    }
}

#[test]
fn a_plugin_manifest() {
    faults(
        PLUGIN,
        str::to_owned,
        &[
            ("{", "invalid-json"),
            ("{}", "missing-field"),
            ("[]", "wrong-type"),
        ],
    );
    faults(
        PLUGIN,
        |fields| format!(r#"{{"name": "review", {fields}}}"#),
        &[
            (r#""keywords": "a""#, "wrong-type"),
            (r#""repository": {"url": "a"}"#, "wrong-type"),
            (r#""agents": ["./a.md"]"#, "broken-reference"),
            (r#""hooks": "./a.json""#, "broken-reference"),
            (r#""skills": "./../a""#, "invalid-path"),
            (r#""commands": "commands""#, "invalid-path"),
            (
                r#""skills": ".", "metadata": 1, "experimental": 1, "unknown": 1"#,
                "",
            ),
        ],
    );
}

#[test]
fn a_marketplace() {
    faults(
        MARKETPLACE,
        str::to_owned,
        &[
            (r#"{"name": "a", "plugins": []}"#, "missing-field"),
            (
                r#"{"name": "a", "owner": {}, "plugins": []}"#,
                "missing-field",
            ),
            (
                r#"{"name": "a", "owner": {"name": "A"}, "metadata": {"pluginRoot": "./plugins"}, "plugins": [{"name": "a", "source": "review"}]}"#,
                "",
            ),
        ],
    );
    faults(
        MARKETPLACE,
        |fields| marketplace(&format!(r#"{{"name": "a"{fields}}}"#)),
        &[
            ("", "missing-field"),
            (r#", "source": {"source": "github"}"#, "missing-field"),
            (
                r#", "source": "./"}, {"name": "a", "source": "./""#,
                "duplicate-name",
            ),
            (
                r#", "source": "./plugins/../plugins/review""#,
                "invalid-path",
            ),
            (
                r#", "source": "./gone", "skills": ["./a"]"#,
                "broken-reference",
            ),
            (
                r#", "source": "./plugins/review", "skills": ["./plugins"]"#,
                "broken-reference",
            ),
            (
                r#", "source": "./plugins/review", "strict": false"#,
                "conflicting-manifests",
            ),
            (
                r#", "source": "./plugins/review", "version": "2""#,
                "conflicting-manifests",
            ),
            (
                r#", "source": {"source": "future"}, "skills": ["./a"]"#,
                "invalid-value",
            ),
        ],
    );
}

#[test]
fn hooks_of_a_plugin() {
    faults(
        HOOKS,
        str::to_owned,
        &[
            ("", "invalid-json"),
            (r#"{"Stop": []}"#, "invalid-hook"),
            (r#"{"hooks": [{"event": "Stop"}]}"#, "invalid-hook"),
            (
                r#"{"hooks": {"preToolUse": [{"bash": "a"}]}}"#,
                "invalid-hook",
            ),
            (
                r#"{"hooks": {"Stop": [{"hooks": [{"type": "http"}]}]}}"#,
                "invalid-hook",
            ),
            (
                r#"{"hooks": {"Future": [{"hooks": [{"type": "future"}]}]}}"#,
                "invalid-hook",
            ),
        ],
    );
    faults(
        HOOKS,
        |command| format!("{{{}}}", hooks("Stop", "", command)),
        &[
            (
                r#"python3 "${CLAUDE_PLUGIN_ROOT}"/a.py"#,
                "broken-reference",
            ),
            (
                "bash -c 'sh ${CLAUDE_PLUGIN_ROOT}/a.sh'",
                "broken-reference",
            ),
            (
                "node ${CLAUDE_PLUGIN_ROOT}/dist/a.js > ${CLAUDE_PLUGIN_ROOT}/out.js",
                "",
            ),
            (
                "[ -f ${CLAUDE_PLUGIN_ROOT}/a.sh ] && sh ${CLAUDE_PLUGIN_ROOT}/a.sh",
                "",
            ),
        ],
    );
}

#[test]
fn servers_in_either_form() {
    faults(
        "plugins/review/.mcp.json",
        str::to_owned,
        &[
            (r#"{"a": {"url": "https://a.example"}}"#, "invalid-server"),
            (
                r#"{"mcpServers": {"a": {"type": "sse"}}}"#,
                "invalid-server",
            ),
            (r#"{"a": {"command": "a"}}"#, ""),
        ],
    );
}

#[test]
fn other_hosts_files_of_the_same_names_are_not_held_to_claude_codes_format() {
    let repo = Repo::new();
    for path in [
        "p/plugin.json",
        "p/.mcp.json",
        "p/hooks/hooks.json",
        ".github/plugin/marketplace.json",
        ".codex-plugin/plugin.json",
        ".vscode/settings.json",
    ] {
        repo.write(path, "{");
    }
    for finding in repo.check(&[]).findings("new") {
        assert_eq!(finding["rule"], "plugin/invalid-json");
        // Claude Code starts a directory's servers whoever else has a plugin there.
        let names_it = finding["message"].to_string().contains("claude-code");
        assert!(!names_it || finding["path"] == "p/.mcp.json", "{finding}");
    }
    assert_eq!(repo.check(&[]).new_findings().len(), 5);
}

#[test]
fn renaming_a_plugin_does_not_make_its_old_conflict_new() {
    let listing = |names: &[&str]| {
        let entry = |name| serde_json::json!({"name": name, "source": "./p", "strict": false, "skills": "./"});
        let plugins: Vec<_> = names.iter().map(entry).collect();
        serde_json::json!({"name": "shop", "owner": {"name": "o"}, "plugins": plugins}).to_string()
    };
    let path = ".claude-plugin/marketplace.json";
    let repo = Repo::new();
    repo.write(
        "p/.claude-plugin/plugin.json",
        r#"{"name": "a", "commands": ["./c.md"]}"#,
    )
    .write("p/c.md", "Go.\n")
    .write(path, listing(&["a"]))
    .commit();
    let renamed = repo.write(path, listing(&["b"])).check_change();
    assert_eq!((renamed.code, renamed.findings("existing").len()), (0, 1));
    let added = repo.write(path, listing(&["b", "c"])).check_change();
    assert!(text(&added.only("plugin/conflicting-manifests")["message"]).contains("load `c`"));
}

#[test]
fn a_hooks_command_that_is_a_list_is_not_called_missing() {
    let repo = Repo::new();
    repo.write("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#).write(
        "p/hooks/hooks.json",
        r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": ["make", "test"]}]}]}}"#,
    );
    let finding = repo.check(&[]).only("plugin/invalid-hook");
    assert!(text(&finding["message"]).contains("`command` that is not a string"));
}
