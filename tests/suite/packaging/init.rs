//! `skillwire init`, and the workflows in the manual.

use serde_json::json;

use super::{act, project};
use crate::support::{Repo, Run};

const WORKFLOW: &str = ".github/workflows/skillwire.yml";
const FORKS: &str = ".github/workflows/skillwire-forks.yml";
/// What version 0.1.0 wrote.
const RELEASED: &str = include_str!("init-0.1.0.yml");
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

#[test]
fn the_job_is_not_named_as_code_scannings_check_is_and_init_says_which_to_require() {
    let repo = Repo::new();
    let said = init(&repo, &[]).stdout;
    let workflow = repo.read(WORKFLOW);
    let job = workflow
        .lines()
        .find_map(|line| line.strip_prefix("    name: "))
        .unwrap();
    let tool =
        &repo.run(&["check", "--format", "sarif"]).json()["runs"][0]["tool"]["driver"]["name"];
    assert_ne!(tool, job);
    assert!(
        said.contains(&format!("require the check `{job}`")),
        "{said}"
    );
    assert_eq!(init(&repo, &["--format", "json"]).json()["check"], job);
    let manifest = std::fs::read_to_string(project("action.yml")).unwrap();
    assert!(manifest.starts_with("name: skillwire "));
}

#[test]
fn a_workflow_that_the_release_wrote_is_no_error_and_keeps_its_job() {
    let repo = Repo::new();
    repo.write(WORKFLOW, RELEASED);
    for flags in [&["--format", "json"][..], &["--format", "json", "--forks"]] {
        let setup = init(&repo, flags).json();
        assert_eq!(
            (&setup["status"], &setup["check"]),
            (&json!("unchanged"), &json!(null))
        );
    }
    assert_eq!(repo.read(WORKFLOW), RELEASED);
}

#[test]
fn forks_adds_a_workflow_that_follows_the_first_and_takes_nothing_from_it() {
    let repo = Repo::new();
    let shown = init(&repo, &["--forks", "--dry-run"]).stdout;
    assert!(!repo.root().join(".github").exists());
    let mut command = repo.skillwire();
    command.args(["init", "--action", ACTION, "--format", "json"]);
    let setup = Run::of(command.env("SKILLWIRE_FORKS", "true")).json();
    let (first, second) = (repo.read(WORKFLOW), repo.read(FORKS));
    assert_eq!(
        setup["forks"],
        json!({"status": "created", "path": FORKS, "content": second})
    );
    assert_eq!(
        shown,
        format!("# {WORKFLOW}\n{first}---\n# {FORKS}\n{second}")
    );
    assert_eq!(first, init(&repo, &["--dry-run"]).stdout);
    assert!(
        first.starts_with("name: skillwire\n") && second.contains("workflows: [\"skillwire\"]")
    );
    for absent in [
        "download-artifact",
        " ref:",
        "secrets.",
        "pull_request_target",
    ] {
        assert!(!second.contains(absent), "{absent}");
    }
    let again = init(&repo, &["--forks", "--format", "json"]).json();
    assert_eq!(
        [&again["status"], &again["forks"]["status"]],
        ["unchanged"; 2]
    );
    let without = init(&repo, &["--forks", "--no-upload-sarif", "--dry-run"]).stdout;
    assert!(without.contains("upload-sarif: false") && !without.contains("security-events"));
}

#[test]
fn forks_follows_a_workflow_of_the_users_own_by_its_name() {
    let yaml = ".github/workflows/skillwire.yaml";
    for (path, text, followed) in [
        (
            WORKFLOW,
            "\u{feff}name: '[CI] c++'\r\non: [push, pull_request]\r\n",
            r#""\\[CI\\] c\\+\\+""#,
        ),
        (yaml, "on:\n  pull_request:\n", &format!("{yaml:?}")),
    ] {
        let repo = Repo::new();
        let run = init(repo.write(path, text), &["--forks"]);
        assert!(
            run.stdout.contains("Give its skillwire step the inputs"),
            "{run:#?}"
        );
        assert!(
            repo.read(FORKS)
                .contains(&format!("workflows: [{followed}]"))
        );
        assert_eq!(repo.read(path), text);
    }
}

#[test]
fn forks_follows_the_step_that_is_there_and_uploads_only_if_that_does() {
    let own = ".github/workflows/ci.yml";
    let text = "name: CI\non: pull_request\njobs: {a: {steps: [{uses: a/skillwire@v1, with: {upload-sarif: false}}]}}\n";
    let repo = Repo::new();
    assert_eq!(init(repo.write(own, text), &["--forks"]).code, 0);
    let forks = repo.read(FORKS);
    assert!(forks.contains(r#"workflows: ["CI"]"#) && !repo.root().join(WORKFLOW).exists());
    assert!(forks.contains("upload-sarif: false") && !forks.contains("security-events"));

    let second = init(&repo, &[]).stdout;
    assert!(
        second.contains("ci.yml reviews pull requests with skillwire too"),
        "{second}"
    );
}

#[test]
fn forks_writes_nothing_where_it_could_not_work_or_would_overwrite() {
    for (path, text, cause, unwritten) in [
        (
            WORKFLOW,
            "on: pull_request_target\n",
            "does not run on `pull_request`",
            FORKS,
        ),
        (WORKFLOW, "on: [", "is not valid YAML", FORKS),
        (FORKS, "mine", "skillwire-forks.yml exists", WORKFLOW),
    ] {
        let repo = Repo::new();
        let run = init(repo.write(path, text), &["--forks"]);
        assert!(run.code == 2 && run.stderr.contains(cause), "{run:#?}");
        assert!(repo.read(path) == text && !repo.root().join(unwritten).exists());
    }
}

#[test]
fn the_recipe_for_githubs_uploader_names_the_permission_that_it_needs() {
    let manual = std::fs::read_to_string(project("docs/action.md")).unwrap();
    let mut blocks = manual.split("```");
    let recipe = blocks
        .find(|block| block.contains("codeql-action/upload-sarif@"))
        .unwrap();
    assert!(recipe.contains("actions: read"));
}

fn lint(repo: &Repo, tool: &str, args: &[&str]) {
    let run = Run::of(repo.isolated(tool).args(args));
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
}

#[test]
#[ignore = "needs actionlint and zizmor"]
fn the_linters_accept_what_init_writes() {
    for (args, config) in [
        (&["--forks"][..], ""),
        (&["--forks", "--no-upload-sarif"], "approvers = ['grace']\n"),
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
                FORKS,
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
