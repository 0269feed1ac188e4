use super::*;

#[test]
fn the_summary_opens_with_a_table_of_powers_with_the_gravest_first() {
    let repo = Repo::new();
    repo.write(SKILL, skill(""))
        .write(AGENT, agent("tools: Read"))
        .commit();
    repo.write(SKILL, skill("allowed-tools: Bash"))
        .write(AGENT, agent("tools: Read, WebFetch(domain:a|b)"));
    let summary = repo
        .run(&["check", "--base", "HEAD", "--format", "markdown"])
        .stdout;
    let table = format!(
        "Powers\n\n| Unit | Can now | Where |\n|---|---|---|\n\
         | `deploy` skill | run any shell command without asking | `{SKILL}:4` |\n\
         | `reviewer` agent | fetch from `a\\|b` | `{AGENT}:4` |\n"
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
fn many_units_with_one_gain_share_a_row() {
    let repo = Repo::new();
    repo.commit();
    for number in 0..9 {
        repo.write(
            &format!(".claude/commands/c{number}.md"),
            "---\nallowed-tools: Bash\n---\n",
        );
    }
    let summary = repo
        .run(&["check", "--base", "HEAD", "--format", "markdown"])
        .stdout;
    let rows: Vec<_> = summary
        .lines()
        .filter(|line| line.starts_with("| `"))
        .collect();
    assert!(
        rows.len() == 1 && rows[0].contains("`/c2` command and 6 more | run any shell"),
        "{summary}"
    );
}
