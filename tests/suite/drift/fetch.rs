//! Fetching a source from a server on loopback.

use super::*;
use crate::support::git_server::serve;
use crate::support::server::{Request, Response, Server};
use crate::support::tls::Authority;

/// A source that has changed since its pin, behind https.
struct Hosted {
    pinned: Pinned,
    authority: Authority,
    server: Server,
}

impl Hosted {
    fn new(intercept: impl Fn(&Request) -> Option<Response> + Send + Sync + 'static) -> Self {
        let (pinned, authority) = (
            Pinned::new("[SRC:src/api.py:L1] [SRC:src/api.py:L5]"),
            Authority::new(),
        );
        pinned.source.edit(API, "call5", "other").commit();
        let root = pinned.source.root().to_owned();
        let answer =
            move |request: &Request| intercept(request).unwrap_or_else(|| serve(&root, request));
        let server = Server::start_tls(authority.server_config(), answer);
        pinned.metadata(json!({"source_repo": format!("{}/acme/sdk", server.url())}));
        Self {
            pinned,
            authority,
            server,
        }
    }

    fn run(&self, args: &[&str]) -> Run {
        self.run_with(&[], args)
    }

    fn run_with(&self, variables: &[(&str, &str)], args: &[&str]) -> Run {
        let mut command = self.pinned.repo.skillwire();
        command.envs(variables.iter().copied());
        command
            .env("SSL_CERT_FILE", self.authority.root_file())
            .env("SKILLWIRE_SOURCE_TOKEN", "secret");
        Run::of(
            command
                .env("SKILLWIRE_REQUEST_TIMEOUT", "5")
                .args(args)
                .args(["--format", "json"]),
        )
    }

    fn got_token(&self) -> bool {
        self.server
            .requests()
            .iter()
            .any(|request| request.header("authorization").is_some())
    }
}

#[test]
#[ignore = "needs openssl"]
fn a_source_is_fetched_only_when_online_and_then_kept() {
    let hosted = Hosted::new(|_| None);
    assert_eq!(
        (
            gap_kinds(&hosted.run(&["drift"])),
            hosted.server.requests().len()
        ),
        (vec!["source-unavailable".to_owned()], 0)
    );
    let live = hosted.run(&["drift", "--online"]);
    assert_eq!(
        (counts(&live), text(&live.list("sources")[0]["state"])),
        ([1, 0, 1, 0], "live")
    );
    let (asked, kept) = (hosted.server.requests().len(), hosted.run(&["drift"]));
    assert_eq!(
        (counts(&kept), text(&kept.list("sources")[0]["state"])),
        ([1, 0, 1, 0], "cached")
    );
    assert_eq!(hosted.server.requests().len(), asked);

    hosted
        .pinned
        .repo
        .edit(METADATA, &hosted.pinned.pin, &"ab".repeat(20));
    assert_eq!(
        gap_kinds(&hosted.run(&["drift", "--online"])),
        ["unknown-commit"]
    );
}

#[test]
#[ignore = "needs openssl"]
fn a_fetched_source_that_is_damaged_in_the_cache_is_fetched_again() {
    let hosted = Hosted::new(|_| None);
    assert_eq!(counts(&hosted.run(&["drift", "--online"])), [1, 0, 1, 0]);
    let kept = ignore::WalkBuilder::new(hosted.pinned.repo.outside("home"))
        .standard_filters(false)
        .build();
    let files = kept
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_file());
    let objects: Vec<_> = files
        .filter(|path| path.iter().any(|part| part == "objects"))
        .collect();
    assert!(!objects.is_empty());
    for path in objects {
        let garbled: Vec<_> = std::fs::read(&path).unwrap().into_iter().rev().collect();
        std::fs::remove_file(&path)
            .and_then(|()| std::fs::write(&path, garbled))
            .unwrap();
    }
    assert_eq!(gap_kinds(&hosted.run(&["drift"])), ["source-unavailable"]);
    assert_eq!(counts(&hosted.run(&["drift", "--online"])), [1, 0, 1, 0]);
}

