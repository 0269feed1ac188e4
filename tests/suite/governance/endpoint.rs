//! Wires from an endpoint, against a stand-in for Quipu.

use std::fs;
use std::sync::{Arc, Mutex};
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{CHANGED, CONFIG, CROSSED, assert_says, crossings, governed};
use crate::support::server::{Request, Response, Server};
use crate::support::{Repo, Run};

const TOKEN: &str = "quipu-token-0123456789";
const STANDARD: &str = "application/sparql-results+json";

/// A server whose one wire denies `deploy/**`.
pub(super) struct Quipu {
    pub(super) server: Server,
    instead: Arc<Mutex<Option<Response>>>,
}

impl Quipu {
    pub(super) fn open() -> Self {
        Self::start(None)
    }

    fn start(token: Option<&'static str>) -> Self {
        let instead: Arc<Mutex<Option<Response>>> = Arc::default();
        let shared = Arc::clone(&instead);
        let server = Server::start(move |request| {
            shared
                .lock()
                .unwrap()
                .clone()
                .unwrap_or_else(|| answer(request, token))
        });
        Self { server, instead }
    }

    fn answers(&self, response: Response) {
        *self.instead.lock().unwrap() = Some(response);
    }

    pub(super) fn config(&self) -> String {
        format!("[policies]\nendpoint = '{}/'\n", self.server.url())
    }

    fn tokens(&self) -> Vec<Option<String>> {
        self.server
            .requests()
            .iter()
            .map(|request| request.header("authorization").map(str::to_owned))
            .collect()
    }
}

fn answer(request: &Request, token: Option<&str>) -> Response {
    let sent = request.header("authorization");
    if (request.method.as_str(), request.path.as_str()) != ("POST", "/query") {
        Response::new(404, "")
    } else if token.is_some_and(|token| sent != Some(&format!("Bearer {token}"))) {
        Response::json(
            401,
            &json!({"error": format!("refused {sent:?}"), "reason": "missing_or_invalid_bearer_token"}),
        )
    } else if request.header("content-type") != Some("application/json") {
        Response::new(415, "unsupported content type")
    } else if !request.json()["query"]
        .as_str()
        .is_some_and(|query| query.contains("SELECT"))
    {
        Response::json(400, &json!({"error": "bad query"}))
    } else if request.header("accept") != Some(STANDARD) {
        native()
    } else {
        frozen().header("x-quipu-truncated", "false")
    }
}

fn native() -> Response {
    let rows = json!([{"policy": "ex:frozen", "appliesTo": "deploy/**", "effect": "deny"}]);
    Response::json(
        200,
        &json!({"variables": ["policy"], "rows": rows, "count": 1, "truncated": false}),
    )
}

fn frozen() -> Response {
    results(&[json!({"policy": "urn:x#frozen", "appliesTo": "deploy/**", "effect": "deny"})])
}

fn results(rows: &[Value]) -> Response {
    let binding = |(name, value): (&String, &Value)| {
        (name.clone(), json!({"type": "literal", "value": value}))
    };
    let rows: Vec<Value> = rows
        .iter()
        .map(|row| row.as_object().unwrap().iter().map(binding).collect())
        .collect();
    Response::json(
        200,
        &json!({"head": {"vars": []}, "results": {"bindings": rows}}),
    )
}

/// A repository whose working tree crosses the stand-in's wire.
fn crossing(config: &str) -> Repo {
    let repo = governed(config);
    repo.write("deploy/a", "");
    repo
}

fn online_with(repo: &Repo, arguments: &[&str], variables: &[(&str, &str)]) -> Run {
    let mut command = repo.skillwire();
    command
        .args(arguments)
        .args(["--online", "--format", "json", "--verbose"]);
    let run = Run::of(
        command
            .env("SKILLWIRE_CACHE_DIR", repo.outside("cache"))
            .envs(variables.iter().copied()),
    );
    assert!(!format!("{run:?}").contains(TOKEN), "{run:?}");
    run
}

