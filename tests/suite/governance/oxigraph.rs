//! A real SPARQL server gives the wires that the same Turtle gives as files.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;

use super::CONFIG;
use super::turtle::{PREFIXES, policy};
use crate::support::{Repo, Run, shared, text};

struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Serves the repository's `policies` on loopback, and gives the address.
fn serve(repo: &Repo) -> (Running, String) {
    let oxigraph = |command: &str| {
        let mut oxigraph = repo.isolated("oxigraph");
        oxigraph
            .args([command, "--location"])
            .arg(repo.outside("store"));
        oxigraph
    };
    let files = fs::read_dir(repo.root().join("policies"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let loaded = Run::of(oxigraph("load").arg("--file").args(files));
    assert_eq!(loaded.code, 0, "{loaded:?}");
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap()
        .to_string();
    let server = Running(
        oxigraph("serve")
            .args(["--bind", &address])
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let start = Instant::now();
    while TcpStream::connect(&address).is_err() {
        assert!(
            start.elapsed() < Duration::from_secs(60),
            "Oxigraph does not listen"
        );
        thread::sleep(Duration::from_millis(50));
    }
    (server, format!("http://{address}"))
}

/// Every wire, without its source.
fn wires(repo: &Repo, policies: &str, state: &str) -> Vec<Value> {
    repo.write(CONFIG, format!("[policies]\ntimeout = 60\n{policies}\n"));
    let run = repo.run(&["tripwires", "--online", "--format", "json"]);
    assert_eq!(run.list("gaps"), [""; 0]);
    let mut wires = run.list("wires");
    wires
        .iter_mut()
        .for_each(|wire| assert_eq!(wire["source"].take()["state"], state));
    wires
}

#[test]
#[ignore = "needs oxigraph and the corpus"]
fn oxigraph_gives_the_same_wires_as_the_files() {
    let repo = Repo::without_git();
    for name in ["governance", "linkage", "treesitter", "tripwire"] {
        let content = fs::read(shared(&format!("corpus/tripwires/{name}.ttl"))).unwrap();
        repo.write(&format!("policies/{name}.ttl"), content);
    }
    let own = [
        policy(
            "deploy",
            "skills/deploy/**",
            ", \".claude/skills/deploy/**\" ; aegis:effect \"deny\"",
        ),
        policy(
            "torn",
            "a",
            "; rdfs:label \"torn\"@en, \"zerrissen\"@de ; aegis:effect \"warn\", \"allow\"",
        ),
        policy("unknown", "", "; aegis:effect \"quarantine\""),
        policy("rule", "a", "; aegis:selector <urn:s>"),
        policy("tagged", "a", "").replace("\"action\"", "\"action\"@en"),
    ];
    repo.write("policies/own.ttl", PREFIXES.to_owned() + &own.concat());
    let (_server, address) = serve(&repo);

    let served = wires(&repo, &format!("endpoint = '{address}'"), "live");
    let names: Vec<_> = served.iter().map(|wire| text(&wire["name"])).collect();
    assert_eq!(
        names,
        [
            "deploy",
            "tripwire-auth-boundary",
            "torn",
            "tripwire-generated-throttle",
            "unknown"
        ]
    );
    assert_eq!(served, wires(&repo, "files = ['policies']", "local"));
}
