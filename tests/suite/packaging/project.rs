//! A small project that has the Action's files, and a server for its releases.
//!
//! Its program is a few lines that record how they were run, so a build from source takes a second.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::act::{self, Hosted, Job};
use super::project;
use crate::support::server::{Response, Server};
use crate::support::{Repo, Run, platform};

/// Where the project is hosted. None of its files says so before a release.
pub(super) const HOME: &str = "acme/reviewer";

const MAIN: &str = r#"fn main() {
    std::fs::write(std::env::var("GITHUB_OUTPUT").unwrap(), "verdict=built\n").unwrap();
}"#;

pub(super) fn target() -> String {
    format!("{}-unknown-linux-musl", std::env::consts::ARCH)
}

pub(super) fn archive() -> String {
    format!("skillwire-1.2.3-{}.tar.gz", target())
}

/// A copy of the Action at version 1.2.3, and the server that holds its releases.
pub(super) struct Project {
    pub(super) repo: Repo,
    pub(super) server: Server,
}

impl Project {
    pub(super) fn new() -> Self {
        let repo = Repo::new();
        let dist = repo.root().join("target/dist");
        // GitHub answers for a release's file with a redirect to its storage.
        let server = Server::start(move |request| {
            if let Some(name) = request
                .path
                .strip_prefix(&format!("/{HOME}/releases/download/v1.2.3/"))
            {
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
        let profile = "[profile.quick]\ninherits = \"dev\"\n";
        repo.write(
            "Cargo.toml",
            format!("[package]\n{package}edition = \"2024\"\n\n[workspace]\n\n{profile}"),
        )
        .write(
            "Cargo.lock",
            format!("version = 4\n\n[[package]]\n{package}"),
        )
        .write("src/main.rs", MAIN)
        .write("skills/own/SKILL.md", "")
        .write("action/checksums.txt", "")
        .write(".gitignore", "/target\n");
        for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
            fs::copy(project(licence), repo.root().join(licence)).unwrap();
        }
        repo.commit();
        Self { repo, server }
    }

    pub(super) fn released() -> Self {
        let project = Self::new();
        project.pack("downloaded");
        assert_eq!(project.release(&["record"]).code, 0);
        project
    }

    /// Publishes a program that gives `verdict` as its output.
    pub(super) fn pack(&self, verdict: &str) {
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

    pub(super) fn release(&self, args: &[&str]) -> Run {
        let mut bash = self.repo.isolated("bash");
        bash.env("GITHUB_SERVER_URL", self.server.url())
            .env("GITHUB_REPOSITORY", HOME);
        Run::of(bash.arg("action/release.sh").args(args))
    }

    pub(super) fn job(&self, inputs: Value) -> Job {
        act::run(
            &self.repo,
            inputs,
            &json!({}),
            &[("GITHUB_REPOSITORY", "o/r")],
        )
    }

    /// A job of someone else's repository, which takes the Action from the repository `name`.
    pub(super) fn job_elsewhere(&self, name: &str, inputs: Value, others: &[Hosted]) -> Job {
        let user = Repo::new();
        user.commit();
        let uses = format!("{name}@v1.2.3");
        let mut hosted = vec![Hosted {
            name: &uses,
            directory: self.repo.root(),
        }];
        hosted.extend(others);
        let server = self.server.url();
        let variables = [
            ("GITHUB_REPOSITORY", "user/product"),
            ("GITHUB_SERVER_URL", &*server),
        ];
        act::run_step(
            &user,
            json!({"uses": uses, "with": inputs}),
            &json!({}),
            &variables,
            &hosted,
        )
    }
}

pub(super) fn script(path: &Path, body: &str) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, format!("#!/bin/sh\n{body}\n")).unwrap();
    platform::set_mode(path, 0o755);
}
