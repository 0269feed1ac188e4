//! How the Action gets its binary, from archives that the release script makes.
//!
//! The program here is a few lines that record how they were run, so a build from source takes a second.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use serde_json::{Value, json};

use super::act::{self, Job};
use super::project;
use crate::support::server::{Response, Server};
use crate::support::{Repo, Run};

const MAIN: &str = r#"fn main() {
    std::fs::write(std::env::var("GITHUB_OUTPUT").unwrap(), "verdict=built\n").unwrap();
}"#;

fn target() -> String {
    format!("{}-unknown-linux-musl", std::env::consts::ARCH)
}

fn archive() -> String {
    format!("skillwire-1.2.3-{}.tar.gz", target())
}

/// A copy of the Action at version 1.2.3, and the server that holds its releases.
struct Project {
    repo: Repo,
    server: Server,
}

impl Project {
    fn new() -> Self {
        let repo = Repo::new();
        let dist = repo.root().join("target/dist");
        // GitHub answers for a release's file with a redirect to its storage.
        let server = Server::start(move |request| {
            if let Some(name) = request.path.strip_prefix("/o/r/releases/download/v1.2.3/") {
                return Response::new(302, "").header("location", format!("/storage/{name}"));
            }
            let file = request
                .path
                .strip_prefix("/storage/")
                .and_then(|name| fs::read(dist.join(name)).ok());
            file.map_or(Response::new(404, "Not Found"), |bytes| {
                Response::new(200, bytes)
            })
        });
        act::copy_action(&repo);
        let package = "name = \"skillwire\"\nversion = \"1.2.3\"\n";
        let address = format!("repository = \"{}/o/r\"\n", server.url());
        repo.write(
            "Cargo.toml",
            format!("[package]\n{package}edition = \"2024\"\n{address}\n[workspace]\n"),
        )
        .write(
            "Cargo.lock",
            format!("version = 4\n\n[[package]]\n{package}"),
        )
        .write("src/main.rs", MAIN)
        .write("action/checksums.txt", "")
        .write(".gitignore", "/target\n");
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            fs::copy(project(licence), repo.root().join(licence)).unwrap();
        }
        repo.commit();
        Self { repo, server }
    }

    fn released() -> Self {
        let project = Self::new();
        project.pack("downloaded");
        assert_eq!(project.release(&["record"]).code, 0);
        project
    }

    /// Publishes a program that gives `verdict` as its output.
    fn pack(&self, verdict: &str) {
        let program = self
            .repo
            .root()
            .join(format!("target/{}/release/skillwire", target()));
        script(
            &program,
            &format!(r#"[ "$1" = --version ] || echo verdict={verdict} >>"$GITHUB_OUTPUT""#),
        );
        let run = self.release(&["pack", &target()]);
        assert_eq!(run.code, 0, "{run:#?}");
    }

    fn release(&self, args: &[&str]) -> Run {
        let mut bash = self.repo.isolated("bash");
        bash.env("GITHUB_SERVER_URL", self.server.url())
            .env("GITHUB_REPOSITORY", "o/r");
        Run::of(bash.arg("action/release.sh").args(args))
    }

    fn job(&self, inputs: Value) -> Job {
        act::run(
            &self.repo,
            inputs,
            &json!({}),
            &[("GITHUB_REPOSITORY", "o/r")],
        )
    }
}

