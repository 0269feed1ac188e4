//! What the words around a dead path make of it: an error, a warning, or nothing.

use super::{PDF, scan};
use crate::support::{Repo, Run, skill, text};

const GUIDE: &str = "skills/pdf/references/guide.md";
const FILL: &str = "skills/pdf/scripts/fill.py";
const PROGRAM: &str = "import sys\n\nprint(sys.argv)\n";

/// The levels of the dead references, as one text.
fn levels(run: &Run) -> String {
    let findings = run.findings("new");
    let dead = findings
        .iter()
        .filter(|it| text(&it["rule"]).ends_with("/broken-reference"));
    dead.map(|it| text(&it["level"]))
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn each_gives(expected: &str, bodies: &[&str], run: impl Fn(&str) -> Run) {
    let judged = bodies.iter().map(|body| (body, levels(&run(body))));
    let misjudged: Vec<_> = judged.filter(|(_, found)| found != expected).collect();
    assert!(
        misjudged.is_empty(),
        "expected {expected:?}: {misjudged:#?}"
    );
}

fn never_there(body: &str) -> Run {
    scan(&[
        (PDF, &skill("pdf", body)),
        ("skills/pdf/references/log.md", ""),
        ("skills/pdf/assets/logo.txt", ""),
    ])
}

fn with_no_folders(body: &str) -> Run {
    scan(&[(PDF, &skill("pdf", body))])
}

fn committed(body: &str) -> Repo {
    let repo = Repo::new();
    repo.write(PDF, skill("pdf", body))
        .write(GUIDE, "A guide.\n")
        .write(FILL, PROGRAM);
    repo.write("docs/api.md", "API\n")
        .write(".claude/skills/own/SKILL.md", skill("own", ""))
        .commit();
    repo
}

fn deleted(body: &str) -> Run {
    committed(body)
        .remove(GUIDE)
        .remove(FILL)
        .remove("docs")
        .remove(".claude")
        .check_change()
}

#[test]
fn a_file_that_the_agent_is_told_to_run_or_read_is_an_error() {
    let orders = [
        "Read `references/guide.md` first.",
        "Before you start, always read [the guide](references/guide.md).",
        "See [the guide](references/guide.md) for the fields.",
        "Fill it in, following `references/guide.md`.",
        "Read the\nguide in `references/guide.md`.",
        "Load these when you need them:\n\n- `references/guide.md`: the fields",
        "- `references/guide.md` - read this before filling",
        "| Task | Read |\n|---|---|\n| Create a form | `references/guide.md` |",
        "Read [the guide][g].\n\n[g]: references/guide.md",
    ];
    each_gives("error", &orders, never_there);
    each_gives("error", &orders, deleted);
    let commands = [
        "```sh\npython scripts/fill.py form.pdf > out.pdf\n```",
        "For example:\n\n```\nuv run scripts/fill.py\n```",
        "```bash\n./scripts/fill.py --all\n```",
        "```console\n$ cp references/guide.md ~/notes/\n```",
        "用 `python3 scripts/fill.py` 填写。",
        "Read `docs/api.md`.",
    ];
    each_gives("error", &commands, deleted);
}

#[test]
fn further_reading_plans_and_mentions_in_passing_are_warnings() {
    let asides = [
        "See also [the guide](references/guide.md).",
        "For more, read [the guide](references/guide.md).",
        "## Related\n\n### Guides\n\n- See [the guide](references/guide.md)",
        "Read [the guide](references/guide.md) (planned).",
        "![A form](references/guide.md)",
        "- [Guide](references/guide.md)",
        "- Create a form: `references/guide.md`",
        "The code review notes are `references/guide.md`.",
        "Do not read `references/guide.md` yet.",
        "To write forms, switch to [the guide](references/guide.md).",
        "If they want to create a form, the steps wait in `references/guide.md`.",
    ];
    each_gives("warning", &asides, never_there);
    each_gives("warning", &asides, deleted);
    each_gives("warning", &["See [glaze](../glaze/SKILL.md)."], never_there);
    each_gives(
        "warning",
        &["See `docs/api.md`.", "```sh\n# was scripts/fill.py\n```"],
        deleted,
    );
}

#[test]
fn records_destinations_and_the_readers_own_files_are_no_finding() {
    let others = [
        "## Changelog\n\n- 1.1: added [a guide](references/guide.md)",
        "Save the notes to `references/guide.md`.",
        "- **Themes**: Add to `references/guide.md`",
        "Make a folder and move the long parts there:\n- Settings → `references/guide.md`",
        "## Outputs\n\n- `references/guide.md`: a digest",
        "If `references/guide.md` exists, read it.",
        "Read the forms skill's `references/guide.md`.",
        "Read [`references/guide.md`](https://example.org/guide).",
    ];
    each_gives("", &others, never_there);
    each_gives("", &others, deleted);
    let outside = [
        "A run prints:\n\n```\nok scripts/fill.py\n```",
        "```sh\ncp -r pdf .claude/skills/\n```",
        "```sh\nmkdir -p docs && cp notes.md docs/api.md\n```",
        "```sh\nmake docs > docs/api.md\n```",
        "Skills live in `.claude/skills`.",
        "In your project, read `docs/api.md`.",
        "Find the manual (usually `docs/api.md`).",
        "Manuals are in `docs/api.md`, `doc/`, etc.",
    ];
    each_gives("", &outside, deleted);
}

#[test]
fn a_list_or_bold_text_that_offers_a_file_is_checked_although_the_folder_is_missing() {
    let offers = [
        "- **references/glazes.md**: recipes",
        "- **references/glazes.md:** recipes and examples",
        "1. `assets/log.csv` - a firing log",
        "* references/glazes.md",
        "- Glazes: `references/glazes.md`",
        "The recipes are in **references/glazes.md**.",
        "### references/glazes.md",
        "| File | Holds |\n|---|---|\n| `references/glazes.md` | Recipes |",
        "## Bundled resources\n\n- `scripts/mix.py` - mixes",
    ];
    each_gives("warning", &offers, with_no_folders);
    each_gives(
        "error",
        &["Read references/glazes.md first."],
        with_no_folders,
    );
    let others = [
        "- `scripts/mix.py` - mixes",
        "Run `scripts/build.sh`.",
        "- Compress `assets/hero.png` before you commit",
        "A theme has files such as:\n\n- `assets/site.css`",
        "Your project needs:\n\n- `assets/site.css`",
        "```\n- references/glazes.md\n```",
    ];
    each_gives("", &others, with_no_folders);
}

#[test]
fn only_a_page_that_the_agent_is_led_to_can_give_it_an_order() {
    let page_gives = |path: &str, entry: &str| {
        let page = format!("skills/pdf/{path}");
        levels(&scan(&[
            (PDF, &skill("pdf", entry)),
            (&page, "Read [this](gone.md).\n"),
        ]))
    };
    assert_eq!(page_gives("forms.md", "Read forms.md."), "error");
    assert_eq!(page_gives("README.md", ""), "warning");
    for link in ["See [it](docs/source/cli.md).", "Use [it](./forms)."] {
        let entry = skill("pdf", "Read forms.md.");
        let run = scan(&[(PDF, &entry), ("skills/pdf/forms.md", link)]);
        assert_eq!(levels(&run), "warning", "{link}");
    }
    for path in [
        "CHANGELOG.md",
        "expected_outputs/report.md",
        "sample-report.md",
    ] {
        assert_eq!(page_gives(path, ""), "", "{path}");
    }
}

#[test]
fn what_git_ignores_is_made_at_run_time() {
    let with = |path, patterns| {
        let entry = skill("pdf", "Read `output/forms.json`.");
        levels(&scan(&[
            (PDF, &entry),
            ("skills/pdf/output/keep.txt", ""),
            (path, patterns),
        ]))
    };
    assert_eq!(
        with("skills/pdf/output/.gitignore", "*\r\n!.gitignore\r\n"),
        ""
    );
    assert_eq!(with(".gitignore", "\u{feff}*.json\n"), "");
    assert_eq!(with(".gitignore", "*.json\n!forms.json\n"), "error");
    assert_eq!(with(".gitignore", "*.log\n"), "error");
}

#[test]
fn an_asset_that_a_pattern_for_its_whole_type_kept_out_of_git_is_missing() {
    let ignoring = |patterns| {
        scan(&[
            (PDF, &skill("pdf", "See `assets/overview.png` first.")),
            ("skills/pdf/assets/form.txt", ""),
            (".gitignore", patterns),
        ])
    };
    let finding = ignoring("*.png\n").only("skill/broken-reference");
    assert!(text(&finding["help"]).contains("git add --force"));
    assert_eq!(levels(&ignoring("overview.png\n")), "");
    let log = skill("pdf", "If it fails, read `assets/run.log`.");
    let run = scan(&[
        (PDF, &log),
        ("skills/pdf/assets/a.txt", ""),
        (".gitignore", "*.log\n"),
    ]);
    assert_eq!(levels(&run), "");
}

#[test]
fn a_file_to_see_for_an_example_is_further_reading() {
    let see = |purpose| {
        levels(&never_there(&format!(
            "See [the chart](assets/bar.tsx) for {purpose}."
        )))
    };
    assert_eq!(see("a basic example"), "warning");
    assert_eq!(see("the steps"), "error");
}

#[test]
fn a_file_of_a_sibling_that_the_sentence_names_is_not_missing() {
    let beside_glaze = |body: &str| {
        scan(&[
            (PDF, &skill("pdf", body)),
            ("skills/glaze/SKILL.md", &skill("glaze", "")),
            ("skills/glaze/references/cones.md", ""),
        ])
    };
    let named = [
        "Load /studio:glaze, and read\n`references/cones.md` there.",
        "From glaze:\n\n- `references/cones.md`",
        "## From the glaze skill\n\n- `references/cones.md`",
        "| Skill | File |\n|---|---|\n| glaze | `references/cones.md` |",
    ];
    each_gives("", &named, beside_glaze);
    each_gives("error", &["Read `references/cones.md`."], beside_glaze);
    each_gives(
        "warning",
        &["In glaze, read [it](references/cones.md)."],
        beside_glaze,
    );
}

#[test]
fn a_bare_name_is_still_right_after_its_file_moves() {
    let moved = |body: &str| {
        let repo = Repo::new();
        repo.write(PDF, skill("pdf", body))
            .write("skills/pdf/fill.py", PROGRAM)
            .commit();
        repo.rename("skills/pdf/fill.py", FILL).check_change()
    };
    let names = [
        "### fill.py",
        "1. **fill.py** fills.",
        "`fill.py` fills.",
        "See [fill.py](https://example.org).",
        "```\npdf/\n└── fill.py\n```",
        "```sh\ncd scripts\npython fill.py\n```",
    ];
    each_gives("", &names, moved);
    each_gives(
        "error",
        &["Run `fill.py`.", "```sh\npython fill.py\n```"],
        moved,
    );
}

#[test]
fn a_moved_directory_is_called_moved_and_its_fix_keeps_the_slash() {
    let repo = committed("The guides are in `skills/pdf/references/`, and `docs/api.md` is not.");
    let run = repo
        .rename("skills/pdf/references", "skills/pdf/guides")
        .check_change();
    let finding = run.only("skill/broken-reference");
    assert!(
        text(&finding["message"])
            .starts_with("This change moves `skills/pdf/references/` to `skills/pdf/guides`")
    );
    assert_eq!(finding["fix"]["edits"][0]["text"], "skills/pdf/guides/");
}

#[test]
fn no_fix_edits_a_diagram() {
    for body in [
        "```\npdf\n├── scripts/fill.py  # fills\n```",
        "```mermaid\ngraph TD\n  a --> b[scripts/fill.py]\n```",
    ] {
        let run = committed(body)
            .rename(FILL, "skills/pdf/bin/fill.py")
            .check_change();
        let finding = run.only("skill/broken-reference");
        assert!(
            finding["level"] == "warning" && finding["fix"].is_null(),
            "{finding}"
        );
    }
}

#[test]
fn no_fix_links_from_one_plugin_into_another() {
    let fix_after_a_move_to = |path: &str| {
        let repo = Repo::new();
        for name in ["p", "q"] {
            repo.write(
                &format!("{name}/.claude-plugin/plugin.json"),
                format!("{{\"name\": \"{name}\"}}"),
            );
        }
        repo.write("p/skills/a/SKILL.md", skill("a", "Read [it](g.md)."))
            .write("p/skills/a/g.md", "A guide.\n")
            .commit();
        repo.rename("p/skills/a/g.md", path)
            .check_change()
            .only("skill/broken-reference")["fix"]
            .clone()
    };
    assert!(fix_after_a_move_to("q/g.md").is_null());
    assert_eq!(fix_after_a_move_to("shared/g.md")["safe"], false);
    assert_eq!(fix_after_a_move_to("p/docs/g.md")["safe"], true);
}

#[test]
fn a_fix_percent_encodes_a_link_and_so_clears_its_finding() {
    let repo = committed("Read [references/guide.md](references/guide.md#top).");
    repo.rename(GUIDE, "skills/pdf/references/c#-notes (é).md");
    assert_eq!(repo.check(&["--base", "HEAD", "--fix"]).code, 0);
    assert!(
        repo.read(PDF)
            .contains("(references/c%23-notes%20%28é%29.md#top)")
    );
    assert_eq!(levels(&repo.check(&[])), "");
}

#[test]
fn an_agents_path_is_judged_by_the_same_words() {
    let removed = |body: &str| {
        let repo = Repo::new();
        repo.write(".claude/agents/a.md", skill("a", body))
            .write("notes/a.md", "Notes.\n")
            .commit();
        repo.remove("notes").check_change()
    };
    each_gives(
        "error",
        &["Read `${CLAUDE_PROJECT_DIR}/notes/a.md`."],
        removed,
    );
    each_gives(
        "warning",
        &["See also `${CLAUDE_PROJECT_DIR}/notes/a.md`."],
        removed,
    );
    each_gives(
        "",
        &["Write it to `${CLAUDE_PROJECT_DIR}/notes/a.md`."],
        removed,
    );
}

#[test]
fn what_one_line_has_the_agent_write_another_may_have_it_read() {
    let writes = "Store the map in a JSON file at: [run/map.json](run/map.json)\n\n";
    let then = |next: &str| with_no_folders(&format!("{writes}{next}"));
    each_gives(
        "",
        &["Read [it](./run/map.json).", "Read [the log](run/log.txt)."],
        then,
    );
    each_gives("error", &["Read [the guide](guide.md)."], then);
}

#[test]
fn the_skills_own_script_is_needed_whatever_it_works_on() {
    let orders = [
        "## Step 3: Write release notes\n\nRun `python scripts/fill.py`.",
        "## Update the changelog\n\n- Run `scripts/fill.py`.",
        "## Changelog\n\n```sh\npython scripts/fill.py\n```",
        "Run `scripts/fill.py` on your project.",
        "Run `python scripts/fill.py` in your project root.",
        "In the user's repository, run `python ${CLAUDE_SKILL_DIR}/scripts/fill.py`.",
        "Run `scripts/fill.py` to list planned releases.",
        "Generate the report with `scripts/fill.py`.",
    ];
    each_gives("error", &orders, deleted);
    each_gives("warning", &["It ships with `scripts/fill.py`."], deleted);
}

#[test]
fn a_code_block_that_runs_a_script_which_was_never_committed_is_an_error() {
    let with_scripts = |body: &str| scan(&[(PDF, &skill("pdf", body)), (FILL, PROGRAM)]);
    let anchored = "```sh\npython ${CLAUDE_SKILL_DIR}/scripts/gone.py a.pdf\n```";
    let bare = "```sh\npython scripts/gone.py a.pdf\n```";
    each_gives("error", &[anchored, bare], with_scripts);
    each_gives("error", &[anchored], with_no_folders);
    each_gives("", &[bare], with_no_folders);
    let others = [
        "```sh\ncd app\npython scripts/gone.py\n```",
        "```sh\npython scripts/your_script.py\n```",
        "```sh\n# python scripts/gone.py\n```",
        "```yaml\nrun: python scripts/gone.py\n```",
        "```sh\nbash ${CLAUDE_PLUGIN_ROOT}/hooks/gone.sh\n```",
    ];
    each_gives("", &others, with_scripts);
}

#[test]
fn a_path_that_may_be_the_readers_does_not_block() {
    let doubtful = [
        "Use `assets/icon.png` as the icon in your Expo project.",
        "In a Rails app, read `assets/application.js` first.",
        "End the description with: See [CONTRIBUTING](CONTRIBUTING.md).",
    ];
    each_gives("warning", &doubtful, never_there);
    let others = [
        "If the repository has an `assets/test.sh`, run it.",
        "Read `references/LANG.md`, where LANG is the language.",
        "Use `references/log.md` instead of the former `references/notes.md`.",
        "Read [the record](docs/adr/NNNN-title.md).",
    ];
    each_gives("", &others, never_there);
    let lists = [
        "## Files this skill generates\n\n- `assets/report.pdf`",
        "## A typical Hugo site\n\n- `assets/css/main.css` - styles",
        "- Bad: `assets/IMG_001.png`",
    ];
    each_gives("", &lists, with_no_folders);
}
