use super::{PDF, scan};
use crate::support::{Repo, skill, text};

fn broken_in(body: &str) -> Vec<String> {
    let run = scan(&[
        (PDF, &skill("pdf", body)),
        ("skills/pdf/references/my notes.md", ""),
        ("docs/guide.md", ""),
    ]);
    run.findings("new")
        .iter()
        .map(|finding| text(&finding["data"]["reference"]).to_owned())
        .collect()
}

#[test]
fn links_images_spans_and_variables_that_lead_nowhere_are_reported() {
    for (body, path) in [
        ("[a](references/a.md#top)", "references/a.md"),
        ("![a](./a.png \"Title\")", "./a.png"),
        ("[a][id]\n\n[id]: <a b.md>", "a b.md"),
        ("[`references/a.md`](references/a.md)", "references/a.md"),
        ("| x |\n|---|\n| `references/a.md` |", "references/a.md"),
        ("Run `python {baseDir}/run.py`.", "run.py"),
        ("Run ${CLAUDE_SKILL_DIR}/run.sh.", "run.sh"),
        (
            "To write a report, follow `references/a.md`.",
            "references/a.md",
        ),
        (
            "For edge cases such as scans, see [this](references/a.md).",
            "references/a.md",
        ),
    ] {
        assert_eq!(broken_in(body), [path], "{body}");
    }
}

#[test]
fn what_resolves_or_is_only_shown_is_not_reported() {
    for body in [
        "[a](references/my%20notes.md?plain=1) [b](docs/guide.md) [c](references/) [d](#top)",
        "[a](https://example.org/a.md) [b](mailto:a@example.org) [c](/etc/a.md) [d](www.example.org/a)",
        "[a](url) [b]({name}.md) [c](../../../../issues/1.md)",
        "```md\n[a](a.md) ${CLAUDE_SKILL_DIR}/a.sh references/a.md\n```",
        "`[a](a.md)` and `src/main.py` and `a.md` and `references/*.md`",
        "Write one, for example `references/api.md`.",
        "Read `references/phaseN.md` and `references/your-topic.md`.",
        "<!-- [a](a.md) -->",
        "For example, [Setup](./setup.md). Use ![alt](image.png). > See [auth.ts:42](src/auth.ts#L42)",
        "Save notes to `${CLAUDE_SKILL_DIR}/notes.md`. Write the summary to `references/summary.md`.",
        "If `references/local.md` exists, read it. Read the project's `references/style.md`.",
    ] {
        assert_eq!(broken_in(body), [""; 0], "{body}");
    }
}

#[test]
fn a_reference_file_may_write_paths_from_the_skill_and_a_template_any_it_likes() {
    let run = scan(&[
        (PDF, &skill("pdf", "")),
        (
            "skills/pdf/references/a.md",
            "[b](references/b.md) [b](b.md)\n[c](c.md)\n",
        ),
        ("skills/pdf/references/b.md", ""),
        ("skills/pdf/assets/README.md", "[Licence](LICENSE.txt)\n"),
    ]);
    assert_eq!(
        run.new_findings(),
        ["warning skill/broken-reference skills/pdf/references/a.md:2"]
    );
}

#[test]
fn deleting_a_file_outside_a_skill_affects_only_the_skills_that_name_it() {
    let repo = Repo::new();
    repo.write("tools/lint.sh", "true\n")
        .write("package.json", "{}\n");
    repo.write(PDF, skill("pdf", "```sh\n./tools/lint.sh --all\n```"));
    repo.write(
        "skills/web/SKILL.md",
        skill("web", "Edit `package.json`, or your own ci/tools/lint.sh."),
    )
    .commit();
    let run = repo.remove("tools").remove("package.json").check_change();
    assert_eq!(
        run.new_findings(),
        ["error skill/broken-reference skills/pdf/SKILL.md:6"]
    );
    assert!(
        run.units()
            .contains(&"affected skills/pdf/SKILL.md".to_owned())
    );
    assert!(!run.units().iter().any(|unit| unit.contains("web")));
}

#[test]
fn a_deleted_script_is_missed_however_the_command_spells_it() {
    let dirs = [
        "$SKILL_DIR",
        "<path-to-skill>",
        "{baseDir}",
        "${CLAUDE_SKILL_DIR}",
        "skills/pdf",
        "~/.claude/skills/pdf",
    ];
    let others = [
        "cd scripts && ./fill.py",
        "python -m scripts.fill",
        r"python scripts\fill.py",
    ]
    .map(String::from);
    for command in dirs
        .map(|dir| format!("python \"{dir}/scripts/fill.py\""))
        .into_iter()
        .chain(others)
    {
        let repo = Repo::new();
        repo.write(PDF, skill("pdf", &format!("Run `{command} form.pdf`.")))
            .write("skills/pdf/scripts/fill.py", "pass\n")
            .commit();
        let run = repo.remove("skills/pdf/scripts").check_change();
        assert_eq!(
            run.new_findings(),
            ["error skill/broken-reference skills/pdf/SKILL.md:5"],
            "{command}"
        );
    }
}

