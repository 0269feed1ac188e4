use super::*;

#[test]
fn the_path_chooses_the_dialect() {
    let repo = with_plugin();
    let nameless = "---\ndescription: Reviews.\n---\n";
    for path in [
        AGENT,
        ".github/agents/a.md",
        "docs/b.agent.md",
        "plugins/review/agents/c.md",
        ".claude/commands/d.md",
    ] {
        repo.write(path, nameless);
    }
    for path in [
        "agents/a.md",
        "docs/commands/a.md",
        "tests/.claude/agents/notes.txt",
    ] {
        repo.write(path, "---\n[\n---\n");
    }
    repo.write(".claude/agents/README.md", "# Our agents\n");
    assert_eq!(
        repo.check(&[]).new_findings(),
        [
            format!("error agent/missing-field {AGENT}:1"),
            "note agent/missing-field plugins/review/agents/c.md:1".to_owned()
        ]
    );
}

#[test]
fn what_a_skill_keeps_as_a_sample_is_no_agent_or_manifest() {
    let repo = Repo::new();
    repo.write("skills/deploy/SKILL.md", skill(""));
    for path in [
        "agents/a.md",
        "references/a.agent.md",
        "assets/.mcp.json",
        "templates/.claude/agents/a.md",
        "examples/p/.claude-plugin/plugin.json",
    ] {
        repo.write(&format!("skills/deploy/{path}"), "---\n{{ broken\n---\n");
    }
    let run = repo.check(&[]);
    assert_eq!(run.units(), ["scanned skills/deploy/SKILL.md"]);
    assert_eq!(run.new_findings(), [""; 0]);
}

#[test]
fn a_manifest_a_marketplace_or_a_link_makes_a_file_an_agent() {
    let repo = Repo::new();
    repo.write(PLUGIN, r#"{"name": "review", "agents": ["./team/a.md"]}"#)
        .write(
            MARKETPLACE,
            marketplace(r#"{"name": "b", "source": "./b"}"#),
        );
    repo.link(".claude/agents", "../agents");
    let paths = ["agents/a.md", "b/agents/a.md", "plugins/review/team/a.md"];
    for path in paths {
        repo.write(path, agent("tools: Read"));
    }
    assert_eq!(
        repo.check(&[])
            .list("units")
            .iter()
            .filter(|unit| unit["kind"] == "agent")
            .count(),
        3
    );
    repo.commit();
    for path in paths {
        repo.edit(path, "tools: Read", "tools: Bash");
    }
    assert_eq!(powers(&repo.check_change()).len(), 3);
}

#[test]
fn a_late_block_costs_each_kind_something_else() {
    let repo = with_plugin();
    for (path, outcome) in [
        (AGENT, "skips the agent"),
        ("plugins/review/agents/a.md", "with every tool"),
        (".claude/commands/a.md", "with no fields"),
    ] {
        let run = repo.write(path, format!("\n{}", agent(""))).check(&[path]);
        assert!(
            text(&run.only("agent/late-frontmatter")["message"]).contains(outcome),
            "{path}"
        );
    }
}

#[test]
fn an_unparsable_file_loses_its_restrictions_and_hides_no_other_unit() {
    let repo = with_plugin();
    repo.write(AGENT, agent("tools: Read"))
        .write(SETTINGS, r#"{"permissions": {"deny": ["Bash"]}}"#)
        .write(SKILL, skill(""))
        .commit();
    repo.write(AGENT, agent("tools: Read\n  model: x"))
        .write(SETTINGS, "{\n\"permissions\": {,\n}")
        .write(SKILL, skill("allowed-tools: Bash"));
    let mut found = repo.check_change().new_findings();
    found.sort();
    assert_eq!(
        found,
        [
            format!("error agent/invalid-yaml {AGENT}:5"),
            format!("error plugin/invalid-json {SETTINGS}:2"),
            format!("warning power/lifted-restriction {SETTINGS}:2"),
            format!("warning power/new-approval {SKILL}:4"),
        ]
    );
}

#[test]
fn tools_is_a_wrong_key_on_a_command_and_not_on_a_skill() {
    let repo = Repo::new();
    repo.write(SKILL, skill("tools: Read"))
        .write(".claude/commands/a.md", "---\ntools: Read\n---\nGo.\n");
    assert_eq!(
        repo.check(&[]).new_findings(),
        ["warning agent/wrong-tools-key .claude/commands/a.md:2"]
    );
}

#[test]
fn what_only_a_marketplace_entry_names_is_a_unit() {
    let repo = Repo::new();
    let entries = r#"{"name": "a", "source": "./", "agents": ["./a/r.md"], "commands": "./run"},
                     {"name": "b", "source": "./", "agents": ["./b/r.md"]}"#;
    repo.write(MARKETPLACE, marketplace(entries))
        .write("run/go.md", "Go.\n")
        .write("c/r.md", agent(""));
    repo.write("a/r.md", agent("tools: Read"))
        .write("b/r.md", agent("tools: Read"))
        .commit();
    let scan = repo.check(&[]);
    assert_eq!(
        (scan.units().len(), scan.new_findings().len()),
        (4, 0),
        "{:?}",
        scan.units()
    );
    repo.write("a/r.md", agent(""))
        .write("run/go.md", "!`make`\n");
    assert_eq!(powers(&repo.check_change()).len(), 2);
    repo.edit(MARKETPLACE, "./b/r.md", "./c/r.md");
    assert_eq!(repo.check_change().only("power/new-tool")["path"], "c/r.md");
}

#[test]
fn a_manifest_that_lists_agents_replaces_the_directory() {
    let repo = Repo::new();
    let (listed, other) = ("plugins/review/agents/a.md", "plugins/review/agents/b.md");
    repo.write(PLUGIN, r#"{"name": "review", "agents": ["./agents/a.md"]}"#);
    repo.write(listed, agent("tools: Read"))
        .write(other, agent("").replace("reviewer", "critic"))
        .commit();
    let units = repo.check(&[]).units();
    assert!(
        units.contains(&format!("scanned {listed}")) && units.len() == 2,
        "{units:?}"
    );
    let run = repo.write(PLUGIN, r#"{"name": "review"}"#).check_change();
    assert_eq!(run.only("power/new-tool")["path"], other);
}
