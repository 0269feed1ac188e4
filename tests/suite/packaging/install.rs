//! How the Action gets its binary, from archives that the release script makes.

use std::fs;

use serde_json::json;

use super::project::{HOME, Project, archive, script, target};
use crate::support::Run;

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
        format!("/{HOME}/releases/download/v1.2.3/{}", archive())
    );
    assert!(
        requests
            .iter()
            .all(|request| request.header("authorization").is_none())
    );
}

#[test]
#[ignore = "needs act and curl"]
fn a_release_under_another_name_is_downloaded_from_there_and_verified() {
    let project = Project::released();
    // As in a copy that was moved after its release.
    project.repo.edit("Cargo.toml", HOME, "old/name");
    let job = project.job_elsewhere(HOME, json!({}), &[]);
    assert!(
        job.succeeded && job.log.contains("its checksum is right"),
        "{}",
        job.log
    );
    assert_eq!(job.outputs["verdict"], "downloaded");
    assert!(
        project.server.requests()[0]
            .path
            .starts_with(&format!("/{HOME}/releases/"))
    );

    project.pack("replaced");
    let job = project.job_elsewhere(HOME, json!({}), &[]);
    assert!(
        !job.succeeded && job.log.contains("Nothing was run."),
        "{}",
        job.log
    );
}

#[test]
#[ignore = "needs act and curl"]
fn a_fork_with_no_release_of_its_own_gets_the_one_whose_checksums_it_has() {
    let project = Project::released();
    let job = project.job_elsewhere("team/fork", json!({}), &[]);
    assert_eq!(job.outputs["verdict"], "downloaded", "{}", job.log);
    assert!(
        project.server.requests()[0]
            .path
            .starts_with("/team/fork/releases/")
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
        (json!({"cache": "yes"}), "The input cache is neither"),
    ] {
        let job = project.job(inputs);
        assert!(!job.succeeded && job.log.contains(message), "{}", job.log);
    }
}

#[test]
#[ignore = "needs bash, tar and sha256sum"]
fn a_release_tags_its_checksums_and_its_address_and_refuses_an_old_version() {
    let project = Project::new();
    assert_eq!(project.release(&["plan"]).code, 0);
    project.pack("downloaded");
    project
        .repo
        .edit(
            "Cargo.toml",
            "edition",
            "repository = \"https://example.org/old\"\nedition",
        )
        .write("target/dist/skillwire-1.2.3-py3-none-any.whl", "");
    project.release(&["record"]);
    let sums = project.repo.git(&["show", "v1.2.3:action/checksums.txt"]);
    assert!(sums.contains(&archive()) && sums.contains(".whl"), "{sums}");
    let manifest: toml::Table = project
        .repo
        .git(&["show", "v1.2.3:Cargo.toml"])
        .parse()
        .unwrap();
    assert_eq!(
        manifest["package"]["repository"].as_str(),
        Some(&*format!("{}/{HOME}", project.server.url()))
    );
    let again = project.release(&["plan"]);
    assert!(
        again.code == 1 && again.stdout.contains("v1.2.3 is already released"),
        "{again:#?}"
    );
}

#[test]
#[ignore = "needs bash, curl, tar and sha256sum"]
fn the_metadata_for_binstall_leads_to_the_binary_of_a_release() {
    let project = Project::released();
    let manifest: toml::Table = include_str!("../../../Cargo.toml").parse().unwrap();
    let values = [
        ("repo", format!("{}/{HOME}", project.server.url())),
        ("version", "1.2.3".to_owned()),
        ("name", "skillwire".to_owned()),
        ("bin", "skillwire".to_owned()),
        ("binary-ext", String::new()),
        ("target", target()),
    ];
    let filled = |key: &str| {
        let template = manifest["package"]["metadata"]["binstall"][key]
            .as_str()
            .unwrap()
            .to_owned();
        values.iter().fold(template, |text, (name, value)| {
            text.replace(&format!("{{ {name} }}"), value)
        })
    };
    let script = r#"set -o pipefail; curl --fail --silent --location "$0" | tar -tzf - "$1""#;
    let mut bash = project.repo.isolated("bash");
    let listed = Run::of(bash.args(["-c", script, &filled("pkg-url"), &filled("bin-dir")]));
    assert_eq!((listed.code, &*listed.stdout), (0, "skillwire\n"));
}
