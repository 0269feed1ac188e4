use super::{PDF, scan};
use crate::support::{Repo, skill, text};

#[test]
fn a_skill_is_clean_however_an_editor_saves_it() {
    let plain = skill("pdf", "See [the notes](notes.md).");
    let padded = plain
        .replace("pdf\n", "pdf \t\n")
        .replace(".\n---\n", ". \n--- \n");
    for saved in [
        plain.replace('\n', "\r\n"),
        plain.trim_end().to_owned(),
        plain.replace(": ", ":\t"),
        padded,
    ] {
        let run = scan(&[
            ("my skills/é/pdf/SKILL.md", &saved),
            ("my skills/é/pdf/notes.md", "\u{feff}[Back](SKILL.md)\r\n"),
        ]);
        assert_eq!(
            (run.units().len(), run.new_findings()),
            (1, vec![]),
            "{saved:?}"
        );
    }
    assert_eq!(
        scan(&[("skills/cafe\u{301}/SKILL.md", &skill("caf\u{e9}", ""))]).new_findings(),
        [""; 0]
    );
}

#[test]
fn another_encoding_is_one_finding_and_the_rest_is_still_checked() {
    let text = skill("pdf", "Résumés: [a](a.md)");
    let latin1: Vec<u8> = text.chars().map(|c| c as u8).collect();
    let utf16: Vec<u8> = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    for bytes in [latin1, utf16] {
        let run = Repo::without_git().write(PDF, bytes).check(&[]);
        assert_eq!(
            (
                run.findings("new").len(),
                &run.only("skill/broken-reference")["column"]
            ),
            (2, &14.into())
        );
        run.only("skill/not-utf8");
    }
}

#[test]
fn a_link_that_loops_dangles_or_leaves_is_an_error_and_is_not_followed() {
    let repo = Repo::without_git();
    std::fs::write(repo.outside("secret.md"), "private").unwrap();
    repo.link("skills/a/SKILL.md", "../../../secret.md")
        .link("skills/b/SKILL.md", "SKILL.md")
        .link(".claude/skills/c", "../../gone");
    let run = repo.write(PDF, skill("pdf", "")).check(&[]);
    let messages: Vec<_> = run
        .findings("new")
        .iter()
        .map(|finding| text(&finding["message"]).to_owned())
        .collect();
    assert_eq!(
        messages,
        [
            "`.claude/skills/c` is a link to `gone`, which does not exist, so a host finds nothing there.",
            "`SKILL.md` was not checked: it leads out of the repository.",
            "`SKILL.md` was not checked: its symbolic links form a loop.",
        ]
    );
    assert!(!run.stdout.contains("private") && run.code == 1);
}

#[test]
fn an_oversized_file_is_new_whenever_it_changes_and_an_asset_is_never_read() {
    let repo = Repo::new();
    let big = "x".repeat(8 * 1024 * 1024 + 1);
    repo.write(PDF, skill("pdf", ""))
        .write("skills/pdf/big.md", &big)
        .write("skills/pdf/big.png", &big)
        .commit();
    assert_eq!(
        repo.edit(PDF, "job", "work")
            .check_change()
            .findings("existing")
            .len(),
        1
    );
    let run = repo.write("skills/pdf/big.md", big + "y").check_change();
    assert!(text(&run.only("input/past-limit")["message"]).contains("8 MiB"));
}

#[test]
fn a_directory_that_cannot_be_listed_is_a_gap_and_the_rest_is_checked() {
    let repo = Repo::without_git();
    // Permissions do not stop root, but a path that is too long for the system stops everyone.
    let nest = format!(
        "for i in $(seq 25); do mkdir {0} && cd -P {0} || break; done",
        "d".repeat(200)
    );
    repo.isolated("bash").args(["-c", &nest]).output().unwrap();
    let run = repo.write(PDF, skill("pdf", "")).check(&["--fail-on-gap"]);
    assert_eq!(
        (run.code, run.units().len(), &run.list("gaps")[0]["kind"]),
        (3, 1, &"unreadable-directory".into())
    );
}

#[test]
fn deleting_a_skill_that_a_hosts_link_leads_to_is_an_error_on_the_link() {
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", ""))
        .link(".claude/skills/pdf", "../../skills/pdf")
        .commit();
    assert_eq!(
        repo.remove("skills").check_change().new_findings(),
        ["error input/unreadable .claude/skills/pdf:1"]
    );
}

#[test]
fn a_tab_after_a_closing_fence_hides_nothing_below_it() {
    let body = "```sh\nls\n```\t\n\nSee [it](gone.md).\n";
    assert_eq!(
        scan(&[(PDF, &skill("pdf", body))]).only("skill/broken-reference")["path"],
        PDF
    );
}

#[test]
fn bottomless_nesting_is_refused_by_name_in_each_format() {
    let deep = |opening: &str| opening.repeat(5000);
    let pom = format!("<project>{}{}</project>", deep("<a>"), deep("</a>"));
    let attributes: String = (0..5000).map(|number| format!(" a{number}=''")).collect();
    for (path, content) in [
        (".claude/settings.json", deep("[")),
        (PDF, format!("---\nname: {}\n---\n", deep("["))),
        ("Cargo.toml", format!("a = {}", deep("["))),
        ("pom.xml", pom),
        ("pom.xml", format!("<project{attributes}/>")),
    ] {
        assert!(
            text(&scan(&[(path, &content)]).only("input/past-limit")["message"])
                .contains("limit of")
        );
    }
    let policy = [
        ("skillwire.toml", "[policies]\nfiles = ['w.ttl']"),
        ("w.ttl", &*"[ <a> ".repeat(100_000)),
    ];
    assert!(scan(&policy).stdout.contains("limit of 2000 brackets"));
}

#[test]
fn brackets_and_quotes_in_text_are_no_nesting() {
    let script = r#"print("\033[1m\033[31mx\033[0m")"#.to_owned() + "\n";
    let script = script.repeat(700) + "input('Name?')\n";
    let pom = format!(
        "<project><description>{}</description></project>",
        "a=\"b\" ".repeat(2000)
    );
    let run = scan(&[
        (PDF, &skill("pdf", "")),
        ("skills/pdf/scripts/a.py", &script),
        ("pom.xml", &pom),
    ]);
    assert_eq!(run.only("script/interactive-prompt")["line"], 701);
    assert!(!run.stdout.contains("input/"), "{}", run.stdout);
}
