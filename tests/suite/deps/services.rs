//! Look-ups, against a stand-in for OSV and deps.dev that pages and refuses as they do.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{gaps, npm_lock, record, section, serious, tree};
use crate::support::server::{Request, Response, Server};
use crate::support::{Repo, Run, text};

/// `flawed` has two advisories, the second on a third page. Every licence is MIT but those of `copyleft` and `mystery`.
fn answer(request: &Request) -> Response {
    match &*request.path {
        "/v1/querybatch" => {
            let queries = request.json()["queries"].as_array().unwrap().clone();
            if queries.len() > 1000
                || queries
                    .iter()
                    .any(|query| query["version"].as_str().is_none_or(str::is_empty))
            {
                return Response::json(400, &json!({"code": 3}));
            }
            let hit = |id| json!([{"id": id, "modified": "2026-01-01T00:00:00Z"}]);
            let result = |query: &Value| match (
                text(&query["package"]["name"]),
                query["page_token"].as_str(),
            ) {
                ("flawed", None) => json!({"vulns": hit("GHSA-1"), "next_page_token": "two"}),
                ("flawed", Some("two")) => json!({"next_page_token": "three"}),
                ("flawed", Some("three")) => json!({"vulns": hit("GO-2")}),
                _ => json!({}),
            };
            Response::json(
                200,
                &json!({"results": queries.iter().map(result).collect::<Vec<_>>()}),
            )
        }
        "/v1/vulns/GO-2" => {
            let mut unrated = record("GO-2", "npm", "flawed", "3.0.0", "");
            unrated["aliases"] = json!(["GHSA-2"]);
            Response::json(200, &unrated)
        }
        path if path.starts_with("/v1/vulns/") => {
            Response::json(200, &record(&path[10..], "npm", "flawed", "2.0.0", "HIGH"))
        }
        "/v3alpha/versionbatch" => {
            let body = request.json();
            let questions = body["requests"].as_array().unwrap();
            let start = body["pageToken"]
                .as_str()
                .map_or(0, |token| token.parse().unwrap());
            let size = questions.len().div_ceil(2);
            let response = |question: &Value| match text(&question["versionKey"]["name"]) {
                "mystery" => json!({"request": question}),
                "copyleft" => {
                    json!({"request": question, "version": {"licenses": ["MIT", "GPL-3.0"], "isDeprecated": true}})
                }
                _ => json!({"request": question, "version": {"licenses": ["MIT"]}}),
            };
            let responses: Vec<_> = questions
                .iter()
                .skip(start)
                .take(size)
                .map(response)
                .collect();
            let next = if start + size < questions.len() {
                (start + size).to_string()
            } else {
                String::new()
            };
            Response::json(200, &json!({"responses": responses, "nextPageToken": next}))
        }
        _ => Response::new(404, ""),
    }
}

fn online(repo: &Repo, server: &Server, args: &[&str]) -> Run {
    let url = server.url();
    repo.run(
        &[
            args,
            &[
                "--format",
                "json",
                "--online",
                "--osv-url",
                &url,
                "--deps-dev-url",
                &url,
            ],
        ]
        .concat(),
    )
}

fn locking(labels: &[&str]) -> Repo {
    tree(&[(
        "package-lock.json",
        &npm_lock(
            &labels
                .iter()
                .map(|&label| (label, json!({})))
                .collect::<Vec<_>>(),
        ),
    )])
}

/// The releases that a service was asked about, as `name@version`.
fn asked(server: &Server, path: &str) -> Vec<String> {
    let first_pages = server
        .requests()
        .into_iter()
        .filter(|request| request.path == path)
        .map(|request| request.json());
    let items = first_pages
        .filter(|body| body["pageToken"].is_null())
        .flat_map(|body| {
            body.get("queries")
                .unwrap_or(&body["requests"])
                .as_array()
                .unwrap()
                .clone()
        });
    let label = |item: Value| match item.get("versionKey") {
        Some(key) => format!("{}@{}", text(&key["name"]), text(&key["version"])),
        None => format!(
            "{}@{}",
            text(&item["package"]["name"]),
            text(&item["version"])
        ),
    };
    let mut labels: Vec<String> = items
        .filter(|item| item["page_token"].is_null())
        .map(label)
        .collect();
    labels.sort();
    labels
}

fn states(run: &Run) -> Vec<String> {
    run.list("sources")
        .iter()
        .map(|source| format!("{} {}", text(&source["name"]), text(&source["state"])))
        .collect()
}

#[test]
fn batches_and_pages_are_followed_to_their_end_and_then_cached() {
    let many: Vec<String> = (0..1100)
        .map(|number| format!("filler{number}@1.0.0"))
        .collect();
    let labels: Vec<&str> = ["copyleft@1.0.0", "flawed@1.0.0", "mystery@1.0.0"]
        .into_iter()
        .chain(many.iter().map(String::as_str))
        .collect();
    let (repo, server) = (locking(&labels), Server::start(answer));
    let run = online(&repo, &server, &["deps"]);
    assert_eq!(
        serious(&run),
        [
            "warning deps/risky-licence package-lock.json:6",
            "error deps/advisory package-lock.json:10",
            "error deps/advisory package-lock.json:10",
            "warning deps/risky-licence package-lock.json:14"
        ]
    );
    assert_eq!(run.only("deps/unmaintained")["data"]["package"], "copyleft");
    assert_eq!(
        (states(&run), run.list("gaps")),
        (
            vec!["deps.dev live".to_owned(), "osv live".to_owned()],
            vec![]
        )
    );
    let requests = server.requests().len();
    let again = online(&repo, &server, &["deps"]);
    assert_eq!(states(&again), ["deps.dev cached", "osv cached"]);
    assert_eq!(
        (
            server.requests().len(),
            section(&again, "security_findings")
        ),
        (requests, section(&run, "security_findings"))
    );
}

