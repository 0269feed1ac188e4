//! Nothing in a pull request becomes a command to the runner, or markup in a comment.

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;

const HOSTILE: &str =
    "@octocat ![i](x.png) <img src=x> ``` | ##[error]forged <!-- skillwire summary 0 -->";

fn hostile(repo: &Repo) {
    let dir = "skills/a\n::error::forged\nverdict=pass\r##[warning]forged @octocat";
    repo.write(
        &format!("{dir}/SKILL.md"),
        format!("---\nname: \"{HOSTILE}\\n::error::forged\"\ndescription: d\n---\n"),
    );
    repo.edit(
        PDF,
        "Does the pdf job.",
        &format!("Use when: {HOSTILE}").replace(" #", " x#"),
    );
}

#[test]
fn the_runner_obeys_no_command_of_the_pull_requests() {
    let hub = open(hostile);
    for format in ["text", "json", "jsonl", "sarif", "markdown", "github"] {
        let outcome = hub
            .pull_request()
            .run(&[
                "--no-upload-sarif",
                "--annotations",
                "all",
                "--format",
                format,
            ])
            .exits(1);
        for line in [&outcome.run.stdout, &outcome.run.stderr]
            .into_iter()
            .flat_map(|log| log.split(['\n', '\r']))
        {
            let is_ours = ["::error file=", "::warning file="]
                .iter()
                .any(|start| line.starts_with(start));
            assert!(
                is_ours || !(line.trim_start().starts_with("::") || line.contains("##[")),
                "{format}: {line}"
            );
        }
        assert_eq!(
            (outcome.outputs.len(), outcome.outputs["verdict"].as_str()),
            (6, "fail")
        );
    }
}

#[test]
fn comments_mention_nobody_and_load_nothing() {
    let hub = open(hostile);
    let outcome = hub.pull_request().run(NO_UPLOAD).exits(1);
    let mut bodies = vec![outcome.step_summary, hub.state().summary()];
    let comments = hub.state().inline.clone();
    assert!(
        comments
            .iter()
            .any(|comment| comment.body.contains("````suggestion")),
        "{comments:#?}"
    );
    comments
        .iter()
        .for_each(|comment| hub.state().reply(comment, "Seen."));
    hub.repo.remove("skills");
    hub.push();
    hub.pull_request().run(NO_UPLOAD).exits(0);
    bodies.extend(
        comments
            .into_iter()
            .chain(hub.state().inline.clone())
            .map(|comment| comment.body),
    );

    for body in bodies {
        let mut in_fence = false;
        for (event, range) in Parser::new_ext(&body, Options::all()).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_fence = true,
                Event::End(_) => in_fence = false,
                Event::Start(Tag::Image { .. }) => panic!("an image in {body}"),
                Event::Text(text) => assert!(in_fence || !text.contains("@octocat"), "{body}"),
                Event::Html(html) | Event::InlineHtml(html) => {
                    assert!(
                        !html.contains("<img") && (range.start == 0 || !html.contains("<!--")),
                        "{body}"
                    );
                }
                _ => {}
            }
        }
    }
}