#[test]
#[ignore = "needs openssl"]
fn the_token_goes_only_to_what_the_base_lists() {
    let hosted = Hosted::new(|_| None);
    let repo = &hosted.pinned.repo;
    let listing = |name: &str| {
        format!(
            "[drift]\ntoken-repositories = [\"{}/acme/{name}\"]\n",
            hosted.server.url()
        )
    };
    let check = || counts(&hosted.run(&["check", "--base", "HEAD", "--online"]));
    repo.write("skillwire.toml", listing("sdk-two")).commit();
    repo.write("skillwire.toml", listing("sdk"))
        .edit(SKILL, "L1", "L2");
    assert_eq!((check(), hosted.got_token()), ([1, 0, 1, 0], false));
    repo.commit();
    repo.edit(SKILL, "L2", "L3");
    assert_eq!((check(), hosted.got_token()), ([1, 0, 1, 0], true));
}

#[test]
#[ignore = "needs openssl"]
fn a_redirect_is_not_followed_and_an_outage_is_transient() {
    let elsewhere = Server::start(|_| Response::new(404, ""));
    let target = format!(
        "{}/acme/sdk/info/refs?service=git-upload-pack",
        elsewhere.url()
    );
    let redirected = Hosted::new(move |_| Some(Response::new(302, "").header("location", &target)));
    assert_eq!(
        gap_kinds(&redirected.run(&["drift", "--online"])),
        ["source-unavailable"]
    );
    assert_eq!(elsewhere.requests().len(), 0);
    let down = Hosted::new(|_| Some(Response::new(503, "")));
    assert_eq!(
        down.run(&["drift", "--online"]).json()["verdict"],
        "incomplete"
    );
}

#[test]
fn plain_http_and_local_addresses_are_never_fetched() {
    let (pinned, server) = (
        Pinned::new("[SRC:src/api.py:L1]"),
        Server::start(|_| Response::new(404, "")),
    );
    for address in [
        format!("{}/acme/sdk", server.url()),
        format!("file://{}", pinned.source.root().display()),
    ] {
        let run = pinned
            .metadata(json!({"source_repo": address}))
            .repo
            .check(&["--online"]);
        assert_says(&run.list("gaps")[0]["reason"], &["no https address"]);
    }
    assert_eq!(server.requests().len(), 0);
}

/// GitLab serves `NAME.git`, and redirects git there from `NAME`.
fn as_gitlab(request: &Request) -> Option<Response> {
    if request.path.starts_with("/acme/sdk.git/") {
        return None;
    }
    Some(match request.path.strip_prefix("/acme/sdk/info/refs") {
        Some(_) => Response::new(301, "").header(
            "location",
            format!("/acme/sdk.git/info/refs?{}", request.query),
        ),
        None => Response::new(404, ""),
    })
}

#[test]
#[ignore = "needs openssl"]
fn a_server_that_wants_the_git_suffix_gets_it_however_the_pin_and_the_list_are_written() {
    for (pinned, listed) in [(".git", ""), (".git/", ".git"), ("", ".git")] {
        let hosted = Hosted::new(as_gitlab);
        let address = format!("{}/acme/sdk", hosted.server.url());
        hosted
            .pinned
            .metadata(json!({"source_repo": format!("{address}{pinned}")}));
        let config = format!("[drift]\ntoken-repositories = ['{address}{listed}']\n");
        hosted.pinned.repo.write("skillwire.toml", config);
        let run = hosted.run(&["drift", "--online"]);
        assert_eq!(
            (counts(&run), hosted.got_token()),
            ([1, 0, 1, 0], true),
            "{pinned:?}"
        );
        let requests = hosted.server.requests();
        let is_direct = requests.iter().all(|request| as_gitlab(request).is_none());
        assert_eq!(is_direct, !pinned.is_empty());
    }
}

