use std::fs;

use serde_json::{Value, json};

use crate::support::{Repo, Run, shared, skill, text};

const RULE: &str = "brain-first/missing-signal";
const RESEARCH: &str = "skills/research/SKILL.md";
const CONVENTION: &str = "skills/conventions/brain-first.md";
const CALLOUT: &str = "> **Convention:** brain-first";

fn researching() -> Repo {
    let repo = Repo::new();
    repo.write(
        RESEARCH,
        skill(
            "research",
            "# Research\n\nFinds facts.\n\nAsk Perplexity, then web_search.",
        ),
    );
    repo
}

fn family(run: &Run) -> Vec<String> {
    run.new_findings()
        .into_iter()
        .filter(|finding| finding.contains(" brain-first/"))
        .collect()
}

fn verdict(run: &Run, path: &str) -> Value {
    run.list("units")
        .iter()
        .find(|unit| unit["path"] == path)
        .unwrap()["brain_first"]
        .clone()
}

#[test]
fn without_the_convention_there_is_a_verdict_and_no_finding() {
    let repo = researching();
    repo.write("node_modules/x/SKILL.md", skill("x", CALLOUT));
    let run = repo.check(&[]);
    assert!(family(&run).is_empty());
    let verdict = verdict(&run, RESEARCH);
    assert_eq!(verdict["reason"], "missing_brain_first");
    assert_eq!(
        verdict["external_patterns_matched"],
        json!(["web_search", "perplexity"])
    );
}

#[test]
fn each_sign_of_the_convention_switches_the_rule_on_from_outside_the_diff() {
    for (path, content) in [
        (CONVENTION, "Ask first.".to_owned()),
        ("other/a/SKILL.md", skill("a", CALLOUT)),
        (
            "other/a/SKILL.md",
            skill("a", "").replace("name:", "brain_first: exempt\nname:"),
        ),
        (
            "skillwire.toml",
            "[brain-first]\nenabled = true\n".to_owned(),
        ),
    ] {
        let repo = researching();
        let research = repo.read(RESEARCH);
        repo.remove(RESEARCH).write(path, content).commit();
        let finding = repo.write(RESEARCH, research).check_change().only(RULE);
        assert_eq!(
            [&finding["line"], &finding["column"], &finding["level"]],
            [&json!(9), &json!(5), &json!("warning")]
        );
    }
}

#[test]
fn a_change_that_removes_the_last_callout_is_still_held_to_the_rule() {
    let repo = researching();
    repo.edit(RESEARCH, "Finds facts.", CALLOUT).commit();
    repo.edit(RESEARCH, CALLOUT, "Finds facts.")
        .check_change()
        .only(RULE);
}

#[test]
fn the_configuration_can_switch_it_off() {
    let repo = researching();
    repo.write(CONVENTION, "Ask first.")
        .write("skillwire.toml", "[brain-first]\nenabled = false\n");
    assert!(family(&repo.check(&[])).is_empty());
}