fn script(path: &Path, body: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\n{body}\n")).unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

#[test]
#[ignore = "needs act and curl"]
fn a_released_version_is_downloaded_without_a_token_and_run() {
    let project = Project::released();
    let job = project.job(json!({}));
    assert!(job.succeeded, "{}", job.log);
    assert_eq!(job.outputs["verdict"], "downloaded");
    let requests = project.server.requests();
    assert_eq!(
        requests[0].path,
        format!("/o/r/releases/download/v1.2.3/{}", archive())
    );
    assert!(
        requests
            .iter()
            .all(|request| request.header("authorization").is_none())
    );
}

#[test]
#[ignore = "needs act and curl"]
fn a_wrong_checksum_fails_the_job_and_nothing_is_run_or_built() {
    let project = Project::released();
    project.pack("replaced");
    let job = project.job(json!({}));
    assert!(!job.succeeded);
    assert!(
        job.log.contains("but this version of the Action expects"),
        "{}",
        job.log
    );
    assert!(!job.log.contains("Compiling"), "{}", job.log);
    assert_eq!(job.outputs["verdict"].as_str().unwrap_or_default(), "");
}

#[test]
#[ignore = "needs act and curl"]
fn a_release_that_is_missing_from_the_server_is_built_from_source() {
    let project = Project::released();
    project.repo.remove("target/dist");
    let job = project.job(json!({}));
    assert!(job.succeeded, "{}", job.log);
    assert!(
        job.log
            .contains("could not be downloaded, so the Action builds"),
        "{}",
        job.log
    );
    assert_eq!(job.outputs["verdict"], "built");
}

#[test]
#[ignore = "needs act"]
fn a_version_with_no_committed_checksum_is_built_and_never_downloaded() {
    let project = Project::new();
    project.pack("downloaded");
    let job = project.job(json!({}));
    assert!(
        job.log.contains("Version 1.2.3 has no release for"),
        "{}",
        job.log
    );
    assert_eq!(job.outputs["verdict"], "built");
    assert!(project.server.requests().is_empty());
}

#[test]
#[ignore = "needs act"]
fn each_input_reaches_a_given_binary_as_text_in_the_variable_of_its_flag() {
    let project = Project::new();
    let seen = project.repo.outside("seen");
    let record = format!(
        r#"{{ echo "$* in ${{PWD##*/}}"; env; }} >'{}'"#,
        seen.display()
    );
    script(&project.repo.root().join("tools/my program"), &record);
    project.repo.write("packages/a/file", "").commit();
    let job = project.job(json!({
        "binary": "tools/my program", "working-directory": "packages/a", "token": "t1", "source-token": "t2",
        "config": "a b.toml", "config-from": "head", "scope": "all", "fail-on": "note", "fail-on-gap": true,
        "upload-sarif": false, "category": "$(echo a); \"b\"", "comments": "none", "annotations": "all",
        "sources": "o/a=x\no/b=y", "allow-workspace-drift": true, "advisory-db": "osv", "offline": true,
    }));
    assert!(job.succeeded, "{}", job.log);
    let seen = fs::read_to_string(seen).unwrap();
    assert!(seen.starts_with("ci in a\n"), "{seen}");
    assert!(seen.contains("\nGITHUB_TOKEN=t1\n"));
    for variable in [
        "SOURCE_TOKEN=t2",
        "CONFIG=a b.toml",
        "CONFIG_FROM=head",
        "SCOPE=all",
        "FAIL_ON=note",
        "FAIL_ON_GAP=true",
        "NO_UPLOAD_SARIF=true",
        "CATEGORY=$(echo a); \"b\"",
        "COMMENTS=none",
        "ANNOTATIONS=all",
        "SOURCE=o/a=x\no/b=y",
        "ALLOW_WORKSPACE_DRIFT=true",
        "ADVISORY_DB=osv",
        "OFFLINE=true",
    ] {
        assert!(
            seen.contains(&format!("\nSKILLWIRE_{variable}\n")),
            "{variable}"
        );
    }
}

#[test]
#[ignore = "needs act"]
fn a_bad_input_fails_the_job_with_its_remedy() {
    let project = Project::new();
    for (inputs, message) in [
        (
            json!({"binary": "no/such/file"}),
            "Correct it, or remove it.",
        ),
        (
            json!({"binary": "src/main.rs"}),
            "Run chmod +x on it first.",
        ),
        (
            json!({"binary": "true", "upload-sarif": "off"}),
            "neither true nor false",
        ),
    ] {
        let job = project.job(inputs);
        assert!(!job.succeeded && job.log.contains(message), "{}", job.log);
    }
}

#[test]
#[ignore = "needs bash, tar and sha256sum"]
fn a_release_tags_its_checksums_and_refuses_an_old_version_or_a_wrong_address() {
    let project = Project::new();
    assert_eq!(project.release(&["plan"]).code, 0);
    project.pack("downloaded");
    project.release(&["record"]);
    assert!(
        project
            .repo
            .git(&["show", "v1.2.3:action/checksums.txt"])
            .ends_with(&archive())
    );
    let again = project.release(&["plan"]);
    assert!(
        again.code == 1 && again.stdout.contains("v1.2.3 is already released"),
        "{again:#?}"
    );

    project.repo.edit("Cargo.toml", "/o/r", "/other/r");
    let elsewhere = project.release(&["plan"]);
    assert!(
        elsewhere.code == 1 && elsewhere.stdout.contains("Set repository ="),
        "{elsewhere:#?}"
    );
}
