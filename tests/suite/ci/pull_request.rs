//! The main job: a pull request goes in, and alerts, a review and a summary come out.

use super::*;

#[test]
fn a_pull_request_hears_of_its_own_faults_once_each() {
    let hub = open(|repo| (breaks(repo), unquotes(repo)).0);
    hub.advance_main(breaks_another);
    let outcome = hub.pull_request().run(&[]).exits(1);
    let state = hub.state();

    let upload = state.only_upload();
    assert_eq!(
        (upload.git_ref.as_str(), &upload.commit),
        ("refs/pull/7/merge", &state.merge)
    );
    assert_eq!(upload.results().len(), 2);
    assert_eq!(upload.results()[1], BROKEN);
    assert_eq!(
        upload.sarif["runs"][0]["properties"]["incrementalMode"],
        "diff-informed"
    );
    assert_eq!(outcome.sarif, upload.sarif);

    let [comment] = &state.inline[..] else {
        panic!("{:#?}", state.inline)
    };
    assert_eq!((comment.path.as_str(), comment.line), (PDF, Some(3)));
    assert!(
        comment.body.contains(
            "```suggestion\ndescription: \"Fills forms. Use when: a PDF is named.\"\n```"
        )
    );
    assert_eq!(state.reviews[0]["commit_id"], state.head);
    assert!(state.summary().contains("2 findings are shown on the diff"));
    assert_eq!(outcome.annotations(), [""; 0]);

    assert!(outcome.step_summary.contains("references/missing.md"));
    let outputs =
        ["verdict", "errors", "warnings", "gaps"].map(|name| outcome.outputs[name].as_str());
    assert_eq!(outputs, ["fail", "2", "0", "0"]);
    assert_eq!(state.calls.len(), 10, "{:#?}", state.calls);
}

#[test]
fn an_alert_counts_lines_in_the_merge_and_a_comment_in_the_head() {
    let hub = open_behind_main();
    let outcome = hub
        .pull_request()
        .run(&["--comments", "all", "--annotations", "all"])
        .exits(1);
    assert_eq!(
        hub.state().only_upload().results(),
        ["skill/broken-reference skills/pdf/SKILL.md:17"]
    );
    assert_eq!(hub.state().inline[0].line, Some(15));
    assert_eq!(outcome.annotations(), [format!("{PDF}:15")]);
}

#[test]
fn a_clean_pull_request_gets_an_empty_upload_and_no_comment() {
    let hub = open(|repo| _ = repo.edit(OLD, "Does the", "Really does the"));
    let outcome = hub.pull_request().run(&[]).exits(0);
    assert_eq!(hub.state().only_upload().results(), [""; 0]);
    assert_eq!(hub.state().writes(), ["POST code-scanning/sarifs"]);
    assert_eq!(outcome.outputs["verdict"], "pass");
}

#[test]
fn a_finding_outside_the_diff_goes_in_the_summary() {
    let hub = project();
    hub.repo.edit(PDF, "Step 15.", &dead_link("forms"));
    let hub = open_on(hub, |repo| {
        _ = repo.rename(
            "skills/pdf/references/forms.md",
            "skills/pdf/references/all.md",
        )
    });
    let outcome = hub.pull_request().run(&[]).exits(1);
    let state = hub.state();
    assert!(state.reviews.is_empty());
    assert!(
        state
            .summary()
            .contains(&format!("/blob/{}/{PDF}?plain=1#L15", state.head)),
        "{}",
        state.summary()
    );
    assert_eq!(outcome.annotations(), [format!("{PDF}:15")]);
}

#[test]
fn a_finding_on_a_line_that_only_the_base_has_is_put_on_no_line_of_the_head() {
    let hub = open(|repo| {
        _ = repo
            .remove("skills/pdf/references/forms.md")
            .edit(PDF, "Step 8.", "Eight.")
    });
    hub.advance_main(|repo| _ = repo.edit(PDF, "Step 5.", &dead_link("forms")));
    let outcome = hub.pull_request().run(NO_UPLOAD).exits(1);
    let state = hub.state();
    assert!(state.inline.is_empty() && outcome.annotations().is_empty());
    assert!(
        outcome.run.stdout.contains("::error title=skillwire::"),
        "{}",
        outcome.run.stdout
    );
    assert!(
        state
            .summary()
            .contains(&format!("/blob/{}/{PDF}?plain=1#L5", state.merge))
    );
}