#[test]
fn the_manifest_names_skills_and_exempts_none() {
    let repo = researching();
    repo.edit(RESEARCH, "name:", "brain-first: exempt\nname:");
    repo.write("skills/manifest.json", r#"{"skills": []}"#)
        .check(&[])
        .only(RULE);
    repo.write(
        "skills/manifest.json",
        r#"{"skills": [{"name": "browser", "path": "research/SKILL.md"}]}"#,
    );
    let finding = repo.check(&[]).only(RULE);
    let parts = [
        "`browser` uses `web_search` and `perplexity`",
        "used to be exempt",
        "`brain-first: exempt` does not",
    ];
    assert!(
        parts
            .map(|part| text(&finding["message"]).find(part).unwrap())
            .is_sorted()
    );
}

#[test]
fn the_fix_links_only_to_a_page_that_exists_and_runs_once() {
    for (page, inserted) in [
        (
            CONVENTION,
            "> **Convention:** see [conventions/brain-first.md](../conventions/brain-first.md): ",
        ),
        ("README.md", "> **Convention:** brain-first: "),
    ] {
        let repo = researching();
        repo.write(page, "Ask first.")
            .write("skillwire.toml", "[brain-first]\nenabled = true\n");
        let crlf = repo.read(RESEARCH).replace('\n', "\r\n");
        repo.write(RESEARCH, &crlf);
        assert_eq!(repo.check(&["--fix"]).new_findings(), [""; 0]);
        let fixed = repo.read(RESEARCH);
        let order = "search, query and get_page come before any external service.";
        assert_eq!(
            fixed,
            crlf.replace("Ask ", &format!("{inserted}{order}\r\n\r\nAsk "))
        );
        repo.check(&["--fix"]);
        assert_eq!(repo.read(RESEARCH), fixed);
    }
}

#[test]
fn a_team_names_its_own_knowledge_base() {
    let repo = researching();
    let settings = "[brain-first]\noutside = ['\\bWebSearch\\b']\nbrain = ['wiki_search']\ncallout = '> Wiki first.'\n";
    repo.write("skillwire.toml", settings);
    repo.write(
        "skills/a/SKILL.md",
        skill("a", "Use wiki_search, then WebSearch."),
    );
    repo.write(
        "skills/b/SKILL.md",
        skill("b", "Check the brain, then WebSearch."),
    );
    let run = repo.check(&[]);
    assert_eq!(
        family(&run),
        [format!("warning {RULE} skills/b/SKILL.md:5")]
    );
    assert_eq!(
        verdict(&run, "skills/a/SKILL.md")["reason"],
        "compliant_position"
    );
    assert!(family(&repo.check(&["--fix"])).is_empty());
    assert_eq!(
        repo.read("skills/b/SKILL.md"),
        skill("b", "> Wiki first.\n\nCheck the brain, then WebSearch.")
    );
}

#[test]
fn a_callout_whose_link_would_break_is_not_inserted() {
    let repo = researching();
    repo.write(
        "skillwire.toml",
        "[brain-first]\ncallout = '> See [the wiki](../wiki.md).'\n",
    );
    assert_eq!(repo.check(&[]).only(RULE)["fix"], Value::Null);
    assert_eq!(
        repo.write("skills/wiki.md", "").check(&[]).only(RULE)["fix"]["safe"],
        true
    );
}

#[test]
fn an_invalid_pattern_is_reported_at_its_line() {
    let run = researching()
        .write(
            "skillwire.toml",
            "[brain-first]\nbrain = [\n  'a',\n  'wiki(',\n]\n",
        )
        .run(&["check"]);
    assert_eq!(run.code, 2);
    assert!(
        run.stderr
            .contains("skillwire.toml:4:3: the pattern `wiki(` cannot be used: unclosed group"),
        "{run:?}"
    );
}

#[test]
#[ignore = "needs the corpus"]
fn every_verdict_of_gbrain_matches_with_any_line_end_or_byte_order_mark() {
    let expected = fs::read_to_string(shared("corpus/gbrain/expected-brain-first.tsv")).unwrap();
    let rows: Vec<Vec<_>> = expected
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect())
        .collect();
    assert_eq!(rows.len(), 86);
    for (mark, newline) in [
        ("", "\n"),
        ("", "\r\n"),
        ("\u{feff}", "\n"),
        ("\u{feff}", "\r\n"),
    ] {
        let repo = Repo::without_git();
        let placed = |path: &str| path.replace("fixtures/", "cases/");
        for row in &rows {
            let text = fs::read_to_string(shared("corpus/gbrain").join(row[0])).unwrap();
            repo.write(
                &placed(row[0]),
                format!("{mark}{}", text.replace('\n', newline)),
            );
        }
        let run = repo.check(&[]);
        let units = run.list("units");
        for row in &rows {
            let found = &units
                .iter()
                .find(|unit| unit["path"] == placed(row[0]))
                .unwrap()["brain_first"];
            let matched: Vec<_> = found["external_patterns_matched"]
                .as_array()
                .unwrap()
                .iter()
                .map(text)
                .collect();
            let columns = [
                text(&found["status"]),
                text(&found["reason"]),
                &if matched.is_empty() {
                    "-".to_owned()
                } else {
                    matched.join(",")
                },
                found["near_miss"].as_str().unwrap_or("-"),
                &found["formerly_hardcoded_exempt"].to_string(),
            ];
            assert_eq!(
                columns[..],
                row[1..],
                "{} with {mark:?} and {newline:?}",
                row[0]
            );
        }
        let warnings = |run: &Run| {
            family(run)
                .iter()
                .filter(|finding| finding.contains(RULE))
                .count()
        };
        assert_eq!((warnings(&run), warnings(&repo.check(&["--fix"]))), (11, 0));
    }
}

#[test]
#[ignore = "needs the corpus"]
fn repositories_without_the_convention_hear_nothing_of_it() {
    let folders = fs::read_dir(shared("corpus/skills"))
        .unwrap()
        .map(Result::unwrap);
    let folders: Vec<_> = folders.filter(|entry| entry.path().is_dir()).collect();
    assert_eq!(folders.len(), 7);
    for folder in folders {
        let repo = Repo::from_corpus(&format!("skills/{}", folder.file_name().display()));
        assert_eq!(family(&repo.check(&[])), [""; 0], "{folder:?}");
    }
}
