use super::{COLON, PDF, scan};
use crate::support::{skill, text};

/// `level rule` of each finding for a skill with this frontmatter.
fn judged(path: &str, yaml: &str) -> Vec<String> {
    let run = scan(&[(path, &format!("---\n{yaml}\n---\nBody.\n"))]);
    run.findings("new")
        .iter()
        .map(|f| {
            format!(
                "{} {}",
                text(&f["level"]),
                &text(&f["rule"])["skill/".len()..]
            )
        })
        .collect()
}

#[test]
fn valid_yaml_with_unknown_keys_tools_and_models_is_no_finding() {
    for rest in [
        "description: Fills forms.\nallowed-tools: [Read, Teleport]\nmetadata: {a: {b: 1}}\nmodel: gpt-9",
        "description: Fills forms.\nversion: 1\ntools: Read\ntriggers: []\nagents: [a]\npath: x\nmode: y",
        "description: >-\n  Use when: forms #1 are due.\n  More.",
        "description: |\n  Use when: forms #1 are due.",
        "description: 'C#: forms #1' # a comment",
        "description: Fills C# forms, at http://example.org/a:b.",
        "description:\n  Fills forms\n  over two lines.",
    ] {
        assert_eq!(
            judged(PDF, &format!("name: pdf\n{rest}")),
            [""; 0],
            "{rest}"
        );
    }
}

#[test]
fn each_fault_gives_one_finding() {
    for (yaml, expected) in [
        (
            "name: pdf\ndescription: a\ndescription: b",
            "error invalid-yaml",
        ),
        ("name: pdf\n  description: a", "error invalid-yaml"),
        ("name: pdf\ndescription: \"open", "error invalid-yaml"),
        (
            "name: pdf\ndescription: \"Reads C:\\Users\"",
            "error invalid-yaml",
        ),
        (
            "name: pdf\ndescription: a\n\n# Title\n\nSome text.\n",
            "error missing-frontmatter",
        ),
        (
            "name: pdf\ndescription: a\nwhen_to_use: On issue #12",
            "warning truncated-description",
        ),
        ("- name\n- description", "error invalid-yaml"),
        ("Fills in forms", "error invalid-yaml"),
        ("name: pdf\ndescription: 'It's due'", "error invalid-yaml"),
        ("name: pdf\ndescription: `pdf` forms", "error invalid-yaml"),
        (
            "name: pdf\ndescription: Forms\n  for this: and that",
            "error unquoted-colon",
        ),
        ("name: pdf\ndescripton: Forms.", "error misspelled-key"),
        ("Name: pdf\ndescription: Forms.", "error misspelled-key"),
        (
            "name: pdf\ndescription: Forms.\nallowed_tools: Read",
            "warning misspelled-key",
        ),
        ("name:\ndescription: Forms.", "error missing-name"),
        ("name: 12\ndescription: Forms.", "error invalid-name"),
        ("name: [pdf]\ndescription: Forms.", "error invalid-name"),
        ("name: pdf--x\ndescription: Forms.", "warning invalid-name"),
        ("name: PDF\ndescription: Forms.", "warning invalid-name"),
        ("name: forms\ndescription: Forms.", "warning name-mismatch"),
        ("name: pdf\ndescription: '  '", "error missing-description"),
        (
            "name: pdf\ndescription: [TODO]",
            "error missing-description",
        ),
        (
            "name: pdf\ndescription: #1 form filler",
            "error missing-description",
        ),
        (
            "name: pdf\ndescription: Fills form #1",
            "error truncated-description",
        ),
        (
            "name: pdf\ndescription: Fills forms. # keep it short",
            "note truncated-description",
        ),
    ] {
        assert_eq!(judged(PDF, yaml), [expected], "{yaml}");
    }
}

