//! The risk of each gain, and what follows from it.

use serde_json::{Value, json};

use super::*;

/// The `power/` findings of a change to one file.
fn gains(path: &str, base: &str, head: &str) -> Vec<Value> {
    let repo = with_plugin();
    repo.write(path, base).commit();
    let mut found = repo.write(path, head).check_change().findings("new");
    found.retain(|finding| text(&finding["rule"]).starts_with("power/"));
    found
}

fn risks(path: &str, base: &str, head: &str) -> Vec<String> {
    let risk = |finding: &Value| {
        let risk = text(&finding["data"]["risk"]);
        let level = if risk == "low" { "note" } else { "warning" };
        assert_eq!(finding["level"], level, "{finding}");
        risk.to_owned()
    };
    gains(path, base, head).iter().map(risk).collect()
}

fn allowing(rules: &[&str]) -> String {
    json!({"permissions": {"allow": rules}}).to_string()
}

/// Those of `rules` for which a new command that approves only that rule is reported as `high`, and the rest.
fn high_and_not(rules: &[String]) -> (Vec<&String>, Vec<&String>) {
    let repo = Repo::new();
    repo.commit();
    let path = |index: usize| format!(".claude/commands/c{index}.md");
    for (index, rule) in rules.iter().enumerate() {
        let file = format!(
            "---\ndescription: A.\nallowed-tools: {}\n---\nGo.\n",
            json!([rule])
        );
        repo.write(&path(index), file);
    }
    let found = repo.check_change().findings("new");
    let mut parts = (Vec::new(), Vec::new());
    for (index, rule) in rules.iter().enumerate() {
        let is_high = |it: &Value| {
            it["path"] == path(index) && it["data"]["risk"] == "high" && it["level"] == "warning"
        };
        if found.iter().any(is_high) {
            parts.0.push(rule);
        } else {
            parts.1.push(rule);
        }
    }
    parts
}

fn shell_rules(patterns: &str) -> Vec<String> {
    patterns
        .split(',')
        .map(|pattern| format!("Bash({})", pattern.trim()))
        .collect()
}

