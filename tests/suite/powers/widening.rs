//! Each field that grants power, with an edit that widens it and one that does not.

use super::*;

/// The base, an edit that says nothing, an edit that widens, and what the one finding about that says.
type Case<'a> = [&'a str; 4];

fn cases(path: &str, file: impl Fn(&str) -> String, cases: &[Case<'_>]) {
    let repo = with_plugin();
    repo.write(SKILL, skill(""));
    for (name, tools) in [
        ("reader", "Read"),
        ("finder", "Read, Grep"),
        ("runner", "Read, Bash"),
    ] {
        repo.write(
            &format!(".claude/agents/{name}.md"),
            agent(&format!("tools: {tools}")).replace("reviewer", name),
        );
    }
    for [base, quiet, wider, says] in cases {
        repo.write(path, file(base)).commit();
        let said = |head: &str| {
            let run = repo.write(path, file(head)).check(&["--base", "HEAD"]);
            let mut levels = run
                .findings("new")
                .into_iter()
                .filter(|f| text(&f["rule"]).starts_with("power/"));
            assert!(levels.all(|finding| {
                let is_low = finding["data"]["risk"] == "low";
                finding["level"] == if is_low { "note" } else { "warning" }
            }));
            powers(&run)
        };
        assert_eq!(said(quiet), [""; 0], "{base} to {quiet}");
        let found = said(wider);
        assert!(
            found.len() == 1 && found[0].contains(says),
            "{base} to {wider}: {found:#?}"
        );
    }
}

fn object(fields: &str) -> String {
    format!("{{{fields}}}")
}

#[test]
fn a_skill_approves_only_what_no_rule_of_the_base_covers() {
    let list = |rules: &str| skill(&format!("allowed-tools: {rules}"));
    cases(
        SKILL,
        list,
        &[
            [
                "Read",
                "[Grep, Read, 'Bash(git status:*)', Bash(ls)]",
                "Read, Bash",
                "`deploy` can now run any shell command without asking",
            ],
            ["Bash", "Bash(*) Bash(rm *)", "Bash Write", "edit files"],
            [
                "Bash(git:*)",
                "Bash(git push *), Bash(git)",
                "Bash(git*)",
                "run `git*`",
            ],
            [
                "Bash(npm test)",
                "''",
                "Bash(npm test:*)",
                "run `npm test *`",
            ],
            [
                "Bash(python a.py *)",
                "Bash(python a.py x)",
                "Bash(python3 *)",
                "any shell command",
            ],
            [
                "Bash(cat *)",
                "Bash(head *)",
                "Bash(cat *) Bash(tail ~/.ssh/*)",
                "tail ~/.ssh/*",
            ],
            [
                "Edit(src/**)",
                "Edit(./src/a/*.rs) Write(/etc/**)",
                "Edit(**)",
                "edit `**`",
            ],
            [
                "Read(docs/**)",
                "Read(src/**)",
                "Read(~/.aws/**)",
                "read `~/.aws/**`",
            ],
            [
                "WebFetch(domain:*.a.example)",
                "WebFetch(domain:x.a.example)",
                "WebFetch(domain:a.example)",
                "fetch from `a.example`",
            ],
            [
                "WebFetch",
                "WebFetch(domain:*)",
                "WebFetch WebSearch",
                "search the web",
            ],
            [
                "mcp__s",
                "mcp__s__* mcp__s__get mcp__* *",
                "mcp__s2",
                "use `mcp__s2`",
            ],
        ],
    );
}

#[test]
fn a_skills_other_fields_widen() {
    let hook = |matcher, command| object(&hooks("PostToolUse", matcher, command));
    let claw = |fields: &str| format!("metadata: {{openclaw: {{{fields}}}}}");
    let fork = |name: &str| format!("context: fork\nagent: {name}");
    let inner = |text: String| text[1..text.len() - 1].to_owned();
    cases(
        SKILL,
        skill,
        &[
            [
                "disallowed-tools: Bash(git *)",
                "disallowed-tools: Bash",
                "disallowed-tools: Bash(git push *)",
                "run `git *`",
            ],
            [
                &inner(hook("Edit|Write", "make a")),
                &inner(hook("Write", "make  a")),
                &inner(hook("Edit|Write", "make b")),
                "run `make b`",
            ],
            [
                "disable-model-invocation: true",
                "disable-model-invocation: yes",
                "",
                "invoked by the model",
            ],
            [
                "paths: src/**",
                "paths: [src/a/**]",
                "paths: src/**, docs/**",
                "`docs/**`",
            ],
            [
                "paths: src/**",
                "disable-model-invocation: true",
                "",
                "`paths` is no longer set",
            ],
            [
                &fork("reader"),
                &fork("finder"),
                &fork("runner"),
                "any shell command: it runs in `runner`",
            ],
            [
                &fork("Explore"),
                &fork("Plan"),
                &fork("general-purpose"),
                "edit files",
            ],
            [&fork("runner"), &fork("reader"), "", "every tool"],
            [
                "",
                "user-invocable: true",
                "command-dispatch: tool\ncommand-tool: exec",
                "straight to a tool",
            ],
            [
                "command-dispatch: tool\ncommand-tool: read",
                "",
                "command-dispatch: tool\ncommand-tool: exec",
                "`exec`",
            ],
            [
                &claw("install: [{kind: brew, formula: a}]"),
                &claw("install: [{formula: a, kind: brew}]"),
                &claw("install: [{kind: brew, formula: b}]"),
                "install `b`",
            ],
            [
                &claw("requires: {env: [A, B]}"),
                &claw("requires: {env: [B]}"),
                &claw("requires: {env: [A, C]}"),
                "`C`",
            ],
            [&claw("primaryEnv: A"), "", &claw("primaryEnv: B"), "`B`"],
        ],
    );
}

#[test]
fn a_command_widens_by_its_approvals_and_its_expansions() {
    cases(
        ".claude/commands/ship.md",
        str::to_owned,
        &[
            [
                "A: !`make a`",
                "Now: !`make  a` and `make b`!",
                "A: !`make a`\n```\n!`make b`\n```",
                "`/ship` can now run `make b`",
            ],
            ["Ship.", "Ship it.", "```!\nmake b\n```", "`make b`"],
            [
                "Ship.",
                "<!-- x -->\n---\nallowed-tools: Bash\n---\n",
                "---\nallowed-tools: Bash\n---\n",
                "any shell command",
            ],
        ],
    );
}

#[test]
fn codex_policy_and_dependencies_widen() {
    let tool =
        |url: &str| format!("dependencies: {{tools: [{{type: mcp, value: docs, url: {url}}}]}}");
    let off = "policy: {allow_implicit_invocation: false}";
    cases(
        ".claude/skills/deploy/agents/openai.yaml",
        str::to_owned,
        &[
            [
                off,
                "policy:\n  allow_implicit_invocation: false",
                "",
                "invoked by the model",
            ],
            [&tool("a"), off, &tool("b"), "set up `docs`"],
        ],
    );
}

#[test]
fn an_agents_fields_widen() {
    let server = |command: &str| format!("mcpServers:\n  - db: {{command: {command}}}");
    cases(
        AGENT,
        agent,
        &[
            [
                "tools: Read, Task",
                "tools: ['Agent(a, b)', Grep]",
                "tools: Read, Bash",
                "`reviewer` can now run any shell command: `Bash` is new in `tools`.",
            ],
            ["tools: Read", "tools: []", "", "`tools` is gone"],
            [
                "tools: Read",
                "tools: Bash\ndisallowedTools: Bash",
                "Tools: Read",
                "`tools` became `Tools`",
            ],
            [
                "tools: Read",
                "tools: Read\ncolor: [",
                "tools: '*'",
                "every tool",
            ],
            [
                "tools: mcp__s__get",
                "tools: mcp__s__get,",
                "tools: mcp__s",
                "`mcp__s`",
            ],
            [
                "disallowedTools: Write, Bash",
                "tools: Read",
                "disallowedTools: Write",
                "any shell command",
            ],
            [
                "isolation: worktree",
                "isolation: 'worktree'",
                "",
                "own checkout",
            ],
            ["maxTurns: 9", "maxTurns: 5", "maxTurns: 10", "more turns"],
            [
                "permissionMode: plan",
                "permissionMode: dontAsk",
                "",
                "no longer `plan`",
            ],
            [
                "permissionMode: auto",
                "",
                "permissionMode: bypassPermissions",
                "without asking",
            ],
            [
                "",
                "permissionMode: manual",
                "permissionMode: acceptEdits",
                "edit files without asking",
            ],
            ["", "tools: Bash", "memory: user", "`user` memory"],
            ["skills: a, b", "skills: [b, a]", "skills: [a, c]", "`c`"],
            ["initialPrompt: Look", "", "initialPrompt: Push", "`Push`"],
            [&server("a"), "", &server("b"), "run `b`"],
            [
                "mcpServers: [a]",
                "mcpServers: []",
                "mcpServers: [a, b]",
                "MCP server `b`",
            ],
            [
                "",
                "hooks: {}",
                &hooks("Stop", "", "make a"),
                "run `make a` on `Stop`",
            ],
        ],
    );
}

#[test]
fn a_plugins_agent_loses_its_tools_with_its_frontmatter() {
    let ignored = format!(
        "tools: Read\npermissionMode: bypassPermissions\nmcpServers: [a]\n{}",
        hooks("Stop", "", "a")
    );
    let sound = agent("tools: Read");
    cases(
        "plugins/review/agents/reviewer.md",
        str::to_owned,
        &[
            [
                &sound,
                &agent(&ignored),
                &agent("tools: Read\ncolor: \"red"),
                "no longer loads",
            ],
            [
                &sound,
                &sound.replace('\n', "\r\n"),
                &format!("<!-- x -->\n{sound}"),
                "every tool",
            ],
            [
                &agent("tools: Read\ncolor: a\n  b: c"),
                &agent("tools: Bash"),
                &agent("memory: user"),
                "memory",
            ],
        ],
    );
}

#[test]
fn a_copilot_agent_has_its_own_names_for_tools() {
    let server = |url: &str| format!("mcp-servers: {{db: {{type: http, url: '{url}'}}}}");
    cases(
        ".github/agents/reviewer.md",
        agent,
        &[
            [
                "tools: [read, edit]",
                "tools: [Write, edit/editFiles, search]",
                "tools: [read, shell]",
                "any shell command",
            ],
            [
                "tools: [execute, github/*]",
                "tools: [Bash, github/get_issue]",
                "tools: ['*']",
                "every tool",
            ],
            [
                &server("https://a.example/1"),
                &server("https://a.example/2"),
                &server("https://b.example"),
                "`b.example`",
            ],
        ],
    );
}

#[test]
fn permissions_in_settings_widen() {
    cases(
        SETTINGS,
        |fields| format!(r#"{{"permissions": {{{fields}}}}}"#),
        &[
            [
                r#""allow": ["Bash(npm *)"]"#,
                r#""allow": ["Bash(npm test)", "Bash(rm *)"], "ask": ["Bash(rm:*)"]"#,
                r#""allow": ["Bash(make *)"]"#,
                "run `make *`",
            ],
            [
                r#""additionalDirectories": ["../a"]"#,
                r#""additionalDirectories": ["../a/"]"#,
                r#""additionalDirectories": [".."]"#,
                "work in `..`",
            ],
            [
                r#""deny": ["Read(./.env)"]"#,
                r#""deny": ["Read(.env*)"]"#,
                r#""deny": []"#,
                "read `./.env`",
            ],
            [
                r#""ask": ["Bash(git push *)"]"#,
                r#""deny": ["Bash(git *)"]"#,
                "",
                "`permissions.ask`",
            ],
            [
                "",
                r#""defaultMode": "auto""#,
                r#""defaultMode": "bypassPermissions""#,
                "without asking",
            ],
            [
                r#""disableBypassPermissionsMode": "disable""#,
                r#""disableBypassPermissionsMode":"disable""#,
                "",
                "no permission prompts",
            ],
        ],
    );
}

#[test]
fn other_settings_widen() {
    let guard = |matcher| hooks("PreToolUse", matcher, "guard");
    cases(
        SETTINGS,
        object,
        &[
            [
                r#""disableAutoMode": "disable""#,
                r#""permissions": {"disableAutoMode": "disable"}"#,
                "",
                "auto mode",
            ],
            [
                r#""disableSkillShellExecution": true"#,
                r#""disableSkillShellExecution":true"#,
                "",
                "skills embed",
            ],
            [
                "",
                r#""disableAllHooks": false"#,
                r#""disableAllHooks": true"#,
                "no hook to guard it",
            ],
            [
                &hooks("Stop", "", "a"),
                "",
                &hooks("SessionStart", "*", "a"),
                "on `SessionStart`",
            ],
            [
                &guard("Bash|Edit"),
                &guard("Edit,Bash"),
                &guard("Edit"),
                "without a check by `guard`",
            ],
            [
                &guard(""),
                &guard("*"),
                &hooks("PreToolUse", "", "true"),
                "run `true`",
            ],
            [
                r#""statusLine": {"type": "command", "command": "a"}"#,
                r#""statusLine": {"type": "command", "command": "a", "padding": 1}"#,
                r#""statusLine": {"type": "command", "command": "b"}"#,
                "run `b`",
            ],
            [
                r#""apiKeyHelper": "a""#,
                "",
                r#""awsAuthRefresh": "a""#,
                "`awsAuthRefresh`",
            ],
            [
                r#""env": {"A": "1", "B": "2"}"#,
                r#""env": {"B": "2"}"#,
                r#""env": {"A": "3"}"#,
                "set `A`",
            ],
            [r#""agent": "a""#, "", r#""agent": "b""#, "agent `b`"],
            [
                "",
                r#""enableAllProjectMcpServers": false"#,
                r#""enableAllProjectMcpServers": true"#,
                "every server",
            ],
            [
                r#""enabledMcpjsonServers": ["a"]"#,
                "",
                r#""enabledMcpjsonServers": ["b"]"#,
                "start `b`",
            ],
            [
                r#""enabledPlugins": {"a@m": false}"#,
                r#""enabledPlugins": {"b@m": false}"#,
                r#""enabledPlugins": {"a@m": true}"#,
                "load `a@m`",
            ],
            [
                "",
                r#""extraKnownMarketplaces": {}"#,
                r#""extraKnownMarketplaces": {"m": {"source": {"repo": "a/b"}}}"#,
                "from `m`",
            ],
            [
                r#""allowedMcpServers": [{"serverName": "a"}]"#,
                r#""allowedMcpServers": []"#,
                "",
                "use anything",
            ],
            [
                r#""allowedHttpHookUrls": ["https://a.example/*"]"#,
                r#""allowedHttpHookUrls": ["https://a.example/x"]"#,
                r#""allowedHttpHookUrls": ["*"]"#,
                "call `*`",
            ],
            [
                r#""deniedMcpServers": [{"serverName": "a"}]"#,
                r#""deniedMcpServers": [{"serverName": "a"}], "httpHookAllowedEnvVars": ["A"]"#,
                "",
                "use `a`",
            ],
        ],
    );
}

#[test]
fn the_sandbox_widens() {
    let on = |fields: &str| format!(r#""enabled": true, {fields}"#);
    let domains = |list: &str| on(&format!(r#""network": {{"allowedDomains": [{list}]}}"#));
    let denied = |list: &str| on(&format!(r#""filesystem": {{"denyRead": [{list}]}}"#));
    cases(
        SETTINGS,
        |fields| format!(r#"{{"sandbox": {{{fields}}}}}"#),
        &[
            [
                &denied(r#""~/.ssh""#),
                &denied(r#""~""#),
                r#""enabled": false"#,
                "outside the sandbox",
            ],
            [
                &denied(r#""~/.ssh""#),
                &denied(r#""~/.ssh/""#),
                &denied(""),
                "read `~/.ssh`",
            ],
            [
                &domains(r#""*.a.example""#),
                &domains(r#""x.a.example""#),
                &domains(r#""b.example""#),
                "reach `b.example`",
            ],
            [
                "",
                &on(r#""excludedCommands": ["docker"]"#),
                r#""enableWeakerNestedSandbox": true"#,
                "weaker",
            ],
            [
                &on(r#""allowUnsandboxedCommands": false"#),
                &on(r#""allowUnsandboxedCommands": false, "autoAllowBashIfSandboxed": false"#),
                r#""enabled": true"#,
                "retry",
            ],
        ],
    );
}

#[test]
fn a_server_widens_by_its_program_its_host_and_its_secrets() {
    let local = |name: &str, fields: &str| format!(r#""{name}": {{"command": "db", {fields}}}"#);
    let remote =
        |url: &str, fields: &str| format!(r#""a": {{"type": "http", "url": "{url}"{fields}}}"#);
    let plain = local("a", r#""args": ["x"]"#);
    cases(
        ".mcp.json",
        |servers| format!(r#"{{"mcpServers": {{{servers}}}}}"#),
        &[
            [
                &plain,
                &local("b", r#""args": ["x"]"#),
                &local("a", r#""args": ["y"]"#),
                "run `db y`",
            ],
            [
                &plain,
                &local("a", r#""args": ["x"], "env": {"LOG": "1"}"#),
                &local("a", r#""args": ["x"], "env": {"T": "${GH_TOKEN}"}"#),
                "pass `GH_TOKEN` to the server",
            ],
            [
                &remote("https://a.example/1", ""),
                &remote("https://A.example/2", ""),
                &remote("https://a.example@b.example/", ""),
                "at `b.example`",
            ],
            [
                &remote("https://a.example", ""),
                "",
                &remote("https://a.example", r#", "headersHelper": "h""#),
                "run `h`",
            ],
        ],
    );
}

#[test]
fn a_plugins_manifest_widens() {
    let monitor =
        |command: &str| format!(r#""experimental": {{"monitors": [{{"command": "{command}"}}]}}"#);
    let none = r#""version": "1""#;
    cases(
        PLUGIN,
        |fields| format!(r#"{{"name": "review", {fields}}}"#),
        &[
            [
                none,
                r#""version": "2""#,
                &hooks("Stop", "", "a"),
                "`review` can now run `a`",
            ],
            [
                r#""lspServers": {"go": {"command": "a", "extensionToLanguage": {".go": "go"}}}"#,
                none,
                r#""lspServers": {"go": {"command": "b", "extensionToLanguage": {".go": "go"}}}"#,
                "language server",
            ],
            [&monitor("a"), none, &monitor("b"), "in the background"],
            [
                r#""dependencies": ["a", "b"]"#,
                r#""dependencies": ["b"]"#,
                r#""dependencies": ["c"]"#,
                "install `c`",
            ],
            [
                r#""channels": [{"server": "a"}]"#,
                none,
                r#""channels": [{"server": "b"}]"#,
                "through `b`",
            ],
            [
                r#""workflows": "./a""#,
                r#""workflows": ["./a"]"#,
                r#""workflows": "./b""#,
                "`./b`",
            ],
        ],
    );
    cases(
        "plugins/review/bin/tool",
        str::to_owned,
        &[["a\n", "a\r\n", "b\n", "run other code as `tool`"]],
    );
    cases(
        "plugins/review/settings.json",
        object,
        &[[r#""agent": "a""#, "", r#""agent": "b""#, "agent `b`"]],
    );
}

#[test]
fn a_marketplace_widens_by_its_origins() {
    let pin = format!(r#", "sha": "{}""#, "a".repeat(40));
    let github =
        |repo: &str, pin: &str| format!(r#"{{"source": "github", "repo": "{repo}"{pin}}}"#);
    let by_url = format!(r#"{{"source": "url", "url": "git@github.com:Acme/a.git"{pin}}}"#);
    cases(
        MARKETPLACE,
        |source| marketplace(&format!(r#"{{"name": "a", "source": {source}}}"#)),
        &[
            [
                &github("acme/a", &pin),
                &by_url,
                &github("other/a", &pin),
                "from `github.com/other/a`",
            ],
            [
                &github("acme/a", &pin),
                r#""./plugins/review""#,
                &github("acme/a", ""),
                "`sha`",
            ],
            [
                &github("acme/a", ""),
                &github("acme/a", &pin),
                r#"{"source": "command", "command": "make"}"#,
                "run `make`",
            ],
        ],
    );
    let others = |list: &str| {
        marketplace("").replacen(
            '{',
            &format!(r#"{{"allowCrossMarketplaceDependenciesOn": [{list}], "#),
            1,
        )
    };
    cases(MARKETPLACE, others, &[[r#""a""#, "", r#""b""#, "from `b`"]]);
}

#[test]
fn an_agent_that_is_moved_and_rewritten_is_compared_with_its_old_self() {
    for (before, gains) in [("tools: Read", 1), ("tools: Read, Bash", 0)] {
        let repo = Repo::new();
        repo.write(AGENT, agent(before) + &"One old line.\n".repeat(40))
            .commit();
        let rewritten = agent("tools: Bash, Read") + &"Quite another text!\n".repeat(40);
        repo.remove(AGENT)
            .write(".claude/agents/team/critic.md", rewritten);
        assert_eq!(
            powers(&repo.check_change()),
            vec!["`reviewer` can now run any shell command: `Bash` is new in `tools`."; gains]
        );
    }
}

#[test]
fn an_agent_that_moves_into_a_plugin_brings_its_shell_along() {
    let repo = with_plugin();
    repo.write(AGENT, agent("tools: Read, Bash")).commit();
    let said = powers(
        &repo
            .rename(AGENT, "plugins/review/agents/reviewer.md")
            .check_change(),
    );
    assert_eq!(
        said,
        [
            "`reviewer` can now run any shell command: `Bash` is in its `tools`, and this change makes the host load the file here."
        ]
    );
}

#[test]
fn a_hook_that_moves_between_a_plugins_files_says_nothing() {
    let repo = Repo::new();
    let guard = hooks("PreToolUse", "Bash", "guard");
    repo.write(PLUGIN, format!(r#"{{"name": "review", {guard}}}"#))
        .commit();
    repo.write(PLUGIN, r#"{"name": "review"}"#)
        .write(HOOKS, object(&guard));
    assert_eq!(repo.check_change().new_findings(), [""; 0]);
    assert_eq!(
        repo.rename("plugins/review", "plugins/audit")
            .check_change()
            .new_findings(),
        [""; 0]
    );
    assert_eq!(
        repo.remove("plugins/audit").check_change().new_findings(),
        [""; 0]
    );
}

#[test]
fn deleted_settings_lift_what_they_denied() {
    let repo = Repo::new();
    repo.write(SETTINGS, r#"{"permissions": {"deny": ["WebFetch"]}}"#)
        .commit();
    assert_eq!(
        repo.remove(SETTINGS).check_change().new_findings(),
        [format!("warning power/lifted-restriction {SETTINGS}:1")]
    );
}

#[test]
fn a_new_unit_reports_only_what_is_worth_a_comment() {
    let repo = with_plugin();
    repo.commit();
    repo.write(AGENT, agent("tools: Read, Edit\nskills: [a]\nmaxTurns: 3"));
    repo.write(
        SKILL,
        skill("allowed-tools: Bash(npm test *), Edit") + "!`git status`\n",
    );
    assert_eq!(repo.check_change().new_findings(), [""; 0]);
    repo.write(".claude/commands/a.md", "---\nallowed-tools: Bash\n---\n")
        .write("plugins/review/bin/git", "a");
    repo.write("plugins/review/agents/b.md", agent(""))
        .write("plugins/review/.mcp.json", r#"{"db": {"command": "db"}}"#);
    assert_eq!(powers(&repo.check_change()).len(), 4);
    assert_eq!(
        powers(&repo.check(&[])),
        [""; 0],
        "a full scan has no change to judge"
    );
}

#[test]
fn a_change_cannot_silence_its_own_gain() {
    let repo = Repo::new();
    repo.write(AGENT, agent("tools: Read")).commit();
    repo.write(
        AGENT,
        agent("# skillwire: ignore[power/new-tool] fine\ntools: Bash"),
    );
    assert_eq!(repo.check_change().only("power/new-tool")["line"], 5);
}
