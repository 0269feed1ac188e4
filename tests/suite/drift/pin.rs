//! `skillwire pin`.

use super::*;

#[test]
fn the_pin_and_its_citations_move_together_and_every_other_byte_stays() {
    let pinned = Pinned::new("");
    let files = |commit: &str, path: &str, by: usize| {
        let [a, b, c] = [2, 4, 9].map(|line| line + by);
        let body = format!(
            "`[AST:{path}:L{a}-{b}]` [:L{c}]\n<https://github.com/acme/sdk/blob/{commit}/{path}#L{a}-L{b}>"
        );
        [
            (SKILL, skill("sdk", &body).replace('\n', "\r\n")),
            (
                METADATA,
                format!("{{\n\t\"source_repo\":\"acme/sdk\",   \"source_commit\" : \"{commit}\"}}"),
            ),
            (
                MAP,
                format!(
                    "{{\"source_commit\": \"{commit}\", \"entries\": [{{\"source_line\":{c},\"source_file\":\"{path}\"}}]}}"
                ),
            ),
        ]
    };
    let holds = |files: &[(&str, String)]| {
        files
            .iter()
            .for_each(|(path, text)| assert_eq!(pinned.repo.read(path), *text))
    };
    let before = files(&pinned.pin, API, 0);
    before
        .iter()
        .for_each(|(path, text)| _ = pinned.repo.write(path, text));
    let next = pinned
        .source
        .remove(API)
        .write("lib/api.py", "import os\n".to_owned() + &api())
        .commit();

    assert_says(
        &pinned.run(&["pin", "sdk", "--dry-run"]).json()["diff"],
        &["+`[AST:lib/api.py:L3-5]` [:L10]"],
    );
    holds(&before);
    assert_eq!(pinned.run(&["pin", "sdk"]).json()["status"], "written");
    holds(&files(&next, "lib/api.py", 1));
    assert_eq!(pinned.run(&["pin", "sdk"]).json()["status"], "unchanged");
    pinned.run(&["pin", "sdk", "--to", "HEAD~1"]);
    holds(&before);
}

#[test]
fn a_changed_citation_stops_it_until_the_author_has_checked() {
    let pinned = Pinned::new("[SRC:src/api.py:L5]");
    pinned.repo.commit();
    pinned
        .source
        .edit(API, "def call5(host)", "@cached\ndef call5(url)")
        .commit();
    let run = pinned.run(&["pin", "sdk"]);
    assert_eq!(
        (
            run.code,
            pinned.repo.git(&["status", "--porcelain"]).as_str()
        ),
        (1, "")
    );
    assert_says(
        &run.json()["to_check"][0],
        &["SKILL.md:5", "`src/api.py:5` was `def call5(host): pass`"],
    );
    assert_eq!(pinned.run(&["pin", "sdk", "--accept-changed"]).code, 0);
    assert!(pinned.repo.read(SKILL).contains("[SRC:src/api.py:L6]"));
}

#[test]
fn a_new_pin_fits_into_any_frontmatter() {
    let pinned = Pinned::new("");
    pinned.repo.remove(METADATA);
    let [repo, commit] = [
        "source_repo: \"https://github.com/acme/sdk\"".to_owned(),
        format!("source_commit: \"{}\"", pinned.pin),
    ];
    let cases = [
        ("", format!("metadata:\n  {repo}\n  {commit}\n")),
        (
            "metadata: # none\nlicense: MIT\n",
            format!("metadata: # none\n  {repo}\n  {commit}\nlicense: MIT\n"),
        ),
        (
            "metadata:\n    a: b # kept\n",
            format!("metadata:\n    {repo}\n    {commit}\n    a: b # kept\n"),
        ),
        (
            "metadata: {a: b}\n",
            format!("metadata: {{{repo}, {commit}, a: b}}\n"),
        ),
        (
            "metadata: {}\n",
            format!("metadata: {{{repo}, {commit}}}\n"),
        ),
        (
            "metadata:\n  source_commit:\n  a: b\n",
            format!("metadata:\n  {commit}\n  {repo}\n  a: b\n"),
        ),
    ];
    for (before, after) in cases {
        let file = |metadata: &str| {
            format!("---\nname: sdk\ndescription: >\n  Does it.\n{metadata}---\nBody\n")
        };
        pinned.repo.write(SKILL, file(before));
        let run = pinned.run(&["pin", "sdk"]);
        assert_eq!(pinned.repo.read(SKILL), file(&after), "{run:#?}");
    }
}

