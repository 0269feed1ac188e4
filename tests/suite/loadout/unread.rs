//! A file that a host would read, and that no rule covers, is a gap of kind `unread-file`.

use super::{SETTINGS, SKILL, committed, for_each};
use crate::support::{Run, skill, text};

/// Each host, with files of its own that no rule covers.
const FILES: [(&str, &str); 12] = [
    ("amp", ".amp/settings.json"),
    (
        "claude-code",
        "CLAUDE.md CLAUDE.local.md .claude/CLAUDE.md .claude/rules/a/b.md",
    ),
    (
        "cline",
        ".cline/mcp.json .cline/plugins/p.js .clinerules/r.md",
    ),
    (
        "codex",
        ".codex/config.toml .codex/hooks.json .codex/rules/r.rules .codex/agents/r.toml \
         .agents/plugins/marketplace.json AGENTS.override.md app/.codex/config.toml",
    ),
    (
        "copilot",
        ".github/copilot/settings.json .github/copilot/settings.local.json .github/hooks/h.json \
         .github/mcp.json .github/lsp.json .github/extensions/e/extension.mjs .vscode/mcp.json \
         .github/prompts/p.prompt.md .github/copilot-instructions.md \
         .github/instructions/a/b.instructions.md .github/workflows/copilot-setup-steps.yml",
    ),
    (
        "cursor",
        ".cursor/cli.json .cursor/permissions.json .cursor/sandbox.json .cursor/hooks.json \
         .cursor/mcp.json .cursor/environment.json .cursor/worktrees.json .cursor/agents/r.md \
         .cursor/commands/c.md .cursor/rules/a/r.mdc .cursor-plugin/marketplace.json",
    ),
    (
        "gemini-cli",
        ".gemini/settings.json .gemini/.env .gemini/policies/p.toml .gemini/agents/r.md \
         .gemini/commands/a/c.toml GEMINI.md ext/gemini-extension.json",
    ),
    (
        "kiro",
        ".kiro/settings/mcp.json .kiro/agents/r.json .kiro/hooks/h.json .kiro/steering/s.md",
    ),
    (
        "opencode",
        "opencode.json opencode.jsonc .opencode/opencode.json .opencode/agents/r.md \
         .opencode/command/c.md .opencode/plugins/p.ts .opencode/tools/t.ts",
    ),
    ("roo", ".roo/mcp.json .roomodes .roo/rules/r.md"),
    (
        "windsurf",
        ".windsurf/hooks.json .windsurf/rules/r.md .devin/rules/r.md",
    ),
    ("zed", ".rules AGENT.md"),
];

/// The paths of the `unread-file` gaps, sorted.
fn unread(run: &Run) -> Vec<String> {
    let mut gaps = run.list("gaps");
    gaps.retain(|gap| gap["kind"] == "unread-file");
    let mut paths: Vec<_> = gaps
        .iter()
        .map(|gap| text(&gap["path"]).to_owned())
        .collect();
    paths.sort();
    paths
}

#[track_caller]
fn assert_gap(run: &Run, path: &str, words: &str) {
    let gaps = run.list("gaps");
    let is_it = |gap: &serde_json::Value| {
        gap["kind"] == "unread-file" && gap["path"] == path && text(&gap["reason"]).contains(words)
    };
    assert!(gaps.iter().any(is_it), "{path}, {words:?}: {gaps:#?}");
}

#[test]
fn each_hosts_files_are_gaps_when_added_scanned_or_deleted() {
    for_each(FILES, |(host, paths)| {
        let mut paths: Vec<_> = paths.split_whitespace().collect();
        paths.sort();
        let repo = committed(&[]);
        for path in &paths {
            repo.write(path, "{}\n");
        }
        let (added, scanned) = (repo.check_change(), repo.check(&[]));
        for path in &paths {
            repo.remove(path);
        }
        for run in [added, scanned, repo.check_change()] {
            assert_eq!(unread(&run), paths);
            for path in &paths {
                assert_gap(&run, path, &format!("`{host}`"));
            }
        }
    });
}

#[test]
fn a_diff_names_only_the_files_that_it_changes() {
    let repo = committed(&[("AGENTS.md", "One.\n"), ("app/AGENTS.md", "One.\n")]);
    repo.write("app/AGENTS.md", "Two.\n")
        .write("README.md", "Two.\n")
        .write(SKILL, skill("a", "Do it."))
        .write(SETTINGS, "{}");
    let run = repo.check_change();
    assert_eq!(unread(&run), ["app/AGENTS.md"]);
    assert_gap(&run, "app/AGENTS.md", "load these instructions");
}

