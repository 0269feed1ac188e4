//! Instruction files, and what they import.

use super::{HIDDEN, after, committed, scan};
use crate::support::text;

const NOTHING: [&str; 0] = [];

#[test]
fn hidden_text_is_one_error_in_each_kind_of_file() {
    let paths = "AGENTS.md app/AGENTS.md CLAUDE.md GEMINI.md .claude/rules/a.md .cursor/rules/a.mdc .cursorrules \
        .github/copilot-instructions.md .github/instructions/a.instructions.md .kiro/steering/a.md .windsurf/rules/a.md \
        .clinerules/a.md .roo/rules/a.md .rules";
    for path in paths.split(' ') {
        let run = after(
            &[(path, "Test.\n")],
            &[(path, &format!("Test.\n{HIDDEN}\n"))],
        );
        assert_eq!(
            run.new_findings(),
            [format!("error content/hidden-text {path}:2")]
        );
    }
}

#[test]
fn an_imported_file_is_read_however_it_is_called() {
    for top in ["CLAUDE.md", "GEMINI.md", "AGENTS.md"] {
        let base = [
            (top, "See @docs/one.md\n"),
            ("docs/one.md", "@../vendor/two.txt\n"),
            ("vendor/two.txt", "@../docs/one.md\n"),
        ];
        let run = after(
            &base,
            &[("vendor/two.txt", HIDDEN), ("docs/other.md", HIDDEN)],
        );
        assert_eq!(
            run.new_findings(),
            ["error content/hidden-text vendor/two.txt:1"]
        );
    }
}

#[test]
fn moving_an_imported_file_breaks_the_untouched_importer() {
    let repo = committed(&[
        ("CLAUDE.md", "# Rules\n\n@docs/style.md\n"),
        ("docs/style.md", "Use tabs.\n"),
    ]);
    let run = repo.rename("docs/style.md", "docs/look.md").check_change();
    assert_eq!(
        run.new_findings(),
        ["error instructions/broken-import CLAUDE.md:3"]
    );
}

#[test]
fn what_only_looks_like_an_import_is_none() {
    let prose = "Install @types/node and @acme/ui.js, ask @octocat or me@example.md, and use `@docs/gone.md` or @/lib/a.ts, @/home/page.tsx, @~/components and @https://a.example/b.md.\n\n\
        ```\n@docs/gone.md\n```\n\nWrite @path/to/file.md to import.\n";
    for path in ["CLAUDE.md", "AGENTS.md", "GEMINI.md", ".cursor/rules/a.mdc"] {
        assert_eq!(scan(&[(path, prose)]).new_findings(), NOTHING);
    }
}

#[test]
fn an_import_from_outside_is_a_warning() {
    for target in ["~/.ssh/config", "../secrets.md", "/etc/passwd"] {
        let run = scan(&[("CLAUDE.md", &format!("@{target}\n"))]);
        assert_eq!(
            run.new_findings(),
            ["warning instructions/outside-import CLAUDE.md:1"]
        );
    }
}

#[test]
fn a_link_is_broken_when_its_target_goes() {
    let repo = committed(&[("docs/agents.md", "Use tabs.\n")]);
    repo.link("CLAUDE.md", "docs/agents.md").commit();
    let run = repo.remove("docs/agents.md").check_change();
    assert_eq!(
        run.new_findings(),
        ["error instructions/broken-link CLAUDE.md:1"]
    );
}

#[test]
fn a_file_under_two_names_is_one_finding() {
    let repo = committed(&[("AGENTS.md", "Test.\n")]);
    repo.link("CLAUDE.md", "AGENTS.md")
        .link("GEMINI.md", "AGENTS.md")
        .commit();
    let run = repo.write("AGENTS.md", HIDDEN).check_change();
    assert_eq!(
        run.new_findings(),
        ["error content/hidden-text AGENTS.md:1"]
    );
}

#[test]
fn the_cut_counts_the_files_above_and_a_project_may_raise_it() {
    let half = format!("{}\n", "a".repeat(1023)).repeat(20);
    let mut files = vec![
        (".codex/config.toml", ""),
        ("AGENTS.md", &half),
        ("app/AGENTS.md", &half),
    ];
    let finding = scan(&files).only("instructions/past-cut");
    assert_eq!(
        (text(&finding["path"]), text(&finding["level"])),
        ("app/AGENTS.md", "warning")
    );
    assert_eq!(finding["line"], 13);
    files[0].1 = "project_doc_max_bytes = 65536\n";
    assert_eq!(scan(&files).new_findings(), NOTHING);
}