#[test]
fn saying_that_a_file_is_gone_is_no_reference_to_it() {
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", "Run `scripts/a.py`."))
        .write("skills/pdf/scripts/a.py", "pass\n");
    repo.write("skills/pdf/CHANGELOG.md", "- Added `scripts/a.py`\n")
        .commit();
    repo.rename("skills/pdf/scripts/a.py", "skills/pdf/scripts/b.py");
    repo.write(
        PDF,
        skill("pdf", "Run `scripts/b.py`, which replaces `scripts/a.py`."),
    );
    assert_eq!(repo.check_change().new_findings(), [""; 0]);
}

#[test]
fn a_path_that_may_be_the_users_own_is_not_rewritten() {
    let repo = Repo::new();
    repo.write(
        PDF,
        skill(
            "pdf",
            "Open `src/index.ts`.\nIn the user's project, read `docs/api.md`.",
        ),
    );
    repo.write("src/index.ts", "export {}\n")
        .write("docs/api.md", "API\n")
        .commit();
    let run = repo
        .rename("src/index.ts", "src/main.ts")
        .remove("docs")
        .check_change();
    assert_eq!(run.only("skill/broken-reference")["fix"]["safe"], false);
}

#[test]
fn a_renamed_target_is_followed_by_the_fix() {
    let repo = Repo::new();
    let script: String = (0..20).map(|n| format!("print({n})\n")).collect();
    repo.write(PDF, skill("pdf", "Run `python ./scripts/fill.py`."))
        .write("skills/pdf/scripts/fill.py", &script)
        .commit();
    repo.remove("skills/pdf/scripts")
        .write("skills/pdf/bin/fill_form.py", script + "print()\n");
    assert!(
        text(
            &repo
                .check(&["--base", "HEAD"])
                .only("skill/broken-reference")["message"]
        )
        .contains("renames")
    );
    assert_eq!(repo.check(&["--base", "HEAD", "--fix"]).code, 0);
    assert_eq!(
        repo.read(PDF),
        skill("pdf", "Run `python ./bin/fill_form.py`.")
    );
}

#[test]
fn moving_a_skill_breaks_its_neighbours_paths_and_its_own() {
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", "Read `../shared/style.md` first."))
        .write("skills/shared/style.md", "Style.\n");
    repo.write(
        "skills/web/SKILL.md",
        skill("web", "See `../pdf/SKILL.md`."),
    )
    .commit();
    repo.rename("skills/pdf", "skills/office/pdf");
    assert_eq!(repo.check(&["--base", "HEAD"]).findings("new").len(), 2);
    assert_eq!(repo.check(&["--base", "HEAD", "--fix"]).code, 0);
    assert!(
        repo.read("skills/office/pdf/SKILL.md")
            .contains("`../../shared/style.md`")
    );
    assert!(
        repo.read("skills/web/SKILL.md")
            .contains("`../office/pdf/SKILL.md`")
    );
}

#[test]
fn paths_resolve_through_links_and_are_not_judged_inside_a_submodule() {
    let repo = Repo::new();
    repo.write(
        PDF,
        skill("pdf", "[a](shared/a.md) [b](../../sdk/README.md)"),
    )
    .write("common/a.md", "");
    let commit = repo.link("skills/pdf/shared", "../../common").commit();
    repo.git(&[
        "update-index",
        "--add",
        "--cacheinfo",
        &format!("160000,{commit},sdk"),
    ]);
    repo.git(&["commit", "-qm", "Submodule"]);
    assert_eq!(repo.check(&["--head", "HEAD"]).new_findings(), [""; 0]);
    repo.git(&["rm", "-rq", "common"]);
    assert_eq!(
        repo.check(&["--staged"]).only("skill/broken-reference")["data"]["reference"],
        "shared/a.md"
    );
}

#[test]
fn a_path_in_the_other_unicode_form_is_reported_with_the_right_one() {
    let run = scan(&[
        (PDF, &skill("pdf", "[a](caf\u{e9}.md)")),
        ("skills/pdf/cafe\u{301}.md", ""),
    ]);
    assert_eq!(
        run.only("skill/broken-reference")["fix"]["edits"][0]["text"],
        "cafe\u{301}.md"
    );
}
