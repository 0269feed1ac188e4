//! Whatever the checkout holds, the same commits are compared and the clone is left as it was.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::hub::{Job, Outcome, TOKEN};
use super::*;
use crate::support::server::Response;

fn files(dir: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let below = |path: PathBuf| {
        if path.is_dir() {
            files(&path)
        } else {
            [(path.clone(), fs::read(path).unwrap())].into()
        }
    };
    fs::read_dir(dir)
        .unwrap()
        .flat_map(|entry| below(entry.unwrap().path()))
        .collect()
}

/// Runs a job of [`open_behind_main`].
#[track_caller]
fn gives_the_one_finding(job: &Job) -> Outcome {
    let before = files(job.workspace.root());
    let outcome = job
        .run(&["--no-upload-sarif", "--comments", "none"])
        .exits(1);
    assert_eq!(
        outcome.new_findings(),
        ["error skill/broken-reference skills/pdf/SKILL.md:17"]
    );
    assert_eq!(outcome.annotations(), [format!("{PDF}:15")]);
    assert!(
        files(job.workspace.root()) == before,
        "the clone was altered"
    );
    outcome
}

#[test]
fn depth_one_fetches_the_parents_and_only_the_files_that_differ() {
    let hub = project();
    let mut random = fastrand::Rng::with_seed(1);
    hub.repo.write(
        "large.bin",
        std::iter::repeat_with(|| random.u8(..))
            .take(500_000)
            .collect::<Vec<_>>(),
    );
    let hub = open_on(hub, breaks);
    hub.advance_main(|repo| breaks_another(repo.edit(PDF, "Step 5.", "One.\nTwo.\nStep 5.")));
    hub.intercept("GIT", usize::MAX, |state, request| {
        Some(state.answer(request))
            .filter(|response| response.body.len() < 50_000)
            .unwrap_or(Response::new(413, ""))
    });
    gives_the_one_finding(&hub.pull_request());
    gives_the_one_finding(&hub.pull_request().env("PATH", "/nonexistent"));
    assert_ne!(hub.requests().len(), 0);
}

#[test]
fn a_clone_with_history_needs_no_fetch() {
    let hub = open_behind_main();
    let merge = hub.state().merge.clone();
    gives_the_one_finding(&hub.pull_request().checkout(&merge, &[]));
    gives_the_one_finding(&hub.pull_request().checkout(&merge, &["--depth=2"]));
    assert_eq!(hub.requests().len(), 0);
}

#[test]
fn a_checkout_of_the_head_is_still_judged_as_merged() {
    let hub = open_behind_main();
    let head = hub.state().head.clone();
    gives_the_one_finding(&hub.pull_request().checkout(&head, &["--depth=1"]));
}

#[test]
fn a_sparse_or_blobless_checkout_hides_nothing() {
    let hub = open_behind_main();
    let merge = hub.state().merge.clone();
    gives_the_one_finding(&hub.pull_request().checkout(&merge, &["--filter=blob:none"]));
    let job = hub
        .pull_request()
        .checkout(&merge, &["--filter=blob:none", "--depth=1"]);
    job.workspace
        .git(&["sparse-checkout", "set", "--sparse-index", "docs"]);
    gives_the_one_finding(&job);
}

#[test]
fn edits_in_the_workspace_are_not_the_pull_requests() {
    let hub = open_behind_main();
    let job = hub.pull_request();
    job.workspace
        .remove("skills")
        .write("skillwire.toml", "not toml");
    gives_the_one_finding(&job);
}

#[test]
fn a_subdirectory_is_checked_alone_with_paths_from_the_root() {
    let hub = open_behind_main();
    gives_the_one_finding(&hub.pull_request().env("SKILLWIRE_DIRECTORY", "skills/pdf"));
    hub.pull_request()
        .run(&["-C", "skills/old", "--no-upload-sarif"])
        .exits(0);
}

#[test]
fn a_workspace_without_git_is_no_obstacle() {
    let hub = open_behind_main();
    let job = hub.pull_request();
    job.workspace.remove(".git");
    gives_the_one_finding(&job);
    gives_the_one_finding(&job.env("PATH", "/nonexistent"));
}

#[test]
fn a_subdirectory_is_checked_alone_without_git_too() {
    let hub = open_behind_main();
    hub.advance_main(|repo| _ = repo.write("README.md", "Skills.\n"));
    let job = hub.pull_request();
    job.workspace.remove(".git");
    let outcome = job.run(&["-C", "skills/old", "--no-upload-sarif"]).exits(0);
    assert_eq!(
        outcome.sarif["runs"][0]["automationDetails"]["id"],
        "skillwire/skills/old/"
    );
    job.run(&["-C", "skills/pdf", "--no-upload-sarif"]).exits(1);
    // Here the directory is the whole checkout, and only shares its name with one in the repository.
    job.workspace.rename("README.md", "skills/old/README.md");
    job.run(&["-C", "skills/old", "--no-upload-sarif"]).exits(1);
}

