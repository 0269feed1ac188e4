use super::*;

#[test]
fn the_summary_opens_with_a_table_of_powers_with_the_gravest_first() {
    let repo = Repo::new();
    repo.write(SKILL, skill(""))
        .write(AGENT, agent("tools: Read"))
        .commit();
    repo.write(SKILL, skill("allowed-tools: Bash"))
        .write(AGENT, agent("tools: Read, mcp__a|b"));
    let summary = repo
        .run(&["check", "--base", "HEAD", "--format", "markdown"])
        .stdout;
    let table = format!(
        "Powers\n\n| Unit | Can now | Where | Risk |\n|---|---|---|---|\n\
         | `deploy` skill | run any shell command without asking | `{SKILL}:4` | high |\n\
         | `reviewer` agent | use `mcp__a\\|b` | `{AGENT}:4` | medium |\n"
    );
    assert!(
        summary.split_once("#### ").unwrap().1.starts_with(&table),
        "{summary}"
    );
}

#[test]
fn one_generators_faults_read_as_one() {
    let repo = Repo::new();
    for number in 0..20 {
        repo.write(
            &format!(".claude/commands/c{number}.md"),
            format!("<!-- From {number} -->\n---\ndescription: A.\n---\n"),
        );
    }
    for format in ["text", "markdown"] {
        let report = repo.run(&["check", "--format", format]).stdout;
        assert_eq!(
            report.matches("stands above the frontmatter").count(),
            1,
            "{report}"
        );
    }
}

#[test]
fn many_units_with_one_gain_share_a_row_that_names_them_all_if_it_is_high() {
    let repo = Repo::new();
    repo.commit();
    for number in 0..12 {
        let name = format!("a{number:02}");
        repo.write(
            &format!(".claude/commands/c{number:02}.md"),
            "---\nallowed-tools: Bash\n---\n",
        )
        .write(
            &format!(".claude/agents/{name}.md"),
            agent("").replace("reviewer", &name),
        );
    }
    repo.write(SETTINGS, r#"{"permissions": {"allow": ["Bash(make *)"]}}"#);
    let summary = repo
        .run(&["check", "--base", "HEAD", "--format", "markdown"])
        .stdout;
    let rows: Vec<_> = summary
        .lines()
        .filter(|line| line.starts_with("| "))
        .skip(1)
        .collect();
    let risks: Vec<_> = rows
        .iter()
        .filter_map(|row| row.rsplit(' ').nth(1))
        .collect();
    assert_eq!(risks, ["high", "high", "medium", "low"], "{summary}");
    let high = rows[..2].concat();
    assert!(
        (0..12).all(|number| high.contains(&format!("`/c{number:02}` command"))),
        "{high}"
    );
    assert!(
        rows[3].contains("`a02` agent and 9 more | use every tool"),
        "{summary}"
    );
}
