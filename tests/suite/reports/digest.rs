//! A long full scan in a terminal.

use super::broken;
use crate::support::{Repo, skill};

/// One error, seven warnings of two rules, forty notes, and a gap for each of four manifests.
fn first_run() -> Repo {
    let repo = Repo::new();
    repo.write("README.md", "").commit();
    repo.write("skills/pdf/SKILL.md", broken("pdf"));
    for number in 0..7 {
        let (name, script) = (format!("job{number}"), format!("scripts/ask{number}.py"));
        let code = if number < 5 {
            "input('Go on? ')\n"
        } else {
            "breakpoint()\n"
        };
        repo.write(
            &format!("skills/{name}/SKILL.md"),
            skill(&name, &format!("Run `python3 {script}`.")),
        )
        .write(&format!("skills/{name}/{script}"), code);
    }
    for app in 0..4 {
        let wanted: String = (0..10)
            .map(|number| format!("lib{app}x{number}>=1\n"))
            .collect();
        repo.write(&format!("app{app}/requirements.txt"), wanted);
    }
    repo
}

fn text(repo: &Repo, args: &[&str]) -> String {
    repo.run(&[&["check"], args].concat()).stdout
}

/// How many entries of each level are in full.
fn in_full(text: &str) -> [usize; 3] {
    ["error[", "warning[", "note["]
        .map(|lead| text.lines().filter(|line| line.starts_with(lead)).count())
}

#[test]
fn a_first_run_has_errors_in_full_and_counts_for_the_rest() {
    insta::assert_snapshot!(text(&first_run(), &[]));
}

#[test]
fn show_unfolds_a_rule_a_family_a_level_the_gaps_or_everything() {
    let repo = first_run();
    let whole = text(&repo, &["--limit", "0"]);
    let [errors, warnings, notes] = in_full(&whole);
    assert!(errors == 1 && warnings > 0 && notes == 40, "{whole}");
    assert_eq!(text(&repo, &["--show", "all"]), whole);
    assert_eq!(
        in_full(&text(&repo, &["--show", "warnings"])),
        [1, warnings, 0]
    );
    assert_eq!(
        in_full(&text(&repo, &["--show", "script/*"])),
        [1, warnings, 0]
    );
    assert_eq!(
        in_full(&text(&repo, &["--show", "deps/wide-range"])),
        [1, 0, 40]
    );
    let gaps = text(&repo, &["--show", "gaps"]);
    assert_eq!(in_full(&gaps), [1, 0, 0]);
    assert_eq!(
        gaps.matches("\n  - ").count(),
        repo.check(&[]).list("gaps").len()
    );
}

#[test]
fn show_lifts_the_default_limit_but_not_another() {
    let repo = Repo::without_git();
    for number in 0..120 {
        let name = format!("other-{number}");
        repo.write(&format!("skills/job-{number}/SKILL.md"), skill(&name, ""));
    }
    assert_eq!(in_full(&text(&repo, &["--show", "warnings"])), [0, 120, 0]);
    let limited = text(&repo, &["--show", "warnings", "--limit", "7"]);
    assert_eq!(in_full(&limited), [0, 7, 0]);
}

#[test]
fn what_fails_the_run_is_never_only_counted() {
    let repo = first_run();
    assert_eq!(
        text(&repo, &["--fail-on", "warning"]),
        text(&repo, &["--show", "warnings"])
    );
    assert_eq!(in_full(&text(&repo, &["--fail-on", "never"])), [1, 0, 0]);
}

#[test]
fn a_short_scan_a_change_and_json_are_whole() {
    let repo = first_run();
    assert_eq!(in_full(&text(&repo, &["skills/job0"])), [0, 1, 0]);
    assert_eq!(
        text(&repo, &["--base", "HEAD"]),
        text(&repo, &["--base", "HEAD", "--show", "all"])
    );
    assert!(in_full(&text(&repo, &["--base", "HEAD"]))[1] > 0);
    assert_eq!(repo.check(&[]).new_findings().len(), 48);
}

#[test]
fn a_misspelt_rule_is_refused_with_the_nearest() {
    let run = first_run().run(&["check", "--show", "deps/wide-rang"]);
    assert!(
        run.code == 2 && run.stderr.contains("Did you mean `deps/wide-range`?"),
        "{run:#?}"
    );
}
