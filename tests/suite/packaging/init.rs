//! `skillwire init`, and the workflows in the manual.

use super::{act, project};
use crate::support::{Repo, Run};

const WORKFLOW: &str = ".github/workflows/skillwire.yml";
const ACTION: &str = "acme/skillwire@0123456789abcdef0123456789abcdef01234567";

fn init(repo: &Repo, args: &[&str]) -> Run {
    repo.run(&[&["init", "--action", ACTION], args].concat())
}

#[test]
fn the_workflow_goes_at_the_root_with_its_events_and_least_permissions() {
    let repo = Repo::new();
    repo.write("skills/keep", "");
    assert_eq!(init(&repo, &["-C", "skills"]).code, 0);
    let workflow = repo.read(WORKFLOW);
    for part in [
        "pull_request:",
        "merge_group:",
        "concurrency:",
        "permissions: {}",
        "contents: read",
        ACTION,
    ] {
        assert!(workflow.contains(part), "{part} in {workflow}");
    }
    assert_eq!(workflow.matches(": write").count(), 2);
}

#[test]
fn a_review_starts_a_run_only_where_approvers_are_named() {
    let wire = "[[tripwire]]\nname = 'a'\npaths = ['a']\neffect = 'escalate'\n";
    for (config, line) in [
        (wire.to_owned(), "\n  # pull_request_review:\n"),
        (
            format!("{wire}approvers = ['grace']\n"),
            "\n  pull_request_review:\n",
        ),
        (
            "approvers = ['grace']\n".to_owned(),
            "\n  pull_request_review:\n",
        ),
        (
            "[policies.approvers]\na = ['grace']\n".to_owned(),
            "\n  pull_request_review:\n",
        ),
    ] {
        let workflow = init(Repo::new().write("skillwire.toml", &config), &["--dry-run"]).stdout;
        assert!(workflow.contains(line), "{config} gives {workflow}");
    }
}

#[test]
fn without_code_scanning_the_workflow_asks_for_no_such_permission() {
    let workflow = init(&Repo::new(), &["--no-upload-sarif", "--dry-run"]).stdout;
    assert!(
        workflow.contains("upload-sarif: false") && !workflow.contains("security-events"),
        "{workflow}"
    );
}

#[test]
fn pushes_are_watched_on_the_default_branch_and_not_the_current_one() {
    let repo = Repo::new();
    let watched = |args: &[&str]| {
        let workflow = init(&repo, &[&["--dry-run"], args].concat()).stdout;
        workflow
            .lines()
            .find_map(|line| line.trim().strip_prefix("branches: "))
            .unwrap()
            .to_owned()
    };
    repo.git(&["checkout", "-q", "-b", "master"]);
    assert_eq!(watched(&[]), r#"["master"]"#);
    repo.commit();
    repo.git(&["checkout", "-q", "-b", "add-skillwire"]);
    assert_eq!(watched(&[]), r#"["master"]"#);
    repo.git(&[
        "symbolic-ref",
        "refs/remotes/origin/HEAD",
        "refs/remotes/origin/release/next",
    ]);
    assert_eq!(watched(&[]), r#"["release/next"]"#);
    assert_eq!(watched(&["--branch", "c++"]), r#"["c\\+\\+"]"#);
}

#[test]
fn nothing_is_overwritten_and_a_second_run_is_no_error() {
    let repo = Repo::without_git();
    let status = |args: &[&str]| {
        init(&repo, &[&["--format", "json"], args].concat()).json()["status"].clone()
    };
    assert_eq!(
        [status(&["--dry-run"]), status(&[]), status(&[])],
        ["dry-run", "created", "unchanged"]
    );

    let refused = init(repo.write(WORKFLOW, "mine"), &[]);
    assert!(
        refused.code == 2 && refused.stderr.contains("skillwire.yml exists"),
        "{refused:#?}"
    );
    assert_eq!(repo.read(WORKFLOW), "mine");
    assert_eq!(
        init(
            repo.rename(WORKFLOW, ".github/workflows/skillwire.yaml"),
            &[]
        )
        .code,
        2
    );
}

#[test]
fn an_address_is_never_invented_and_a_bad_one_writes_nothing() {
    let repo = Repo::new();
    for action in [
        "acme/skillwire",
        "skillwire@v1",
        "https://github.example/a/b@v1",
        "a/b@v1\n  run: x",
        "a/b@",
    ] {
        let run = repo.run(&["init", "--action", action]);
        assert!(
            run.code == 2 && run.stderr.contains("OWNER/REPO@REF"),
            "{run:#?}"
        );
    }
    assert!(!repo.root().join(".github").exists());
    let has_address = !env!("CARGO_PKG_REPOSITORY").is_empty();
    assert_eq!(repo.run(&["init"]).code, if has_address { 0 } else { 2 });
}

fn lint(repo: &Repo, tool: &str, args: &[&str]) {
    let run = Run::of(repo.isolated(tool).args(args));
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
}

#[test]
#[ignore = "needs actionlint and zizmor"]
fn the_linters_accept_what_init_writes() {
    for (args, config) in [
        (&[][..], ""),
        (&["--no-upload-sarif"], "approvers = ['grace']\n"),
    ] {
        let repo = Repo::new();
        repo.write("skillwire.toml", config);
        assert_eq!(init(&repo, args).code, 0);
        lint(&repo, "actionlint", &[]);
        lint(
            &repo,
            "zizmor",
            &[
                "--offline",
                "--strict-collection",
                "--persona=pedantic",
                WORKFLOW,
            ],
        );
    }
}

/// With `uses: ./`, actionlint holds each input and output against `action.yml`.
#[test]
#[ignore = "needs actionlint"]
fn each_recipe_of_the_manual_is_a_valid_workflow_or_list_of_steps() {
    let repo = Repo::new();
    act::copy_action(&repo);
    let manual = std::fs::read_to_string(project("docs/action.md")).unwrap();
    let recipes: Vec<_> = manual
        .split("```yaml\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert!(recipes.len() >= 5);
    for (number, recipe) in recipes.into_iter().enumerate() {
        let mut workflow = recipe.replace("OWNER/skillwire@REF", "./");
        if workflow.starts_with("- ") {
            let job = "on: pull_request\njobs:\n  job:\n    runs-on: ubuntu-latest\n    steps:\n";
            workflow = workflow
                .lines()
                .fold(job.to_owned(), |text, line| text + "      " + line + "\n");
        }
        repo.write(&format!(".github/workflows/{number}.yml"), workflow);
    }
    lint(&repo, "actionlint", &[]);
}
