//! Text, Markdown and workflow commands.

use super::{broken, change, diff_as, scan_as};
use crate::support::{Repo, Run, skill};

/// The report of [`change`] with names in place of the rules' sentences, which their own tests cover.
fn layout(format: &str) -> String {
    let repo = change();
    let mut report = diff_as(&repo, format);
    for finding in repo.check(&["--base", "HEAD~1"]).findings("new") {
        for part in ["/message", "/help", "/fix/title"] {
            if let Some(words) = finding.pointer(part).and_then(|words| words.as_str()) {
                report = report.replace(words, &format!("<{}>", &part[1..]));
            }
        }
    }
    report
}

#[test]
fn text_shows_new_findings_worst_first_with_their_source() {
    insta::assert_snapshot!(layout("text"));
}

#[test]
fn markdown_shows_new_findings_and_added_suppressions() {
    insta::assert_snapshot!(layout("markdown"));
}

#[test]
fn workflow_commands_annotate_new_findings_worst_first() {
    insta::assert_snapshot!(layout("github"));
}

#[test]
fn one_fault_in_many_files_reads_as_one_entry() {
    let repo = Repo::new();
    for number in 0..117 {
        let name = format!("s{number}");
        repo.write(
            &format!("skills/{name}/SKILL.md"),
            format!("\u{feff}{}", skill(&name, "Work.")),
        );
    }
    let text = scan_as(&repo, "text");
    assert_eq!(text.matches("[skill/byte-order-mark]").count(), 1, "{text}");
    assert!(
        text.contains("the same in 116 more places") && text.contains("and 111 more"),
        "{text}"
    );
    assert_eq!(
        repo.run(&["check", "--limit", "0"])
            .stdout
            .matches("/SKILL.md:1")
            .count(),
        117
    );
    let markdown = scan_as(&repo, "markdown");
    assert_eq!(
        markdown.matches("skill/byte-order-mark").count(),
        1,
        "{markdown}"
    );
    assert!(
        markdown.contains("in 117 places") && markdown.contains("and 107 more"),
        "{markdown}"
    );
}

#[test]
fn a_limit_keeps_the_worst_and_says_what_it_left_out() {
    let repo = change();
    for format in ["text", "github"] {
        let run = repo.run(&[
            "check", "--base", "HEAD~1", "--limit", "1", "--format", format,
        ]);
        assert!(
            run.stdout.contains("Left out: 1 error and 1 warning"),
            "{}",
            run.stdout
        );
    }
}

#[test]
fn the_column_is_that_of_the_file_when_the_excerpt_is_cut_and_escaped() {
    let repo = Repo::new();
    let line = format!(
        "{}\u{200b} Read [the guide](references/guide.md).",
        "word ".repeat(2_000)
    );
    repo.write("skills/pdf/SKILL.md", skill("pdf", &line));
    let place = format!(
        "--> skills/pdf/SKILL.md:5:{}\n",
        repo.check(&[]).only("skill/broken-reference")["column"]
    );
    for color in ["never", "always"] {
        let text = anstream::adapter::strip_str(&repo.run(&["check", "--color", color]).stdout)
            .to_string();
        assert!(text.contains(&place) && text.len() < 2_000, "{text}");
    }
}

#[test]
fn a_pipe_gets_colour_only_when_it_is_asked_for() {
    let repo = change();
    assert!(!scan_as(&repo, "text").contains('\x1b'));
    assert!(
        repo.run(&["check", "--color", "always"])
            .stdout
            .contains("\x1b[")
    );
}

#[test]
fn no_path_or_content_forges_a_workflow_command_in_any_format() {
    let repo = Repo::new();
    let forged = "::error::forged ##[error]forged \x1b[2J";
    repo.write(
        &format!("a\n{forged}\r{forged}/SKILL.md"),
        broken(&format!("{forged:?}")),
    );
    repo.write(
        "b/SKILL.md",
        skill(
            "b",
            &format!("{forged} [guide](references/guide.md)\r{forged}"),
        ),
    );
    for format in ["text", "json", "jsonl", "sarif", "markdown", "github"] {
        let Run {
            code,
            stdout,
            stderr,
        } = repo.run(&["check", "--verbose", "--format", format]);
        let log = stdout + &stderr;
        assert!(code == 1 && log.contains("forged"), "{log}");
        assert!(
            !log.contains("##[") && !log.contains(['\r', '\x1b']),
            "{log}"
        );
        assert!(
            !log.lines()
                .any(|line| line.trim_start().starts_with("::error::forged")),
            "{log}"
        );
    }
}