#[test]
fn a_null_commit_in_the_metadata_is_filled_in() {
    let pinned = Pinned::new("[SRC:src/api.py:L5]");
    let whole = pinned.repo.read(METADATA);
    assert_eq!(
        gap_kinds(
            &pinned
                .metadata(json!({"source_commit": null}))
                .run(&["check"])
        ),
        ["unpinned-citations"]
    );
    pinned.run(&["pin", "sdk"]);
    assert_eq!(pinned.repo.read(METADATA), whole);
}

#[test]
fn without_the_source_or_the_old_commit_nothing_is_written() {
    let pinned = Pinned::new("[SRC:src/api.py:L5]");
    pinned
        .metadata(json!({"source_commit": "ab".repeat(20)}))
        .repo
        .commit();
    let runs = [
        pinned.repo.run(&["pin", "sdk"]),
        pinned.run(&["pin", "sdk"]),
        pinned.run(&["pin", "sdk", "--to", "v9"]),
    ];
    for (run, (code, words)) in runs.iter().zip([
        (3, "--source or --online"),
        (3, "is not in"),
        (2, "`v9` does not name"),
    ]) {
        assert!(run.code == code && run.stderr.contains(words), "{run:#?}");
    }
    assert_eq!(pinned.repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn lists_bare_numbers_and_the_labels_of_links_move_too() {
    let pinned = Pinned::new("");
    let body = |commit: &str, path: &str, [a, b]: [usize; 2]| {
        let link = format!("https://github.com/acme/sdk/blob/{commit}/{path}");
        let text = format!(
            "[SRC:{path}:L{a}, L{b}] [SRC:{path}:{a}-{b}] [`api.py:{a}-{b}`]({link}#L{a}-L{b}) \
             [line {b}]({link}#L{b}) [step 3]({link}#L{a}) [SRC:{path}:L{a}]({link}#L{a})"
        );
        skill("sdk", &text)
    };
    pinned
        .repo
        .write(SKILL, body(&pinned.pin, API, [3, 9]))
        .commit();
    let next = pinned
        .source
        .remove(API)
        .write("lib/api.py", "import os\n".to_owned() + &api())
        .commit();
    let run = pinned.run(&["pin", "sdk"]);
    assert_eq!(
        pinned.repo.read(SKILL),
        body(&next, "lib/api.py", [4, 10]),
        "{run:#?}"
    );
}

#[test]
fn a_pin_that_is_killed_on_its_second_file_has_changed_neither() {
    let pinned = Pinned::new("[SRC:src/api.py:L2]");
    pinned
        .repo
        .write(
            "skills/sdk/references/long.md",
            "[SRC:src/api.py:L3]\n".repeat(2000),
        )
        .commit();
    pinned
        .source
        .write(API, "import os\n".to_owned() + &api())
        .commit();
    let source = format!("acme/sdk={}", pinned.source.root().display());
    let run = pinned
        .repo
        .run_with_small_files(&["pin", "sdk", "--source", &source]);
    assert_eq!(
        (run.code(), pinned.repo.git(&["status", "--porcelain"])),
        (None, String::new())
    );
    assert_eq!(pinned.run(&["pin", "sdk"]).json()["status"], "written");
}

#[test]
fn a_pin_moves_more_files_than_a_process_may_hold_open() {
    let pinned = Pinned::new("");
    (0..300).for_each(|page| {
        _ = pinned
            .repo
            .write(&format!("skills/sdk/r/{page}.md"), "[SRC:src/api.py:L3]")
    });
    pinned
        .source
        .write(API, "import os\n".to_owned() + &api())
        .commit();
    let script = r#"ulimit -n 256; "$0" pin sdk --source "acme/sdk=$1""#;
    let mut command = pinned.repo.isolated("bash");
    let run = Run::of(
        command
            .args(["-c", script, env!("CARGO_BIN_EXE_skillwire")])
            .arg(pinned.source.root()),
    );
    assert_eq!(
        (run.code, &*pinned.repo.read("skills/sdk/r/99.md")),
        (0, "[SRC:src/api.py:L4]"),
        "{run:?}"
    );
}

#[test]
fn a_file_that_another_skill_shares_through_a_link_stops_it() {
    for (real, link, target) in [
        (
            "skills/sdk/r/api.md",
            "skills/other/api.md",
            "../sdk/r/api.md",
        ),
        ("skills/sdk/r/api.md", "skills/other/r", "../sdk/r"),
        (
            "skills/other/api.md",
            "skills/sdk/api.md",
            "../other/api.md",
        ),
    ] {
        let pinned = Pinned::new("");
        let repo = &pinned.repo;
        repo.write(real, "[SRC:src/api.py:L5]\n")
            .write("skills/other/SKILL.md", skill("other", ""))
            .link(link, target)
            .commit();
        pinned
            .source
            .write(API, "import os\n".to_owned() + &api())
            .commit();
        let run = pinned.run(&["pin", "sdk", "--accept-changed"]);
        assert_eq!(
            (run.code, &run.json()["status"]),
            (1, &json!("stopped")),
            "{link}"
        );
        assert_eq!(
            run.json()["shared"],
            json!([{"path": real, "skill": "skills/other"}])
        );
        let source = format!("acme/sdk={}", pinned.source.root().display());
        let text = repo.run(&["pin", "sdk", "--source", &source]).stdout;
        assert!(
            text.contains("skill in skills/other") && text.contains("Replace the link"),
            "{text}"
        );
        assert_eq!(repo.git(&["status", "--porcelain"]), "");
    }
}

#[test]
fn a_skill_that_shares_the_entry_file_and_has_citations_of_its_own_stops_it() {
    let pinned = Pinned::new("[SRC:src/api.py:L5]");
    let repo = &pinned.repo;
    repo.link("skills/other/SKILL.md", "../sdk/SKILL.md")
        .write("skills/other/own.md", "[SRC:src/api.py:L5]\n")
        .commit();
    pinned
        .source
        .write(API, "import os\n".to_owned() + &api())
        .commit();
    let shared = &pinned
        .run(&["pin", "skills/sdk", "--accept-changed"])
        .json()["shared"];
    assert_eq!(*shared, json!([{"path": SKILL, "skill": "skills/other"}]));
}

#[test]
fn links_to_the_skill_itself_or_to_an_unedited_file_do_not_stop_it() {
    let pinned = Pinned::new("[SRC:src/api.py:L5]");
    let repo = &pinned.repo;
    repo.link(".claude/skills/sdk", "../../skills/sdk")
        .link(
            ".gemini/skills/sdk/SKILL.md",
            "../../../skills/sdk/SKILL.md",
        )
        .write("skills/sdk/terms.md", "Terms.\n")
        .write("skills/other/SKILL.md", skill("other", ""))
        .link("skills/other/terms.md", "../sdk/terms.md");
    pinned
        .source
        .write(API, "import os\n".to_owned() + &api())
        .commit();
    assert_eq!(pinned.run(&["pin", "sdk"]).json()["status"], "written");
    assert!(repo.read(SKILL).contains(":L6]"));
}