#[test]
fn the_command_that_clones_a_source_keeps_its_suffix_and_its_server() {
    let pinned = Pinned::new("[SRC:src/api.py:L1]");
    for (written, address) in [
        (
            "https://git.example/group/sub/sdk.git",
            "https://git.example/group/sub/sdk.git",
        ),
        ("acme/sdk", "https://ghe.example/acme/sdk"),
    ] {
        let mut command = pinned
            .metadata(json!({"source_repo": written}))
            .repo
            .skillwire();
        command.env("GITHUB_SERVER_URL", "https://ghe.example/");
        let run = Run::of(command.args(["drift", "--format", "json"]));
        assert_says(
            &run.list("gaps")[0]["command"],
            &[&format!("git clone {address} ../sdk ")],
        );
    }
}

#[test]
#[ignore = "needs openssl"]
fn on_an_enterprise_server_owner_and_name_mean_that_server() {
    for (variable, path) in [("GITHUB_SERVER_URL", ""), ("GITHUB_API_URL", "/api/v3")] {
        let (hosted, outside) = (
            Hosted::new(|_| None),
            Server::start(|_| Response::new(403, "")),
        );
        hosted.pinned.metadata(json!({"source_repo": "acme/sdk"}));
        let config = "[drift]\ntoken-repositories = ['acme/sdk']\n";
        hosted.pinned.repo.write("skillwire.toml", config);
        let (server, proxy) = (hosted.server.url() + path, outside.url());
        // Whatever is not for loopback ends at the proxy.
        let variables = [
            (variable, &*server),
            ("HTTPS_PROXY", &proxy),
            ("NO_PROXY", "127.0.0.1,localhost"),
        ];
        let run = hosted.run_with(&variables, &["drift", "--online"]);
        assert_eq!((counts(&run), hosted.got_token()), ([1, 0, 1, 0], true));
        assert_eq!(outside.requests().len(), 0);
    }
}

/// A program in git's place notes what each fetch would send, so that none is made.
#[test]
#[cfg(unix)]
fn from_an_enterprise_server_no_source_token_goes_to_github_com() {
    let pinned = Pinned::new("[SRC:src/api.py:L1]");
    let (git, log) = (
        pinned.repo.outside("bin/git"),
        pinned.repo.outside("git.log"),
    );
    let script = format!(
        "#!/bin/sh\necho \"$* $GIT_CONFIG_PARAMETERS\" >{log:?}\necho 'fatal: not allowed' >&2\nexit 128\n"
    );
    pinned.repo.program("../bin/git", &script);
    let proxy = Server::start(|_| Response::new(403, ""));
    for (server, listed, is_sent) in [
        ("https://github.com", "acme/sdk", true),
        ("https://ghe.example", "acme/sdk", false),
        ("https://ghe.example", "https://github.com/acme/sdk", false),
    ] {
        let config = format!("[drift]\ntoken-repositories = ['{listed}']\n");
        let mut command = pinned.repo.write("skillwire.toml", config).skillwire();
        command
            .env("PATH", git.parent().unwrap())
            .env("HTTPS_PROXY", proxy.url())
            .env("GITHUB_SERVER_URL", server)
            .env("SKILLWIRE_SOURCE_TOKEN", "secret");
        let run = Run::of(command.args(["drift", "--online"]));
        let call = std::fs::read_to_string(&log).unwrap();
        assert!(call.contains(" https://github.com/acme/sdk "), "{call}");
        assert_eq!(
            call.contains("Authorization"),
            is_sent,
            "{server} lists {listed}"
        );
        assert_eq!(
            run.stderr.contains("is not sent"),
            listed.starts_with("https"),
            "{run:#?}"
        );
    }
}

#[test]
#[ignore = "needs openssl"]
fn a_fetched_source_tells_of_a_newer_tag_and_the_cache_keeps_it() {
    let hosted = Hosted::new(|_| None);
    let source = &hosted.pinned.source;
    source.git(&["tag", "v1.0.0", &hosted.pinned.pin]);
    source.git(&["tag", "-a", "-m", "Next", "v1.1.0"]);
    for network in ["--online", "--offline"] {
        assert_eq!(
            drift(&hosted.run(&["drift", network]))["pins"][0]["newer_tag"],
            "v1.1.0"
        );
    }
}