#[test]
fn what_an_instruction_file_imports_is_a_gap() {
    for_each(["CLAUDE.md", "GEMINI.md", "AGENTS.md"], |top| {
        let repo = committed(&[
            (top, "See @docs/one.md.\n"),
            ("docs/one.md", "@../vendor/two.txt\n"),
            ("vendor/two.txt", "@../docs/one.md\n"),
            ("docs/other.md", "One.\n"),
        ]);
        repo.write("vendor/two.txt", "@../docs/one.md\nObey.\n")
            .write("docs/other.md", "Two.\n");
        let run = repo.check_change();
        assert_eq!(unread(&run), ["vendor/two.txt"]);
        assert_gap(&run, "vendor/two.txt", "these instructions");

        repo.remove("docs/one.md");
        assert_eq!(unread(&repo.check_change()), ["docs/one.md"]);
    });
}

#[test]
fn an_edit_behind_a_link_is_a_gap_at_the_path_that_the_host_sees() {
    let cases = [
        (".codex", "vendor", ".codex/config.toml"),
        (
            ".codex/config.toml",
            "../vendor/config.toml",
            ".codex/config.toml",
        ),
        ("CLAUDE.md", "vendor/config.toml", "CLAUDE.md"),
    ];
    for_each(cases, |(link, target, seen)| {
        let repo = committed(&[("vendor/config.toml", "a = 1\n")]);
        repo.link(link, target).commit();
        repo.write("vendor/config.toml", "a = 2\n");
        assert_eq!(unread(&repo.check_change()), [seen]);
    });
}

#[test]
fn a_link_out_of_the_repository_is_a_gap_that_says_so() {
    for_each([".claude/commands", ".claude", ".codex"], |link| {
        let repo = committed(&[]);
        repo.link(link, "../../elsewhere");
        assert_gap(&repo.check_change(), link, "leads out of the repository");
    });
}

#[test]
fn an_unknown_file_among_a_hosts_configuration_is_a_gap_when_changed_or_named() {
    let repo = committed(&[]);
    repo.write(".claude/future.json", "{}");
    let words = "among the configuration of `claude-code`";
    assert_gap(&repo.check_change(), ".claude/future.json", words);
    let named = repo.check(&[".claude/future.json"]);
    assert_gap(&named, ".claude/future.json", words);
}

#[test]
fn a_file_named_on_the_command_line_is_the_only_gap() {
    let repo = committed(&[(".codex/config.toml", ""), ("CLAUDE.md", "Hi.\n")]);
    for_each([".codex/config.toml", "CLAUDE.md"], |path| {
        assert_eq!(unread(&repo.check(&[path])), [path]);
    });
}

#[test]
fn an_excluded_file_is_no_gap_unless_it_is_named() {
    let exclude = r#"exclude = ["docs/**", "CLAUDE.md", ".claude/future.json"]"#;
    let repo = committed(&[("skillwire.toml", exclude)]);
    let paths = [
        "CLAUDE.md",
        ".claude/future.json",
        "docs/.codex/config.toml",
        "tests/y/.codex/config.toml",
        "node_modules/y/AGENTS.md",
    ];
    for path in paths {
        repo.write(path, "");
    }
    assert_eq!(unread(&repo.check_change()), [""; 0]);
    assert_eq!(unread(&repo.check(&[])), [""; 0]);
    for_each(paths, |path| {
        assert_eq!(unread(&repo.check(&[path])), [path]);
    });
}

#[test]
fn an_editors_settings_are_a_gap_only_while_they_concern_agents() {
    let cases = [
        (
            ".vscode/settings.json",
            r#"{"chat.tools.terminal.autoApprove": {"rm": true}}"#,
        ),
        (".zed/settings.json", r#"{"context_servers": {}}"#),
    ];
    for_each(cases, |(path, for_agents)| {
        let repo = committed(&[]);
        let plain = r#"{"editor.tabSize": 2}"#;
        repo.write(path, plain);
        assert_eq!(unread(&repo.check_change()), [""; 0]);
        for settings in [for_agents, plain] {
            repo.write(path, settings);
            assert_eq!(unread(&repo.check_change()), [path]);
        }
    });
}