#[test]
fn a_directory_that_is_in_no_commit_is_a_gap() {
    let hub = open(breaks);
    let job = hub.pull_request();
    job.workspace.write("build/skills/pdf/SKILL.md", "");
    let outcome = job.run(&["-C", "build", "--no-upload-sarif"]).exits(0);
    assert_eq!(outcome.report["gaps"][0]["kind"], "missing-directory");
}

#[test]
fn a_clone_whose_refs_cannot_be_read_is_no_obstacle() {
    let hub = open_behind_main();
    let merge = hub.state().merge.clone();
    let job = hub.pull_request().checkout(&merge, &["--depth=2"]);
    job.workspace.write(
        ".git/config",
        "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = reftable\n",
    );
    gives_the_one_finding(&job);
    assert_eq!(hub.requests().len(), 0);
}

#[test]
#[ignore = "needs root"]
fn a_clone_that_another_user_owns_is_read() {
    let hub = open_behind_main();
    let job = hub.pull_request();
    assert!(
        job.workspace
            .isolated("chown")
            .args(["-R", "12345", "."])
            .status()
            .unwrap()
            .success()
    );
    gives_the_one_finding(&job);
}

#[test]
fn attributes_and_nul_bytes_hide_nothing() {
    let hub = open(|repo| {
        breaks(
            repo.write(".gitattributes", "* -diff export-ignore\n")
                .edit(PDF, "Step 24.", "Step\0 24."),
        );
    });
    let outcome = hub.pull_request().run(NO_UPLOAD).exits(1);
    assert!(
        outcome
            .annotations()
            .iter()
            .any(|place| place.starts_with(PDF)),
        "{outcome:#?}"
    );
    assert!(hub.state().summary().contains(PDF));
}

#[test]
fn a_base_that_cannot_be_fetched_is_no_pass() {
    let hub = open(breaks);
    hub.pull_request()
        .env("GITHUB_TOKEN", "wrong")
        .run(&[])
        .exits(3)
        .logs("`contents: read`");
    hub.fail("GIT", usize::MAX, Response::new(503, ""));
    let outcome = hub.pull_request().run(&[]).exits(3).logs("fetch-depth");
    assert!(outcome.outputs.is_empty() && hub.state().writes().is_empty());
}

#[test]
fn a_fetch_outlasts_a_short_outage() {
    let hub = open_behind_main();
    hub.fail("GIT", 2, Response::new(502, ""));
    gives_the_one_finding(&hub.pull_request());
}

#[test]
fn git_gets_the_token_in_no_argument_and_no_file() {
    let hub = open_behind_main();
    let job = hub.pull_request();
    let (bin, log) = (
        job.workspace.outside("bin"),
        job.workspace.outside("git.log"),
    );
    let path = std::env::var("PATH").unwrap();
    let spy = format!(
        "#!/bin/sh\nPATH='{path}'\n{{ echo \"$@\"; find . -type f -exec cat {{}} +; }} >>'{}'\nexec git \"$@\"\n",
        log.display()
    );
    job.workspace.write("../bin/git", spy);
    assert!(
        job.workspace
            .isolated("chmod")
            .arg("+x")
            .arg(bin.join("git"))
            .status()
            .unwrap()
            .success()
    );
    let job = job
        .env("PATH", bin.to_str().unwrap())
        .env("GIT_TRACE_CURL", log.to_str().unwrap());
    gives_the_one_finding(&job);
    let seen = String::from_utf8_lossy(&fs::read(log).unwrap()).to_lowercase();
    assert!(
        seen.contains(" fetch ")
            && !seen.contains("authorization")
            && !seen.contains(&TOKEN.to_lowercase())
    );
}

#[test]
fn a_head_with_its_history_is_checked_when_github_cannot_be_asked() {
    let hub = open_behind_main();
    let head = hub.state().head.clone();
    let job = hub
        .pull_request()
        .checkout(&head, &[])
        .env("GITHUB_TOKEN", "");
    job.run(&[]).exits(3).logs("cannot find where");
    job.workspace.git(&["fetch", "-q", "origin", "main"]);
    assert_eq!(
        job.run(&[]).exits(1).new_findings(),
        [format!("error {BROKEN}")]
    );
}

#[test]
fn a_repository_with_sha_256_ids_is_refused_by_name() {
    let hub = open(breaks);
    hub.pull_request()
        .env("GITHUB_SHA", "a".repeat(64))
        .run(&[])
        .exits(3)
        .logs("SHA-256");
}
