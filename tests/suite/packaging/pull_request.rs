//! The whole way through: a workflow with `uses: ./`, the real binary, and the stand-in for GitHub.

use serde_json::json;

use super::act;
use crate::ci::hub::Hub;
use crate::reports::broken;
use crate::support::skill;

#[test]
#[ignore = "needs act"]
fn a_pull_request_that_breaks_a_skill_gets_an_upload_a_suggestion_and_a_summary() {
    let hub = Hub::new();
    act::copy_action(&hub.repo);
    let notes = "Fill the form.\n\nCheck it.\n\nSend it.";
    hub.repo
        .write("skills/old/SKILL.md", broken("old"))
        .write("skills/pdf/SKILL.md", skill("pdf", notes));
    hub.repo.write(
        "skills/csv/SKILL.md",
        skill("csv", "Run [the reader](scripts/read.py)."),
    );
    hub.repo.write("skills/csv/scripts/read.py", "");
    hub.branch();
    hub.repo.edit(
        "skills/pdf/SKILL.md",
        "Does the pdf job.",
        "Fills forms: tax and visa.",
    );
    hub.repo.remove("skills/csv/scripts/read.py");
    hub.push();
    // The base moves on, with a fault of its own and a line that shifts the pull request's in the merge.
    hub.advance_main(|main| {
        main.write("skills/other/SKILL.md", broken("other"));
        main.edit(
            "skills/pdf/SKILL.md",
            "name: pdf",
            "license: MIT\nname: pdf",
        );
    });

    let checkout = hub.pull_request();
    let variables: Vec<_> = checkout
        .env
        .iter()
        .map(|(&name, value)| (name, value.as_str()))
        .collect();
    let inputs = json!({"binary": env!("CARGO_BIN_EXE_skillwire"), "offline": true});
    let job = act::run(&checkout.workspace, inputs, &checkout.payload, &variables);
    hub.assert_contract();
    assert!(
        !job.succeeded && job.log.contains("exit status 1"),
        "{}",
        job.log
    );

    let state = hub.state();
    let upload = state.only_upload();
    assert_eq!(
        (upload.git_ref.as_str(), &upload.commit),
        ("refs/pull/7/merge", &state.merge)
    );
    assert_eq!(
        upload.results(),
        [
            "skill/broken-reference skills/csv/SKILL.md:5",
            "skill/unquoted-colon skills/pdf/SKILL.md:4"
        ]
    );

    let [comment] = &state.inline[..] else {
        panic!("{:#?}", state.inline)
    };
    assert_eq!(
        (comment.path.as_str(), comment.line),
        ("skills/pdf/SKILL.md", Some(3))
    );
    let suggestion = "```suggestion\ndescription: \"Fills forms: tax and visa.\"\n```";
    assert!(comment.body.contains(suggestion), "{}", comment.body);

    let summary = state.summary();
    assert!(
        summary.contains("skillwire failed: 2 errors")
            && summary.contains("`skills/csv/SKILL.md:5`"),
        "{summary}"
    );
    assert!(
        !summary.contains("skills/old") && !summary.contains("skills/other"),
        "{summary}"
    );

    let output = |name: &str| job.outputs[name].as_str().unwrap();
    assert_eq!(
        ["verdict", "errors", "warnings", "gaps"].map(output),
        ["fail", "2", "0", "0"]
    );
    assert!(output("sarif-file").ends_with(".sarif") && output("json-file").ends_with(".json"));
}
