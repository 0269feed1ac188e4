//! Wires in Turtle files.

use serde_json::json;

use super::{CHANGED, CONFIG, CROSSED, assert_says, crossings, governed};
use crate::support::Repo;

const FILE: &str = "policies/wires.ttl";
const UNREADABLE: &str = "tripwire/unreadable-policy";

/// Two lines.
pub(super) const PREFIXES: &str = "@prefix aegis: <http://aegis.gastown.local/ontology/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
";

/// A policy of two lines; `rest` ends the second.
pub(super) fn policy(name: &str, glob: &str, rest: &str) -> String {
    format!(
        "<https://example.org/policy/{name}> a aegis:Policy ; aegis:boundary \"action\" ;\n  aegis:appliesTo \"{glob}\" {rest} .\n"
    )
}

fn deny(name: &str, glob: &str) -> String {
    policy(name, glob, "; aegis:effect \"deny\"")
}

fn with(policies: &[String]) -> Repo {
    let repo = governed("[policies]\nfiles = ['policies']\n");
    repo.write(FILE, PREFIXES.to_owned() + &policies.concat())
        .commit();
    repo
}

#[test]
fn only_path_policies_at_the_action_boundary_are_wires() {
    let repo = with(&[
        policy(
            "labelled",
            "a",
            "; rdfs:label \"frozen\" ; aegis:effect \" deny \" ; aegis:verificationPoint \"PAG\"",
        ),
        policy("rule", "a", "; aegis:selector <urn:s>"),
        deny("later", "a").replace("action", "transition"),
        deny("other", "a").replace("Policy", "Workflow"),
        "[] a aegis:Policy ; aegis:boundary \"action\" ; aegis:appliesTo \"a\" ; aegis:effect \"allow\" ."
            .to_owned(),
    ]);
    let run = repo.write("a", "").check_change();
    assert_eq!(crossings(&run), ["error frozen", "note unnamed-1"]);
    assert!(run.stdout.contains(
        "class undeclared, judged before the edit lands) is from `policies/wires.ttl:3`"
    ));
}

#[test]
fn files_are_named_by_path_directory_or_glob_and_never_searched_for() {
    for (files, is_read) in [
        ("'policies/wires.ttl'", true),
        ("'./policies/'", true),
        ("'pol*/w*.ttl'", true),
        ("", false),
    ] {
        let repo = with(&[deny("frozen", "a")]);
        repo.write(CONFIG, format!("[policies]\nfiles = [{files}]\n"))
            .commit();
        assert_eq!(
            repo.write("a", "").check_change().code,
            i32::from(is_read),
            "{files}"
        );
    }
}

#[test]
fn conflicting_values_keep_the_wire_at_its_strictest() {
    let repo = with(&[policy(
        "torn",
        "a",
        "; aegis:effect \"allow\" ; aegis:claim \"x\", \"y\"",
    )]);
    repo.write(
        "policies/more.ttl",
        PREFIXES.to_owned() + &deny("torn", "b"),
    );
    assert_eq!(
        repo.check(&[]).only("tripwire/defective-wire")["level"],
        "warning"
    );
    repo.commit();
    let finding = repo.write("a", "").check_change().only(CROSSED);
    assert_eq!(
        [&finding["level"], &finding["data"]["paths"]],
        [&json!("error"), &json!(["a", "b"])]
    );
    assert_says(
        &finding["message"],
        "conflicting values for `effect` and `claim`, so its effect cannot be trusted",
    );
}

#[test]
fn broken_turtle_is_reported_at_its_line_and_hides_no_other_wire() {
    for (mark, newline) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let repo = with(&[]);
        let policies = [
            deny("first", "a"),
            policy("broken", "b", "aegis:effect"),
            deny("last", "a"),
            deny("glob", "/é"),
        ];
        repo.write(
            FILE,
            format!("{mark}{PREFIXES}{}", policies.concat()).replace('\n', newline),
        );
        let expected = [
            format!("error {UNREADABLE} {FILE}:6"),
            format!("error tripwire/defective-wire {FILE}:10"),
        ];
        assert_eq!(repo.check_change().new_findings(), expected);

        let later = repo.write("a", "").check_change();
        assert_eq!(
            (crossings(&later), later.new_findings().len()),
            (vec!["error first".into(), "error last".into()], 2)
        );
        assert_says(
            &later.list("gaps")[1]["reason"],
            "at line 6 cannot be read: it is not valid Turtle",
        );
    }
}

#[test]
fn a_file_that_is_missing_or_outside_is_reported_where_it_is_named() {
    let repo =
        governed("[policies]\nfiles = [\n  'gone.ttl',\n  '../wires.ttl',\n  'none/*.ttl',\n]\n");
    assert_eq!(
        repo.check(&[]).new_findings(),
        [3, 4, 5].map(|line| format!("error {UNREADABLE} {CONFIG}:{line}"))
    );
}

#[test]
fn taking_a_wire_out_of_turtle_is_shown_and_moving_one_is_not() {
    let repo = with(&[deny("moved", "b"), deny("frozen", "a")]);
    repo.write(FILE, PREFIXES).write(
        "policies/other.ttl",
        PREFIXES.to_owned() + &deny("moved", "b"),
    );
    let run = repo.write("a", "").check_change();
    assert_eq!(crossings(&run), ["error frozen"]);
    assert_eq!(
        [
            &run.only(CHANGED)["path"],
            &run.only(CHANGED)["data"]["name"]
        ],
        [FILE, "frozen"]
    );
}

#[test]
fn a_list_of_globs_is_named_as_the_fault() {
    let repo = with(&[deny("listed", "a").replace("\"a\"", "(\"a\" \"b\")")]);
    assert_says(
        &repo.check(&[]).only("tripwire/defective-wire")["message"],
        "an RDF list is no glob",
    );
}
