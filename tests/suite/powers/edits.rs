//! Everyday edits, and whether the message tells the reviewer what happened.

use super::*;

fn said(path: &str, base: &str, head: &str) -> Vec<String> {
    let repo = Repo::new();
    repo.write(path, base).commit();
    powers(&repo.write(path, head).check_change())
}

fn assert_says(found: &[String], words: &str) {
    assert!(found.len() == 1 && found[0].contains(words), "{found:#?}");
}

fn server(args: &str) -> String {
    format!(r#"{{"mcpServers": {{"db": {{"command": "db", "args": [{args}]}}}}}}"#)
}

#[test]
fn a_command_that_becomes_a_skill_gains_only_what_is_added() {
    for (tools, gains) in [("Bash", 0), ("Bash, Write", 1)] {
        let (repo, command) = (Repo::new(), ".claude/commands/deploy.md");
        repo.write(command, "---\nallowed-tools: Bash\n---\n!`make`\n")
            .commit();
        repo.remove(command).write(
            SKILL,
            skill(&format!("allowed-tools: {tools}")) + "!`make`\n",
        );
        assert_eq!(powers(&repo.check_change()).len(), gains);
    }
}

#[test]
fn a_guard_that_runs_in_the_background_guards_nothing() {
    let guard = format!("{{{}}}", hooks("PreToolUse", "Bash", "guard"));
    let background = guard.replace(r#""type""#, r#""async": true, "type""#);
    assert_says(
        &said(SETTINGS, &guard, &background),
        "an `async` hook cannot stop a tool",
    );
    assert_eq!(said(SETTINGS, &background, &guard), [""; 0]);
    assert_eq!(said(SETTINGS, &background, "{}"), [""; 0]);
}

#[test]
fn a_narrowed_guard_names_only_the_tools_that_it_lets_go() {
    let guard = |matcher| format!("{{{}}}", hooks("PreToolUse", matcher, "guard"));
    assert_says(
        &said(SETTINGS, &guard("Bash|Edit"), &guard("Edit")),
        "use `Bash` without",
    );
}

#[test]
fn a_refusal_that_becomes_a_question_says_so() {
    let list = |key| format!(r#"{{"permissions": {{"{key}": ["Bash(rm *)"]}}}}"#);
    assert_says(
        &said(SETTINGS, &list("deny"), &list("ask")),
        "run `rm *` if the user agrees",
    );
}

#[test]
fn a_changed_server_shows_what_it_ran() {
    assert_says(
        &said(".mcp.json", &server(r#""--read-only""#), &server("")),
        "ran `db --read-only` before",
    );
}

#[test]
fn a_server_with_an_empty_command_has_none() {
    let run = Repo::new()
        .write(".mcp.json", r#"{"mcpServers": {"db": {"command": ""}}}"#)
        .check(&[]);
    assert_eq!(
        run.new_findings(),
        ["error plugin/invalid-server .mcp.json:1"]
    );
}

#[test]
fn a_quoted_command_loses_its_passwords_and_nothing_that_runs() {
    for (args, shown) in [
        (
            r#""pg://me:hunter22@db.example/a""#,
            "pg://me:***@db.example/a",
        ),
        (
            r#""--password", "hunter22", "--api-key=hunter22""#,
            "--password *** --api-key=***",
        ),
        (
            r#""--token", "${TOKEN}", "--secret", "./run.sh""#,
            "--token ${TOKEN} --secret ./run.sh",
        ),
    ] {
        assert_says(&said(".mcp.json", "{}", &server(args)), shown);
    }
    let found = said(
        SETTINGS,
        "{}",
        r#"{"permissions": {"allow": ["Bash(PGPASSWORD=hunter22 psql:*)"]}}"#,
    );
    assert_says(&found, "PGPASSWORD=*** psql");
    assert!(!found[0].contains("hunter22"));
}

#[test]
fn every_rule_of_a_long_list_covers_its_narrower_forms() {
    let list = |command: &str, path: &str, more: &str| {
        let rules =
            (0..3000).map(|n| format!(r#""Bash(job{n} {command})", "Edit(dir{n}/{path})""#));
        format!(
            r#"{{"permissions": {{"allow": [{}{more}]}}}}"#,
            rules.collect::<Vec<_>>().join(",\n")
        )
    };
    let found = said(
        SETTINGS,
        &list("*", "**", ""),
        &list("run *", "a/*.rs", r#", "Bash(job1x)""#),
    );
    assert_says(&found, "`Bash(job1x)` is new");
}

#[test]
fn a_repaired_agent_is_not_called_new() {
    let sound = agent("tools: Bash");
    assert_says(
        &said(AGENT, &format!("<!-- a -->\n{sound}"), &sound),
        "which did not load before",
    );
}