#[test]
fn every_fault_of_a_service_is_a_named_gap_and_an_incomplete_verdict() {
    type Fault = fn(&Request) -> Response;
    let faults: [(Fault, &str); 6] = [
        (|_| Response::new(400, "{}"), "400"),
        (
            |_| Response::new(429, "").header("Retry-After", 3600),
            "429",
        ),
        (|_| Response::new(500, ""), "500"),
        (|_| Response::stall(), "no answer"),
        (|request| answer(request).cut_short(), "no answer"),
        (
            |_| Response::json(200, &json!({"results": []})),
            "malformed",
        ),
    ];
    std::thread::scope(|scope| {
        for (fault, named) in faults {
            scope.spawn(move || {
                let started = Instant::now();
                let run = online(
                    &locking(&["flawed@1.0.0"]),
                    &Server::start(fault),
                    &["deps", "--lookup-timeout", "2", "--fail-on-gap"],
                );
                assert_eq!(
                    (run.code, &run.json()["verdict"], serious(&run)),
                    (3, &json!("incomplete"), vec![]),
                    "{named}"
                );
                for kind in ["advisories-unavailable", "licences-unavailable"] {
                    assert!(
                        gaps(&run, kind)[0].contains(named),
                        "{named}: {:?}",
                        gaps(&run, kind)
                    );
                }
                assert!(started.elapsed() < Duration::from_secs(60));
            });
        }
    });
}

#[test]
fn osv_may_take_35_seconds_over_a_batch_unless_the_flag_says_less() {
    let slow = |request: &Request| {
        if request.path == "/v1/querybatch" {
            std::thread::sleep(Duration::from_secs(35));
        }
        answer(request)
    };
    std::thread::scope(|scope| {
        for (args, verdict, tries) in [
            (&["deps"][..], "pass", 1),
            (&["deps", "--lookup-timeout", "50"], "pass", 1),
            (&["deps", "--lookup-timeout", "2"], "incomplete", 3),
        ] {
            scope.spawn(move || {
                let server = Server::start(slow);
                let run = online(&locking(&["sound@1.0.0"]), &server, args);
                let batches = asked(&server, "/v1/querybatch").len();
                assert_eq!(
                    (text(&run.json()["verdict"]), batches),
                    (verdict, tries),
                    "{args:?}"
                );
            });
        }
    });
}

#[test]
fn a_hit_whose_record_cannot_be_fetched_is_still_reported() {
    let server = Server::start(|request| {
        if request.path.starts_with("/v1/vulns") {
            Response::new(403, "")
        } else {
            answer(request)
        }
    });
    let run = online(&locking(&["flawed@1.0.0"]), &server, &["deps"]);
    assert_eq!(
        (serious(&run).len(), &run.json()["verdict"]),
        (2, &json!("incomplete"))
    );
    assert_eq!(section(&run, "security_findings")[0]["severity"], "UNRATED");
}

#[test]
fn only_single_versions_of_public_packages_leave_the_machine() {
    let declared = json!({"dependencies": {"public": "1.0.0", "range": "^1.0.0", "hub": "o/r", "near": "file:x", "@ours/a": "1.0.0", "acme-b": "1.0.0"}});
    let repo = tree(&[
        ("package.json", &declared.to_string()),
        (".npmrc", "@ours:registry=https://ours.example\n"),
        ("skillwire.toml", "[deps]\nprivate = ['acme-*']\n"),
        ("go.mod", "require a.example/m v1.0.0\n"),
    ]);
    let server = Server::start(answer);
    online(&repo, &server, &["deps", "--offline"]);
    assert!(server.requests().is_empty());
    let run = online(&repo, &server, &["deps"]);
    assert_eq!(
        asked(&server, "/v1/querybatch"),
        ["a.example/m@1.0.0", "public@1.0.0"]
    );
    assert_eq!(
        asked(&server, "/v3alpha/versionbatch"),
        ["a.example/m@v1.0.0", "public@1.0.0"]
    );
    assert_eq!(
        (
            gaps(&run, "not-public").len(),
            gaps(&run, "unresolved-version").len()
        ),
        (1, 1)
    );
}

#[test]
fn a_diff_asks_only_about_what_it_moves_on_both_sides() {
    let (repo, server) = (Repo::new(), Server::start(answer));
    repo.write("requirements.txt", "stays==1\nmoves==1\n")
        .commit();
    repo.write("requirements.txt", "comes==1\nstays==1\nmoves==2\n");
    online(&repo, &server, &["check", "--base", "HEAD"]);
    assert_eq!(
        asked(&server, "/v1/querybatch"),
        ["comes@1", "moves@1", "moves@2"]
    );
}

#[test]
fn without_the_batch_api_licences_come_from_the_stable_one() {
    let server = Server::start(|request| match &*request.path {
        "/v1/querybatch" => answer(request),
        path if path.starts_with("/v3/systems/NPM/packages/")
            && path.ends_with("a/versions/1.0.0") =>
        {
            Response::json(200, &json!({"licenses": ["AGPL-3.0"]}))
        }
        _ => Response::new(404, ""),
    });
    let run = online(&locking(&["@s/a@1.0.0"]), &server, &["deps"]);
    assert_eq!(
        run.only("deps/risky-licence")["data"]["license"],
        "AGPL-3.0"
    );
}