#[test]
fn one_fault_hides_no_other() {
    let run = scan(&[(PDF, &format!("\u{feff}\n{}", COLON.replace("pdf", "forms")))]);
    let rules: Vec<_> = run
        .findings("new")
        .iter()
        .map(|finding| text(&finding["rule"]).to_owned())
        .collect();
    assert_eq!(
        rules,
        [
            "skill/byte-order-mark",
            "skill/late-frontmatter",
            "skill/name-mismatch",
            "skill/unquoted-colon"
        ]
    );
}

#[test]
fn the_description_limit_counts_characters() {
    let with_length = |length| {
        judged(
            PDF,
            &format!("name: pdf\ndescription: {}", "é".repeat(length)),
        )
    };
    assert_eq!(
        (with_length(1024), with_length(1025)),
        (vec![], vec!["warning long-description".to_owned()])
    );
}

#[test]
fn the_level_follows_the_hosts_that_read_the_directory() {
    let long = format!("name: pdf\ndescription: {}", "x".repeat(1025));
    for (dir, yaml, expected) in [
        (
            ".claude/skills",
            "description: Forms.",
            &["note missing-name"][..],
        ),
        (
            ".gemini/skills/group",
            "description: Forms.",
            &["warning missing-name", "warning not-found"],
        ),
        (
            ".gemini/skills",
            "description: Forms.",
            &["error missing-name"],
        ),
        ("app/.github/skills", &long, &["error long-description"]),
        ("private/dialect", &long, &["warning long-description"]),
        (
            "private/dialect",
            "name: pdf",
            &["warning missing-description"],
        ),
    ] {
        assert_eq!(
            judged(&format!("{dir}/pdf/SKILL.md"), yaml),
            expected,
            "{dir}"
        );
    }
    assert_eq!(
        judged("skills/表单/SKILL.md", "name: 表单\ndescription: Forms."),
        [""; 0]
    );
    assert_eq!(
        judged(
            ".github/skills/表单/SKILL.md",
            "name: 表单\ndescription: Forms."
        ),
        ["error invalid-name"]
    );
}

#[test]
fn the_message_names_the_hosts_that_drop_the_skill() {
    let finding = scan(&[(PDF, COLON)]).only("skill/unquoted-colon");
    assert_eq!(
        finding["message"],
        "`description` has an unquoted `: `, so this is not YAML. `skills-installer` drops the skill."
    );
    assert_eq!(
        (&finding["column"], &finding["end_column"]),
        (&22.into(), &23.into())
    );
    let finding = scan(&[
        (PDF, COLON),
        ("skillwire.toml", "hosts = ['claude-code', 'codex']"),
    ])
    .only("skill/unquoted-colon");
    assert_eq!(
        (text(&finding["level"]), &finding["data"]["hosts"]),
        ("note", &serde_json::json!(["copilot", "skills-installer"]))
    );
}

#[test]
fn sub_documents_root_skills_and_links_have_no_name_findings() {
    let run = scan(&[
        ("SKILL.md", &skill("whole", "")),
        (PDF, &skill("pdf", "")),
        ("skills/pdf/forms/SKILL.md", &skill("pdf", "")),
    ]);
    assert_eq!((run.units().len(), run.new_findings().len()), (3, 0));
    let repo = crate::support::Repo::without_git();
    repo.write(PDF, skill("pdf", ""))
        .link(".agents/skills", "../skills")
        .link("skills/alias", "pdf");
    assert_eq!(
        repo.link("skills/twin/SKILL.md", "../pdf/SKILL.md")
            .check(&[])
            .units(),
        ["scanned skills/pdf/SKILL.md"]
    );
}

#[test]
fn a_page_of_documentation_called_skill_md_is_no_skill() {
    let run = scan(&[
        ("docs/skill.md", "# Writing a skill\n"),
        (PDF, &skill("pdf", "")),
        ("skills/pdf/references/skill.md", ""),
    ]);
    assert_eq!((run.units().len(), run.new_findings().len()), (1, 0));
}