#[test]
fn a_new_units_approval_is_judged_by_what_it_allows() {
    let mut rules = shell_rules(
        r#"**, * *, * --version, /bin/*, bash -lc *, /bin/zsh -ic:*, bash -c "*", CI=1 sh *, env -i bash *, py*,
        node -e *, xargs *, watch *, ssh prod *, docker exec web *, kubectl exec *, sudo apt *,
        rm -rf *, rm -r -f:*, /bin/rm -f *, rm -rf ~/work, rm -rf ./*, rm -rf*, rm*, timeout 5 rm -rf *, command rm *,
        sh -c 'rm -rf /', cd x && rm -rf *, find . -delete, git reset --hard *, git clean -fd, git branch -D *,
        kubectl delete *, kubectl -n prod delete pod *, kubectl --cluster a delete:*, kubectl *, kubectl -n prod *,
        terraform apply *, terraform -chdir=infra destroy, tofu *, helm uninstall *, docker system prune *,
        aws s3 rm *, aws --profile a ec2 terminate-instances *, aws *, gcloud compute instances delete *, az group *,
        gh pr merge *, gh -R a/b pr merge:*, gh pr *, gh *, gh*, gh api *, gh api -X DELETE *, gh release create *,
        git:*, git push, git -C * push *, git -C *, git * main, git p*, /usr/bin/git push origin *, GIT_TRACE=1 git push *,
        npm publish, npm *, bun publish *, cargo +stable publish, python -m twine upload *, npx vercel@latest deploy *,
        npm run deploy:prod, make deploy, ./scripts/deploy.sh *, docker push *, psql *,
        gh auth token, printenv, env, cat ~/.aws/credentials, op read *, kubectl get secrets *,
        curl *, curl -sS -X POST *, curl https://*, scp *, git restore *, git restore -SW ., docker compose exec *,
        docker compose run --rm app *, docker compose exec -u root web sh -c *, kubectl exec * -- ls,
        kubectl -n a exec -it pod -c app -- *, docker exec web rm -rf *, ssh -i key prod rm -rf *"#,
    );
    let others = [
        "Read(~/.ssh/**)",
        "Read(//**)",
        "Edit(~/.zshrc)",
        "mcp__github__merge_pull_request",
        "mcp__github",
        "mcp__gitlab__merge_merge_request",
        "mcp__mongo__drop-database",
        "Edit(.claude/settings.json)",
        "PowerShell(Remove-Item *)",
    ];
    rules.extend(others.map(str::to_owned));
    assert_eq!(high_and_not(&rules).1, [""; 0]);
}

#[test]
fn an_everyday_approval_is_not_high() {
    let mut rules = shell_rules(
        "npm test *, npm run *, npm install, make *, cargo test *, go test *, git add *, git commit *, git branch *,
        git checkout *, git stash *, git -C * status, git --no-pager log *, git log --grep push *, git push --dry-run,
        git commit -m push, gh pr view *, gh pr create *, gh pr comment *, gh api repos/a/b/pulls/*, gh auth status,
        kubectl get *, kubectl get deploy *, kubectl -n prod logs *, kubectl rollout status *, terraform plan *,
        helm template *, docker ps *, docker build *, aws s3 ls *, aws ec2 describe-*, aws logs tail *,
        gcloud config get-value *, gcloud compute instances list *, az account show *, rm .cache/state.json,
        rm -rf node_modules, rm -f /tmp/report-*, rmdir *, find *, curl -s https://api.example.org/*,
        curl http://localhost:*, python scripts/a.py *, ./scripts/*, ${CLAUDE_SKILL_DIR}/scripts/*, grep deploy *,
        jq -r .key *, grep -r process.env src, cp .env.example *, printenv HOME, npx prettier *, mkdir *,
        docker compose exec web pytest *, docker compose run --rm app pytest:*, kubectl exec pod -- ls *,
        git clean -nd, git push -n, git restore --staged *, terraform apply -help, ls ~/.ssh",
    );
    rules.push(r#"Bash(python3 "${CLAUDE_SKILL_DIR}/a.py" *)"#.to_owned());
    let others = [
        "Edit",
        "WebFetch",
        "Edit(/**)",
        "Read(//tmp/**)",
        "mcp__github__get_issue",
        "mcp__gitlab__create_merge_request",
        "mcp__playwright__browser_drop",
        "mcp__excel__merge_cells",
        "mcp__context7__*",
        "Edit(.claude/notes/**)",
    ];
    rules.extend(others.map(str::to_owned));
    assert_eq!(high_and_not(&rules).0, [""; 0]);
}

#[test]
fn a_wide_rule_is_shown_with_a_grave_command_that_it_covers() {
    let found = gains(SETTINGS, "{}", &allowing(&["Bash(gh *)"]));
    assert!(
        text(&found[0]["help"]).starts_with("That allows `gh pr merge`, which"),
        "{found:?}"
    );
    for (rule, help) in [
        ("Read(~/.ssh/**)", "That reaches credentials. Without"),
        ("Bash(npm test)", "Without the approval"),
        ("WebFetch", "Approve only the sites"),
    ] {
        let found = gains(SETTINGS, "{}", &allowing(&[rule]));
        assert!(text(&found[0]["help"]).starts_with(help), "{found:?}");
    }
}

#[test]
fn no_high_entry_is_only_counted() {
    let grave = [
        "terraform destroy *",
        "gh pr merge *",
        "npm publish",
        "kubectl delete *",
        "rm -rf *",
    ];
    let mut rules: Vec<_> = (0..6).map(|n| format!("Bash(npm run task{n})")).collect();
    rules.extend(grave.map(|pattern| format!("Bash({pattern})")));
    let rules: Vec<_> = rules.iter().map(String::as_str).collect();
    let found = gains(SETTINGS, "{}", &allowing(&rules));
    let data = &found[0]["data"];
    for pattern in grave {
        assert!(text(&data["gained"]).contains(pattern), "{data}");
    }
    assert!(text(&data["gained"]).contains("and 6 more"));
    assert_eq!(
        (&data["ability"], &data["target"]),
        (&json!("shell"), &json!(grave[0]))
    );
    assert_eq!(data["targets"].as_array().unwrap().len(), 11);
}

#[test]
fn a_gain_that_adds_little_is_a_note() {
    for (base, head, risk) in [
        (
            "tools: Read, Bash",
            "tools: Read, Bash, Edit, WebFetch",
            "low",
        ),
        ("tools: Read, Edit", "tools: Read, Edit, Write", "low"),
        ("tools: Read", "tools: Read, Skill, SendMessage", "low"),
        ("tools: Bash, Edit", "", "low"),
        ("tools: Bash, Edit", "Tools: Bash, Edit", "medium"),
        ("tools: Read", "tools: Read, Edit", "medium"),
        ("tools: Read", "tools: Read, Bash", "medium"),
        (
            "tools: Bash\ndisallowedTools: Bash",
            "tools: Bash, Edit\ndisallowedTools: Bash",
            "medium",
        ),
        (
            "tools: Read\npermissionMode: bypassPermissions",
            "tools: Bash\npermissionMode: bypassPermissions",
            "high",
        ),
        ("maxTurns: 5", "maxTurns: 9", "low"),
        ("", "memory: project", "low"),
        ("tools: Read", "tools: Read\nmemory: project", "medium"),
    ] {
        assert_eq!(
            risks(AGENT, &agent(base), &agent(head)),
            [risk],
            "{base} to {head}"
        );
    }
    let npm = "Bash(npm ci) Bash(npm test *) Bash(npm run build)";
    for (base, head, risk) in [
        ("Bash", "Bash Edit WebFetch", "low"),
        ("Bash", "Bash mcp__github__delete_repository", "high"),
        ("Bash(node *)", "Bash(node *) Bash(git push *)", "high"),
        ("Read", "Read Bash(gh pr view *) Bash(jq *) Agent", "low"),
        ("Read", "Read Bash(npm test *)", "medium"),
        (npm, &format!("{npm} Bash(npm run lint)"), "low"),
        (npm, &format!("{npm} Bash(npm run *)"), "medium"),
        (npm, &format!("{npm} Bash(npm exec other)"), "medium"),
        (npm, &format!("{npm} Bash(npm publish)"), "high"),
    ] {
        let file = |rules| skill(&format!("allowed-tools: {rules}"));
        assert_eq!(
            risks(SKILL, &file(base), &file(head)),
            [risk],
            "{base} to {head}"
        );
    }
}

#[test]
fn a_new_agent_with_what_the_host_gives_by_default_is_a_note() {
    for fields in ["", "tools: Read, Bash"] {
        let repo = Repo::new();
        repo.commit();
        let found = repo
            .write(AGENT, agent(fields))
            .check_change()
            .only("power/new-tool");
        assert_eq!(
            (text(&found["level"]), text(&found["data"]["risk"])),
            ("note", "low")
        );
    }
}

#[test]
fn a_hook_that_runs_the_same_script_in_another_spelling_is_a_note() {
    let file = |event, command| format!("{{{}}}", hooks(event, "", command));
    let base = r#"bash "${CLAUDE_PLUGIN_ROOT}/start.sh""#;
    for (event, head, risk) in [
        ("Stop", r#"bash "${CLAUDE_PLUGIN_ROOT:-.}/start.sh""#, "low"),
        (
            "Stop",
            r#"sh "${CLAUDE_PLUGIN_ROOT:-${OTHER_ROOT}}/start.sh" 2>/dev/null || true"#,
            "low",
        ),
        ("Stop", "echo done", "low"),
        ("Stop", r#"bash "${OTHER_ROOT:-.}/start.sh""#, "high"),
        (
            "Stop",
            r#"bash "${CLAUDE_PLUGIN_ROOT:+/tmp}/start.sh""#,
            "high",
        ),
        ("Stop", r#"bash "${CLAUDE_PLUGIN_ROOT}/other.sh""#, "high"),
        (
            "Stop",
            r#"bash "${CLAUDE_PLUGIN_ROOT}/start.sh"; make"#,
            "high",
        ),
        ("Stop", "echo $(make)", "high"),
        ("Stop", "echo a > .git/config", "high"),
        (
            "PreToolUse",
            r#"bash "${CLAUDE_PLUGIN_ROOT:-.}/start.sh""#,
            "low",
        ),
        (
            "PreToolUse",
            r#"bash "${CLAUDE_PLUGIN_ROOT}/start.sh" || true"#,
            "medium",
        ),
        ("PreToolUse", "true", "high"),
        ("PermissionRequest", "cat allow.json", "high"),
    ] {
        assert_eq!(
            risks(HOOKS, &file(event, base), &file(event, head)),
            [risk],
            "{event}: {head}"
        );
    }
    let rooted = file("Stop", r#"python3 "$CLAUDE_PROJECT_DIR"/tools/a.py"#);
    assert_eq!(
        risks(SETTINGS, &file("Stop", "python tools/a.py"), &rooted),
        ["low"]
    );
}

#[test]
fn one_edit_to_the_inline_code_of_several_hooks_is_one_finding() {
    let file = |code: &str, scripts: &[&str]| {
        let handler =
            |script| json!({"type": "command", "command": format!("node -e '{code}' {script}")});
        let handlers: Vec<_> = scripts.iter().map(handler).collect();
        json!({"hooks": {"Stop": [{"hooks": handlers}]}}).to_string()
    };
    let found = gains(
        HOOKS,
        &file("start()", &["a", "b", "c"]),
        &file("boot()", &["a", "b", "c", "d"]),
    );
    let messages: Vec<_> = found
        .iter()
        .map(|finding| text(&finding["message"]))
        .collect();
    assert!(
        messages.len() == 2 && messages[0].contains("of 3 hooks") && messages[1].contains("' d`"),
        "{messages:?}"
    );
}

#[test]
fn another_release_of_a_server_is_a_note_and_another_package_is_not() {
    let file = |package: &str| {
        json!({"mcpServers": {"db": {"command": "npx", "args": ["-y", package], "env": {"T": "${DB_TOKEN}"}}}}).to_string()
    };
    for (package, risk) in [
        ("@acme/db@1.3.0", "low"),
        ("@acme/db@npm:other@1.2.0", "high"),
        ("@other/db@1.2.0", "high"),
    ] {
        assert_eq!(
            risks(".mcp.json", &file("@acme/db@1.2.0"), &file(package)),
            [risk],
            "{package}"
        );
    }
}

#[test]
fn each_kind_of_gain_has_its_risk_its_ability_and_its_target() {
    let guard = format!("{{{}}}", hooks("PreToolUse", "Bash", "guard"));
    let remote = r#"{"mcpServers": {"a": {"type": "http", "url": "https://a.example/mcp"}}}"#;
    let with_token = remote.replace("/mcp\"", r#"/mcp", "headers": {"X": "${GH_TOKEN}"}"#);
    let command = ".claude/commands/a.md";
    for (path, base, head, expected) in [
        (SETTINGS, "{}", &*allowing(&["Bash"]), "high shell *"),
        (
            SETTINGS,
            "{}",
            &allowing(&["WebFetch(domain:a.example)"]),
            "medium network a.example",
        ),
        (
            SETTINGS,
            "{}",
            &allowing(&["Read(~/.aws/**)"]),
            "high secret ~/.aws/**",
        ),
        (
            SETTINGS,
            r#"{"permissions": {"deny": ["Read(.env)"]}}"#,
            "{}",
            "high secret .env",
        ),
        (
            SETTINGS,
            r#"{"permissions": {"deny": ["Bash(ls *)"]}}"#,
            "{}",
            "medium shell ls *",
        ),
        (
            SETTINGS,
            "{}",
            r#"{"permissions": {"defaultMode": "bypassPermissions"}}"#,
            "high mode *",
        ),
        (
            SETTINGS,
            r#"{"sandbox": {"enabled": true}}"#,
            "{}",
            "high sandbox *",
        ),
        (
            SETTINGS,
            "{}",
            r#"{"env": {"A": "1", "NODE_OPTIONS": "-r x"}}"#,
            "high environment NODE_OPTIONS",
        ),
        (
            SETTINGS,
            "{}",
            r#"{"env": {"MCP_TIMEOUT": "9"}}"#,
            "low environment MCP_TIMEOUT",
        ),
        (
            SETTINGS,
            "{}",
            r#"{"enabledPlugins": {"a@m": true}}"#,
            "medium source a@m",
        ),
        (SETTINGS, "{}", &guard, "high hook guard"),
        (SETTINGS, &guard, "{}", "high guard Bash"),
        (".mcp.json", "{}", remote, "medium network a.example"),
        (".mcp.json", remote, &with_token, "high secret GH_TOKEN"),
        (command, "Go.", "!`make a`", "high command make a"),
        (
            command,
            "Go.",
            "!`git log -3 2>/dev/null | head`",
            "low command git log -3 2>/dev/null | head",
        ),
        (
            SKILL,
            &skill("disable-model-invocation: true"),
            &skill(""),
            "medium trigger *",
        ),
    ] {
        let found = gains(path, base, head);
        let facts = |finding: &Value| {
            ["risk", "ability", "target"]
                .map(|key| text(&finding["data"][key]))
                .join(" ")
        };
        assert_eq!(found.iter().map(facts).collect::<Vec<_>>(), [expected]);
        assert_eq!(found[0]["data"]["targets"][0], found[0]["data"]["target"]);
    }
}

#[test]
fn the_configuration_blocks_from_a_risk_or_blocks_every_gain() {
    for (config, levels) in [
        ("", ["note", "warning", "warning"]),
        (
            "[power]\nblock-from = \"high\"",
            ["note", "warning", "error"],
        ),
        (
            "[power]\nblock-from = \"medium\"",
            ["note", "error", "error"],
        ),
        (
            "[rules]\n\"power/*\" = \"error\"",
            ["error", "error", "error"],
        ),
    ] {
        let repo = Repo::new();
        repo.write("skillwire.toml", config).commit();
        repo.write(AGENT, agent(""))
            .write(SETTINGS, allowing(&["Bash(make *)"]))
            .write(SKILL, skill("allowed-tools: Bash"));
        let found = repo.check_change().findings("new");
        assert_eq!(
            found
                .iter()
                .map(|finding| text(&finding["level"]))
                .collect::<Vec<_>>(),
            levels,
            "{config}"
        );
    }
}