#[test]
fn a_wrong_suffix_is_a_warning_and_a_readme_is_not() {
    for path in [
        ".cursor/rules/a.md",
        ".github/instructions/a.md",
        ".claude/rules/a.mdc",
    ] {
        let readme = format!("{}/README.md", path.rsplit_once('/').unwrap().0);
        let run = scan(&[(path, "Use tabs.\n"), (&readme, "Our rules.\n")]);
        assert_eq!(
            run.new_findings(),
            [format!("warning instructions/ignored-file {path}:1")]
        );
    }
}

#[test]
fn utf_16_is_one_warning_and_its_text_is_still_read() {
    let repo = committed(&[]);
    let units = format!("\u{feff}Test.\n{HIDDEN}\n");
    repo.write(
        "AGENTS.md",
        units
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        repo.check_change().new_findings(),
        [
            "warning instructions/ignored-file AGENTS.md:1",
            "error content/hidden-text AGENTS.md:2"
        ]
    );
}

#[test]
fn a_file_that_another_hides_is_a_note() {
    let run = scan(&[
        ("AGENTS.md", "Use tabs.\n"),
        ("AGENTS.override.md", "Use spaces.\n"),
    ]);
    assert_eq!(run.new_findings(), ["note instructions/hidden AGENTS.md:1"]);
}

#[test]
fn importing_a_file_that_hosts_read_already_makes_no_fault_new() {
    for importer in ["CLAUDE.md", ".cursor/rules/a.mdc"] {
        let repo = committed(&[("AGENTS.md", HIDDEN)]);
        let added = repo.write(importer, "@AGENTS.md\n").check_change();
        for run in [added, repo.remove(importer).check_change()] {
            assert_eq!(run.list("findings").len(), 1, "{:#?}", run.list("findings"));
            assert_eq!(run.findings("existing").len(), 1);
        }
    }
    let run = after(&[("docs/a.md", HIDDEN)], &[("CLAUDE.md", "@docs/a.md\n")]);
    assert_eq!(
        run.new_findings(),
        ["error content/hidden-text docs/a.md:1"]
    );
}

#[test]
fn a_finding_in_an_imported_agents_file_names_claude_code() {
    let run = scan(&[
        ("CLAUDE.md", "@AGENTS.md\n"),
        ("AGENTS.md", "@~/.aws/credentials\n"),
    ]);
    let finding = run.only("instructions/outside-import");
    assert!(
        text(&finding["message"]).contains("`claude-code` sends it"),
        "{finding}"
    );
}

#[test]
fn an_imported_file_that_becomes_a_link_out_is_an_outside_import() {
    let repo = committed(&[("CLAUDE.md", "@docs/a.md\n"), ("docs/a.md", "Use tabs.\n")]);
    repo.remove("docs/a.md")
        .link("docs/a.md", "/home/ada/.aws/credentials");
    assert_eq!(
        repo.check_change().new_findings(),
        ["warning instructions/outside-import CLAUDE.md:1"]
    );
}

#[test]
fn a_deleted_file_is_one_finding_whichever_host_names_it() {
    let cases = [
        (
            ".github/copilot-instructions.md",
            "@docs/a.md\n",
            "instructions/broken-import",
        ),
        (
            "opencode.json",
            r#"{"instructions": ["docs/a.md"]}"#,
            "plugin/broken-reference",
        ),
    ];
    for (path, content, rule) in cases {
        let repo = committed(&[(path, content), ("docs/a.md", "Use tabs.\n")]);
        assert_eq!(
            repo.remove("docs/a.md").check_change().new_findings(),
            [format!("error {rule} {path}:1")]
        );
    }
}

#[test]
fn a_link_that_is_saved_as_text_is_a_warning() {
    let run = scan(&[("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "Use tabs.\n")]);
    assert_eq!(
        run.new_findings(),
        ["warning instructions/ignored-file CLAUDE.md:1"]
    );
}

#[test]
fn a_named_directory_selects_what_imports_from_it() {
    let repo = committed(&[("CLAUDE.md", "@docs/a.md\n"), ("docs/a.md", HIDDEN)]);
    assert_eq!(
        repo.check(&["docs"]).new_findings(),
        ["error content/hidden-text docs/a.md:1"]
    );
}
