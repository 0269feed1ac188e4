//! skillwire, held to the principles that it scores others by.

use std::process::Stdio;

use serde_json::{Value, json};

use super::score;
use crate::support::{Repo, Run, skill};

/// The names under "Commands:" in the help of `path`.
fn subcommands(repo: &Repo, path: &[&str]) -> Vec<String> {
    let help = repo.run(&[path, &["-h"]].concat()).stdout;
    let list = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = list
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    names
        .filter(|name| *name != "help")
        .map(str::to_owned)
        .collect()
}

#[test]
fn skillwire_scores_100_under_its_own_name_and_under_another() {
    let repo = Repo::without_git();
    let own = score(&repo, &["--binary", env!("CARGO_BIN_EXE_skillwire")]).json();
    assert_eq!(
        (&own["badge"]["score_pct"], &own["tool"]["version"]),
        (&json!(100), &Value::Null),
        "{own:#}"
    );
    assert_eq!(own["summary"]["pass"], 9);

    Run::of(
        repo.isolated("cp")
            .args([env!("CARGO_BIN_EXE_skillwire"), "other"]),
    );
    let copy = score(&repo, &["--binary", "other"]).json();
    assert_eq!(copy["results"], own["results"]);
    assert_eq!(
        copy["tool"]["version"],
        concat!("skillwire ", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn run_bare_it_prints_help() {
    let run = Repo::without_git().run(&[]);
    assert!(
        run.code == 0
            && run.stdout.contains("Usage: skillwire")
            && run.stdout.contains("Exit codes:")
    );
}

#[test]
fn every_help_page_has_examples_and_the_global_flags() {
    let repo = Repo::without_git();
    let mut pages: Vec<Vec<String>> = vec![Vec::new()];
    let mut seen = 0;
    while let Some(page) = pages.pop() {
        let path: Vec<_> = page.iter().map(String::as_str).collect();
        let help = repo.run(&[&path[..], &["--help"]].concat()).stdout;
        let examples = help
            .split_once("\nExamples:\n")
            .unwrap_or_else(|| panic!("{path:?} has no examples"))
            .1;
        assert!(
            examples.contains(&format!("skillwire {}", path.join(" "))),
            "{path:?}"
        );
        for flag in ["--format", "--quiet", "--verbose", "--color", "--timeout"] {
            assert!(help.contains(flag), "{path:?} lacks {flag}");
        }
        pages.extend(
            subcommands(&repo, &path)
                .into_iter()
                .map(|name| [&page[..], &[name]].concat()),
        );
        seen += 1;
    }
    assert!(seen > 7);
}

#[test]
fn the_version_follows_the_format() {
    let repo = Repo::without_git();
    let tool = json!({"name": "skillwire", "version": env!("CARGO_PKG_VERSION")});
    assert_eq!(
        repo.run(&["--version", "--format", "json"]).json()["tool"],
        tool
    );
}

#[test]
fn in_json_mode_every_kind_of_error_is_json_on_stderr() {
    let repo = Repo::without_git();
    repo.write("skillwire.toml", "exclud = []")
        .write("Cargo.toml", "[");
    for (args, kind, code) in [
        (&["--no-such-flag"][..], "usage", 2),
        (&["skill"], "usage", 2),
        (&["check"], "config", 2),
        (&["score"], "analysis", 3),
    ] {
        let run = Run::of(repo.skillwire().args(args).env("SKILLWIRE_FORMAT", "json"));
        let error: Value = serde_json::from_str(&run.stderr).unwrap_or_else(|_| panic!("{run:#?}"));
        assert_eq!(
            (run.code, &error["error"], &error["kind"], &*run.stdout),
            (code, &json!(true), &json!(kind), "")
        );
        assert!(error["message"].is_string());
    }
}

#[test]
fn colour_appears_only_when_it_is_asked_for() {
    let repo = Repo::without_git();
    repo.write("skills/a/SKILL.md", skill("b", "Text."));
    for command in ["check", "score", "--help"] {
        let is_coloured = |args: &[&str], variables: &[(&str, &str)]| {
            Run::of(
                repo.skillwire()
                    .args(args)
                    .arg(command)
                    .envs(variables.iter().copied()),
            )
            .stdout
            .contains('\x1b')
        };
        assert!(!is_coloured(&[], &[]), "{command}");
        assert!(is_coloured(&["--color", "always"], &[]), "{command}");
        assert!(is_coloured(&[], &[("CLICOLOR_FORCE", "1")]), "{command}");
        assert!(
            !is_coloured(&[], &[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]),
            "{command}"
        );
        assert!(
            !is_coloured(&["--color=never"], &[("CLICOLOR_FORCE", "1")]),
            "{command}"
        );
    }
}

#[test]
fn a_closed_pipe_is_no_error_and_keeps_the_verdict() {
    let repo = Repo::without_git();
    repo.write("skills/a/SKILL.md", "No frontmatter.");
    for (args, code) in [
        (&["check"][..], 1),
        (&["rules"], 0),
        (&["completions", "bash"], 0),
        (&["score"], 0),
        (&[], 0),
    ] {
        let writer = std::io::pipe().unwrap().1;
        let run = Run::of(repo.skillwire().args(args).stdout(Stdio::from(writer)));
        assert_eq!((run.code, &*run.stderr), (code, ""), "{args:?}");
    }
}

#[test]
fn quiet_and_verbose_change_only_stderr() {
    let repo = super::tool("");
    let run = |flag| score(&repo, &["--binary", "tool", flag]);
    let (verbose, quiet) = (run("--verbose"), run("--quiet"));
    assert!(
        verbose
            .stderr
            .contains("with `--version`, the program exits with 0")
            && quiet.stderr.is_empty()
    );
    assert_eq!(verbose.list("results"), quiet.list("results"));
}

#[test]
fn long_text_is_cut_and_says_how_to_see_the_rest() {
    let repo = Repo::without_git();
    for number in 0..120 {
        repo.write(
            &format!("skills/s{number}/SKILL.md"),
            skill(
                &format!("s{number}"),
                &format!("Read [a](gone{number}.md)."),
            ),
        );
    }
    let (cut, whole) = (
        repo.run(&["check"]).stdout,
        repo.run(&["check", "--limit", "0"]).stdout,
    );
    assert!(
        cut.contains("Left out: 20 errors") && cut.contains("--limit") && cut.len() < whole.len(),
        "{cut}"
    );
}
