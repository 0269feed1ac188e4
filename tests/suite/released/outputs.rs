//! Each command's exit codes and JSON.

use super::assert_kept;
use super::case::Replay;
use super::commands::recorded;
use super::keys::Keys;
use crate::support::server::{Response, Server};
use crate::support::{Repo, Run};

const CASES: &str = "outputs.toml";

#[test]
fn each_command_keeps_its_exit_codes_and_json_keys() {
    assert_kept(|release| {
        let mut lost = Vec::new();
        for replay in release.replay(CASES) {
            let Replay {
                case, run, json, ..
            } = &replay;
            if case.exit_code != Some(run.code) {
                lost.push(format!(
                    "{} exits {}, not {:?}: {}",
                    case.name, run.code, case.exit_code, run.stderr
                ));
            }
            lost.extend(Keys::of([json]).lost(&case.name, &case.keys));
            lost.extend(replay.lost_values());
        }
        lost
    });
}

#[test]
fn each_command_has_recorded_json_keys() {
    assert_kept(|release| {
        let cases = release.cases(CASES);
        let has_keys = |command: &str| {
            let start = format!("{command} ");
            cases
                .iter()
                .any(|case| !case.keys.is_empty() && case.arguments.join(" ").starts_with(&start))
        };
        // The keys of `ci` are with the Action's, and `completions` prints a script.
        let bare = recorded(release)
            .into_keys()
            .filter(|name| !matches!(&**name, "" | "ci" | "completions") && !has_keys(name));
        bare.map(|command| format!("{CASES} has no keys for `{command}`"))
            .collect()
    });
}

#[test]
fn an_incomplete_run_exits_0_or_with_fail_on_gap_3() {
    let (repo, down) = (Repo::new(), Server::start(|_| Response::new(404, "")));
    repo.commit();
    repo.write("README.md", "A project.\n");
    for (flags, code) in [(&[][..], 0), (&["--fail-on-gap"], 3)] {
        let mut command = repo.skillwire();
        command
            .args(["check", "--base", "HEAD", "--online", "--format", "json"])
            .args(flags);
        let run = Run::of(command.env("SKILLWIRE_POLICY_ENDPOINT", down.url()));
        assert_eq!(
            (run.code, run.json()["verdict"].as_str()),
            (code, Some("incomplete")),
            "{run:#?}"
        );
    }
}