#[test]
fn the_base_decides_the_configuration() {
    let off = "[rules]\n\"skill/broken-reference\" = \"off\"\n";
    let hub = open(|repo| breaks(repo.write("skillwire.toml", off)));
    hub.pull_request().run(NO_UPLOAD).exits(1);
    hub.pull_request()
        .run(&["--no-upload-sarif", "--config", "skillwire.toml"])
        .exits(1);
    hub.pull_request()
        .run(&["--no-upload-sarif", "--config-from", "head"])
        .exits(0);
}

#[test]
fn a_pull_request_can_repair_the_configuration_of_its_base() {
    let hub = project();
    hub.repo.write("skillwire.toml", "exclud = []\n");
    let hub = open_on(hub, |repo| {
        _ = repo.write("skillwire.toml", "exclude = []\n")
    });
    let outcome = hub.pull_request().run(NO_UPLOAD).exits(0);
    assert_eq!(outcome.outputs["gaps"], "1");
    assert!(outcome.step_summary.contains("exclud"));
}

#[test]
fn a_pull_request_that_breaks_the_configuration_does_not_pass() {
    let hub = open(|repo| _ = repo.write("skillwire.toml", "exclud = []\n"));
    let outcome = hub.pull_request().run(NO_UPLOAD).exits(2).logs("exclud");
    assert!(
        outcome.run.stdout.starts_with("::error title=skillwire::")
            && outcome.step_summary.contains("exclud")
    );
}

#[test]
fn a_named_configuration_comes_from_the_base_whatever_stands_at_its_path() {
    let hub = project();
    hub.repo
        .write("ci/strict.toml", "")
        .write("lax/strict.toml", "exclude = [\"skills/**\"]\n");
    let hub = open_on(hub, |repo| breaks(repo.remove("ci").link("ci", "lax")));
    let job = hub.pull_request();
    for file in [
        "ci/strict.toml".into(),
        job.workspace.root().join("ci/strict.toml"),
    ] {
        job.run(&["--no-upload-sarif", "--config", file.to_str().unwrap()])
            .exits(1);
    }
    job.run(&["--config", "absent.toml"])
        .exits(2)
        .logs("absent.toml");
}

#[test]
fn a_configuration_that_an_earlier_step_made_is_read_from_the_disk() {
    let hub = open(breaks);
    let job = hub.pull_request();
    for file in ["made.toml", "../made.toml"] {
        job.workspace.write(file, "exclude = [\"skills/**\"]\n");
        job.run(&["--no-upload-sarif", "--config", file]).exits(0);
    }
}

#[test]
fn scope_all_reports_the_old_faults_too() {
    let hub = open(breaks);
    hub.pull_request().run(&["--scope", "all"]).exits(1);
    assert_eq!(hub.state().only_upload().results(), [OLD_FAULT, BROKEN]);
}

#[test]
fn each_channel_can_be_switched_off() {
    let hub = open(breaks);
    let job = hub
        .pull_request()
        .env("SKILLWIRE_NO_UPLOAD_SARIF", "true")
        .env("SKILLWIRE_COMMENTS", "none");
    let outcome = job
        .env("SKILLWIRE_CATEGORY", "")
        .run(&["--annotations", "none", "--fail-on", "never"])
        .exits(0);
    assert_eq!(hub.state().calls, [""; 0]);
    assert!(!outcome.run.stdout.contains("::error"));
    assert!(outcome.sarif.is_object());
}

#[test]
fn a_format_for_programs_has_stdout_to_itself() {
    let hub = open(breaks);
    let outcome = hub
        .pull_request()
        .run(&["--format", "json", "--annotations", "all"])
        .exits(1);
    assert_eq!(outcome.run.json(), outcome.report);
    outcome.logs("::error file=skills/pdf/SKILL.md,line=15");
}
