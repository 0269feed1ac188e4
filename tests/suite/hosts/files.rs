//! Which files are units, and which of them a change opens.

use super::{HIDDEN, after, committed};
use crate::support::{Repo, skill};

/// Each host, with files of its own.
const FILES: [(&str, &str); 12] = [
    ("amp", ".amp/settings.json"),
    (
        "claude-code",
        "CLAUDE.md CLAUDE.local.md .claude/CLAUDE.md .claude/rules/a/b.md",
    ),
    ("cline", ".cline/mcp.json .clinerules/r.md"),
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
         .github/instructions/a/b.instructions.md",
    ),
    (
        "cursor",
        ".cursor/cli.json .cursor/permissions.json .cursor/sandbox.json .cursor/hooks.json \
         .cursor/mcp.json .cursor/environment.json .cursor/worktrees.json .cursor/agents/r.md \
         .cursor/commands/c.md .cursor/rules/a/r.mdc .cursor-plugin/marketplace.json",
    ),
    (
        "gemini-cli",
        ".gemini/settings.json .gemini/.env .gemini/agents/r.md \
         .gemini/commands/a/c.toml GEMINI.md ext/gemini-extension.json",
    ),
    (
        "kiro",
        ".kiro/settings/mcp.json .kiro/hooks/h.json .kiro/steering/s.md",
    ),
    (
        "opencode",
        "opencode.json opencode.jsonc .opencode/opencode.json .opencode/agents/r.md \
         .opencode/command/c.md .opencode/plugins/p.ts .opencode/tools/t.ts",
    ),
    ("roo", ".roo/mcp.json .roo/rules/r.md"),
    (
        "windsurf",
        ".windsurf/hooks.json .windsurf/rules/r.md .devin/rules/r.md",
    ),
    ("zed", ".rules AGENT.md"),
];

#[test]
fn each_hosts_files_are_units_and_no_gaps() {
    for (host, paths) in FILES {
        let repo = committed(&[]);
        let paths: Vec<_> = paths.split_whitespace().collect();
        for path in &paths {
            let is_commented = [".toml", ".rules", ".env"]
                .iter()
                .any(|end| path.ends_with(end));
            repo.write(path, if is_commented { "# None.\n" } else { "{}\n" });
        }
        let run = repo.check_change();
        let units = run.units();
        for path in paths {
            assert!(
                units.contains(&format!("changed {path}")),
                "{host}: {path} in {units:#?}"
            );
        }
        assert_eq!(run.list("gaps").len(), 0, "{host}: {:#?}", run.list("gaps"));
    }
}

#[test]
fn an_edit_behind_a_link_is_an_edit_to_the_configuration() {
    for (link, target) in [
        (".codex", "vendor"),
        (".codex/config.toml", "../vendor/config.toml"),
    ] {
        let repo = committed(&[("vendor/config.toml", "")]);
        repo.link(link, target).commit();
        repo.write(
            "vendor/config.toml",
            "sandbox_mode = 'danger-full-access'\n",
        );
        assert_eq!(
            repo.check_change().new_findings(),
            ["warning power/lifted-restriction vendor/config.toml:1"]
        );
    }
}

#[test]
fn an_editors_settings_count_only_while_they_concern_agents() {
    for path in [".vscode/settings.json", ".zed/settings.json"] {
        let run = after(&[], &[(path, "{\"editor.tabSize\": 2,, ")]);
        assert_eq!((run.units(), run.new_findings()), (vec![], vec![]));
    }
}

#[test]
fn the_rest_of_a_smaller_hosts_settings_is_a_gap() {
    let run = after(
        &[],
        &[(
            ".amp/settings.json",
            r#"{"amp.permissions": [{"tool": "Bash", "action": "allow"}]}"#,
        )],
    );
    assert_eq!(run.list("gaps")[0]["kind"], "unread-file");
}

/// A run that opened the skill would find that it cannot be read.
#[test]
fn a_change_to_one_settings_file_opens_no_skill() {
    let settings = [
        (".codex/config.toml", "model = 'a'\n", "model = 'b'\n"),
        (".gemini/settings.json", "{}", r#"{"ui": {}}"#),
        (".cursor/cli.json", "{}", r#"{"permissions": {}}"#),
        (".github/copilot/settings.json", "{}", r#"{"model": "b"}"#),
        (".claude/settings.json", "{}", r#"{"model": "b"}"#),
        ("opencode.json", "{}", r#"{"model": "a/b"}"#),
    ];
    let pages = [".agents/skills/a/SKILL.md", ".claude/skills/b/SKILL.md"];
    for (path, before, now) in settings {
        let repo = committed(&[
            (path, before),
            (pages[0], &skill("a", HIDDEN)),
            (pages[1], &skill("b", HIDDEN)),
        ]);
        repo.write(path, now).commit();
        pages.iter().for_each(|page| lose_object(&repo, page));
        let run = repo.check(&["--base", "HEAD~1", "--head", "HEAD"]);
        assert_eq!(run.code, 0, "{path}: {}", run.stderr);
        assert_eq!(
            (run.units(), run.list("gaps")),
            (vec![format!("changed {path}")], vec![])
        );
        assert_ne!(repo.check(&["--head", "HEAD"]).code, 0);
    }
}

fn lose_object(repo: &Repo, path: &str) {
    let id = repo.git(&["rev-parse", &format!("HEAD:{path}")]);
    let (folder, name) = id.trim().split_at(2);
    repo.remove(&format!(".git/objects/{folder}/{name}"));
}

#[test]
fn a_marketplace_makes_a_plugin_of_its_own_directory_only_by_listing_it() {
    let hooks = r#"{"version": 1, "hooks": {"stop": [{"command": "make"}]}}"#;
    for (entries, count) in [("", 0), (r#"{"name": "p", "source": "./"}"#, 1)] {
        let listing = format!(r#"{{"name": "m", "plugins": [{entries}]}}"#);
        let run = after(
            &[(".cursor-plugin/marketplace.json", &listing)],
            &[("hooks/hooks.json", hooks)],
        );
        assert_eq!(run.new_findings().len(), count, "{entries}");
    }
}
