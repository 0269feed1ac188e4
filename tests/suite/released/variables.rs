//! The variables that belong to no flag, each shown by its effect.

use std::collections::BTreeMap;
use std::process::Command;

use serde_json::json;

use super::comments::pull_request;
use super::{Release, assert_kept};
use crate::support::server::{Response, Server};
use crate::support::tls::Authority;
use crate::support::{Repo, Run, skill};

fn names(release: &Release, purpose: &str) -> Vec<String> {
    release
        .toml::<BTreeMap<String, Vec<String>>>("variables.toml")
        .remove(purpose)
        .unwrap()
}

/// Fails unless each variable that is recorded for `purpose` has its effect.
#[track_caller]
fn assert_heeded(purpose: &str, has_effect: impl Fn(&str) -> bool) {
    assert_kept(|release| {
        let idle = names(release, purpose)
            .into_iter()
            .filter(|name| !has_effect(name));
        idle.map(|name| format!("{name} no longer sets {purpose}"))
            .collect()
    });
}

/// A policy endpoint that has no wires.
fn endpoint() -> Server {
    let table = json!({"head": {"vars": ["policy"]}, "results": {"bindings": []}});
    Server::start(move |_| Response::json(200, &table))
}

fn ask(repo: &Repo, endpoint: &Server) -> Command {
    let mut command = repo.skillwire();
    command
        .args(["tripwires", "--online"])
        .env("SKILLWIRE_POLICY_ENDPOINT", endpoint.url());
    command
}

#[test]
fn the_policy_endpoint_is_asked() {
    assert_heeded("policy-endpoint", |name| {
        let (repo, server) = (Repo::new(), endpoint());
        Run::of(
            repo.skillwire()
                .args(["tripwires", "--online"])
                .env(name, server.url()),
        );
        !server.requests().is_empty()
    });
}

#[test]
fn the_policy_token_is_sent() {
    assert_heeded("policy-token", |name| {
        let (repo, server) = (Repo::new(), endpoint());
        Run::of(ask(&repo, &server).env(name, "a-word"));
        server
            .requests()
            .iter()
            .any(|request| request.header("authorization") == Some("Bearer a-word"))
    });
}

#[test]
fn the_cache_moves() {
    assert_heeded("cache", |name| {
        let (repo, server) = (Repo::new(), endpoint());
        Run::of(ask(&repo, &server).env(name, repo.outside("elsewhere")));
        repo.outside("elsewhere").is_dir()
    });
}

#[test]
fn the_proxy_is_used() {
    assert_heeded("proxy", |name| {
        let (repo, server, proxy) = (Repo::new(), endpoint(), endpoint());
        Run::of(ask(&repo, &server).env(name, proxy.url()));
        server.requests().is_empty() && !proxy.requests().is_empty()
    });
}

#[test]
fn the_proxy_is_passed_by() {
    assert_heeded("no-proxy", |name| {
        let (repo, server, proxy) = (Repo::new(), endpoint(), endpoint());
        Run::of(
            ask(&repo, &server)
                .env("http_proxy", proxy.url())
                .env(name, "127.0.0.1"),
        );
        !server.requests().is_empty() && proxy.requests().is_empty()
    });
}

#[test]
fn colour_is_switched_off() {
    assert_heeded("no-colour", |name| {
        let repo = Repo::without_git();
        repo.write("skills/pdf/SKILL.md", skill("other", ""));
        let has_colour = |value| {
            let run = Run::of(
                repo.skillwire()
                    .arg("check")
                    .env("CLICOLOR_FORCE", "1")
                    .env(name, value),
            );
            run.stdout.contains('\u{1b}')
        };
        has_colour("") && !has_colour("1")
    });
}

#[test]
#[ignore = "needs openssl"]
fn private_roots_are_trusted() {
    let authority = Authority::new();
    assert_heeded("roots", |name| {
        let server = Server::start_tls(authority.server_config(), |_| Response::new(404, ""));
        Run::of(ask(&Repo::new(), &server).env(name, authority.root_file()));
        !server.requests().is_empty()
    });
}

#[test]
#[ignore = "needs openssl"]
fn the_source_token_is_sent() {
    let authority = Authority::new();
    assert_heeded("source-token", |name| {
        let server = Server::start_tls(authority.server_config(), |_| Response::new(404, ""));
        let (repo, source) = (Repo::new(), format!("{}/acme/sdk", server.url()));
        let metadata = json!({"source_repo": source, "source_commit": "ab".repeat(20)});
        repo.write("skills/sdk/SKILL.md", skill("sdk", "[SRC:src/api.py:L1]"));
        repo.write("skills/sdk/metadata.json", metadata.to_string());
        repo.write(
            "skillwire.toml",
            format!("[drift]\ntoken-repositories = ['{source}']\n"),
        )
        .commit();
        let mut command = repo.skillwire();
        Run::of(
            command
                .args(["drift", "--online"])
                .env("SSL_CERT_FILE", authority.root_file())
                .env(name, "a-word"),
        );
        server
            .requests()
            .iter()
            .any(|request| request.header("authorization").is_some())
    });
}

#[test]
fn ci_needs_no_other_variable_of_the_runner() {
    for release in Release::all() {
        let (hub, recorded) = (pull_request(&release), names(&release, "runner"));
        let job = hub.pull_request();
        let mut command = job.command();
        let given: Vec<_> = command
            .get_envs()
            .map(|(name, _)| name.to_str().unwrap().to_owned())
            .collect();
        let of_runner = given
            .iter()
            .filter(|name| name.starts_with("GITHUB_") || name.starts_with("RUNNER_"));
        for name in of_runner.filter(|name| !recorded.contains(name)) {
            command.env_remove(name);
        }
        let outcome = job.finish(&mut command).exits(1);
        assert!(
            outcome.outputs["json-file"]
                .starts_with(job.workspace.outside("temp").to_str().unwrap())
        );
        assert!(!outcome.step_summary.is_empty());
        let state = hub.state();
        assert_eq!(
            (
                state.uploads.len(),
                state.reviews.len(),
                state.conversation.len()
            ),
            (1, 1, 1)
        );
    }
}