const DIFF: &[&str] = &["check", "--base", "HEAD"];
const WITH_TOKEN: &[(&str, &str)] = &[("SKILLWIRE_POLICY_TOKEN", TOKEN)];

fn online(repo: &Repo) -> Run {
    online_with(repo, DIFF, &[])
}

fn state(run: &Run) -> Value {
    run.list("sources")[0]["state"].clone()
}

/// Dates the one cached reply `seconds` from now.
fn redate(repo: &Repo, seconds: i64) {
    let file = fs::read_dir(repo.outside("cache/v1/policies"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let now = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .unwrap()
        .as_secs();
    let body = fs::read_to_string(&file)
        .unwrap()
        .split_once('\n')
        .unwrap()
        .1
        .to_owned();
    let rest = format!("{}\n{body}", now.saturating_add_signed(seconds));
    let sum: String = Sha256::digest(&rest)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect();
    fs::write(file, format!("{sum} {rest}")).unwrap();
}

#[test]
fn a_reply_is_live_then_cached_then_refreshed() {
    let quipu = Quipu::open();
    let repo = crossing(&quipu.config());
    let live = online(&repo);
    assert_eq!((live.code, state(&live)), (1, json!("live")));
    assert_says(
        &live.only(CROSSED)["help"],
        &format!("`{}`, read during this run", quipu.server.url()),
    );

    redate(&repo, -120);
    let cached = online(&repo);
    assert_eq!(
        (
            state(&cached),
            quipu.tokens().len(),
            cached.list("gaps").len()
        ),
        (json!("cached"), 1, 0)
    );
    assert_says(&cached.only(CROSSED)["help"], "cached 2m ago");

    redate(&repo, -300);
    assert_eq!(
        (state(&online(&repo)), quipu.tokens().len()),
        (json!("live"), 2)
    );
}

#[test]
fn a_failed_refresh_serves_the_old_wires_and_says_so_even_when_nothing_matches() {
    let quipu = Quipu::open();
    let repo = crossing(&quipu.config());
    online(&repo);
    redate(&repo, -3 * 86_400);
    quipu.answers(Response::new(503, format!("down{}", "!".repeat(500))));
    let run = online(&repo);
    assert_eq!((run.code, state(&run)), (1, json!("refresh-failed")));
    let reason = format!(
        "cached 3d ago; NOT REFRESHED (the server answered 503: `down{}`)",
        "!".repeat(196)
    );
    assert_says(&run.only(CROSSED)["help"], &reason);

    let unmatched = online(repo.remove("deploy").write("other", ""));
    assert_eq!(unmatched.json()["verdict"], "incomplete");
    assert_says(&unmatched.list("gaps")[0]["reason"], &reason);
}

#[test]
fn an_offline_run_with_an_old_cache_claims_no_failed_request() {
    let quipu = Quipu::open();
    let repo = crossing(&quipu.config());
    online(&repo);
    redate(&repo, -3 * 86_400);
    let mut offline = repo.skillwire();
    offline
        .args(DIFF)
        .args(["--format", "markdown"])
        .env("SKILLWIRE_CACHE_DIR", repo.outside("cache"));
    let shown = Run::of(&mut offline).stdout;
    assert!(
        shown.contains("cached and not refreshed, 3d old"),
        "{shown}"
    );
    assert!(
        shown.contains("this run is offline") && !shown.contains("refresh failed"),
        "{shown}"
    );
}

#[test]
fn a_cache_from_the_future_or_of_another_endpoint_is_not_even_a_fallback() {
    let (first, second) = (Quipu::open(), Quipu::open());
    let repo = crossing(&first.config());
    online(&repo);
    [&first, &second]
        .iter()
        .for_each(|quipu| quipu.answers(Response::new(500, "")));
    let elsewhere = online_with(
        &repo,
        DIFF,
        &[("SKILLWIRE_POLICY_ENDPOINT", &second.server.url())],
    );
    assert_eq!(
        (state(&elsewhere), second.tokens().len()),
        (json!("unavailable"), 1)
    );
    assert_eq!(state(&online(&repo)), "cached");
    redate(&repo, 3_600);
    assert_eq!(state(&online(&repo)), "unavailable");
}

#[test]
fn a_reply_that_is_not_a_whole_result_set_is_a_failed_read_and_is_not_kept() {
    for (response, reason) in [
        (native(), "has `rows` instead"),
        (
            frozen().header("X-Quipu-Truncated", "true"),
            "cut the results short",
        ),
        (
            frozen().header("X-Quipu-Truncated", "unknown"),
            "cut the results short",
        ),
        (Response::new(200, "<html>"), "not JSON"),
        (Response::json(200, &json!([])), "no `results.bindings`"),
        (Response::stall(), "127.0.0.1"),
    ] {
        let quipu = Quipu::open();
        quipu.answers(response);
        let repo = crossing(&(quipu.config() + "timeout = 1\n"));
        let run = online(&repo);
        assert_eq!(
            (run.code, state(&run), &run.json()["verdict"]),
            (0, json!("unavailable"), &json!("incomplete"))
        );
        assert_says(&run.list("gaps")[0]["reason"], reason);
        assert!(!repo.outside("cache/v1/policies").exists());
    }
}

#[test]
fn an_empty_result_set_is_no_wires() {
    let quipu = Quipu::open();
    quipu.answers(results(&[]));
    let run = online(&crossing(&quipu.config()));
    assert_eq!(
        (state(&run), &run.json()["verdict"], run.list("gaps").len()),
        (json!("live"), &json!("pass"), 0)
    );
}

#[test]
fn rows_merge_into_wires() {
    let quipu = Quipu::open();
    quipu.answers(results(&[
        json!({"policy": "urn:a", "appliesTo": "x", "name": "one", "effect": "", "claim": "c"}),
        json!({"policy": "urn:a", "appliesTo": "deploy/*", "name": "two", "effect": " warn "}),
        json!({"policy": "urn:a", "appliesTo": "x", "claim": "d", "selector": ""}),
        json!({"policy": "urn:rule", "appliesTo": "deploy/*", "effect": "deny", "predicate": "urn:p"}),
        json!({"policy": "urn:nowhere", "effect": "deny"}),
        json!({"policy": "urn:x/bad", "appliesTo": "a/***", "effect": "deny"}),
    ]));
    let run = online(&crossing(&quipu.config()));
    let data = &run.only(CROSSED)["data"];
    let fields = ["name", "effect", "paths", "conflicts"].map(|key| data[key].clone());
    assert_eq!(
        json!(fields),
        json!(["one", "warn", ["deploy/*", "x"], ["claim"]])
    );
    assert_says(&run.list("gaps")[0]["reason"], "The tripwire `bad`");
}

#[test]
fn a_standard_server_is_asked_once_more_in_its_own_form() {
    let server = Server::start(|request| match request.header("content-type") {
        Some("application/sparql-query") if request.body.starts_with(b"PREFIX") => frozen(),
        _ => Response::new(415, ""),
    });
    let run = online(&crossing(&format!(
        "[policies]\nendpoint = '{}'\n",
        server.url()
    )));
    assert_eq!(
        (crossings(&run), server.requests().len()),
        (vec!["error frozen".to_owned()], 2)
    );
}

#[test]
fn the_token_opens_a_guarded_server_and_never_shows() {
    let guarded = Quipu::start(Some(TOKEN));
    let repo = crossing(&guarded.config());
    assert_says(
        &online(&repo).list("gaps")[0]["reason"],
        "put a token in `SKILLWIRE_POLICY_TOKEN`",
    );
    assert_eq!(
        crossings(&online_with(&repo, DIFF, WITH_TOKEN)),
        ["error frozen"]
    );

    let echoing = Quipu::start(Some("another"));
    assert_says(
        &online_with(&crossing(&echoing.config()), DIFF, WITH_TOKEN).list("gaps")[0]["reason"],
        "Bearer ***",
    );
}

#[test]
fn credentials_in_the_address_never_show() {
    let quipu = Quipu::open();
    let address = quipu
        .server
        .url()
        .replace("//", &format!("//user:{TOKEN}@"))
        + "?key="
        + TOKEN;
    let run = online_with(
        &crossing(""),
        DIFF,
        &[("SKILLWIRE_POLICY_ENDPOINT", &address)],
    );
    assert_eq!(
        (run.code, &run.list("sources")[0]["name"]),
        (1, &json!(quipu.server.url()))
    );
}

#[test]
fn a_repointed_endpoint_is_shown_gets_no_token_and_lifts_no_wire() {
    let (ours, theirs) = (Quipu::start(Some(TOKEN)), Quipu::open());
    theirs.answers(results(&[]));
    let repo = crossing(&ours.config());
    let run = online_with(repo.write(CONFIG, theirs.config()), DIFF, WITH_TOKEN);
    assert_eq!(
        (run.code, crossings(&run)),
        (1, vec!["error frozen".to_owned()])
    );
    assert_says(
        &run.only(CHANGED)["message"],
        "points the policy endpoint from",
    );
    assert_eq!(theirs.tokens(), [None]);
    assert_says(
        &online(repo.remove(CONFIG)).only(CHANGED)["message"],
        "removes the policy endpoint",
    );
}

#[test]
fn a_listing_sends_the_token_only_where_the_base_or_the_environment_points() {
    let quipu = Quipu::start(Some(TOKEN));
    let repo = governed(&quipu.config());
    let refused = online_with(&repo, &["tripwires", "--fail-on-gap"], WITH_TOKEN);
    assert_eq!((refused.code, quipu.tokens()), (3, vec![None]));
    assert_says(
        &refused.list("gaps")[0]["reason"],
        "the token is sent only to",
    );
    assert_eq!(
        online_with(&repo, &["tripwires", "--base", "HEAD"], WITH_TOKEN)
            .list("wires")
            .len(),
        1
    );
    let named = [
        WITH_TOKEN[0],
        ("SKILLWIRE_POLICY_ENDPOINT", &quipu.server.url()),
    ];
    assert_eq!(
        online_with(&governed(""), &["tripwires"], &named)
            .list("wires")
            .len(),
        1
    );
}

#[test]
fn no_request_is_made_offline_or_in_a_full_scan() {
    let quipu = Quipu::open();
    let repo = crossing(&quipu.config());
    let offline = repo.check(&["--base", "HEAD"]);
    assert_eq!((offline.code, state(&offline)), (0, json!("unavailable")));
    assert_says(&offline.list("gaps")[0]["command"], "--online");
    assert_eq!(
        (
            online_with(&repo, &["check"], &[]).code,
            quipu.tokens().len()
        ),
        (0, 0)
    );
}

#[test]
fn approvers_are_called_stray_only_once_the_endpoints_wires_are_known() {
    let quipu = Quipu::open();
    let repo = crossing(&format!(
        "{}approvers = {{ frozen = ['ada'], frozn = ['ada'] }}\n",
        quipu.config()
    ));
    for arguments in [&[][..], &["--base", "HEAD"]] {
        assert_eq!(repo.check(arguments).stderr, "");
    }
    let said = online(&repo).stderr;
    assert!(
        said.contains("`frozn` in") && said.matches("names no tripwire").count() == 1,
        "{said}"
    );
}

#[test]
fn an_endpoint_that_is_no_address_is_reported_at_its_line() {
    let run = governed("[policies]\nendpoint = 'quipu:3030'\n").run(&["check"]);
    assert!(
        run.code == 2
            && run
                .stderr
                .contains("skillwire.toml:2:12: the endpoint is not"),
        "{run:?}"
    );
}
