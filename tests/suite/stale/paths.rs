//! Paths, patterns and anchors.

use super::*;

const ROUTES: &str = "export const routes = [];\n";
const BASE: Files<'_> = &[
    ("src/api/user-routes.ts", ROUTES),
    ("src/main.ts", "main();\n"),
];
const MOVED: Files<'_> = &[
    ("src/api/user-routes.ts", GONE),
    ("services/api/user-routes.ts", ROUTES),
];
const DELETED: Files<'_> = &[("src/api/user-routes.ts", GONE)];

#[test]
fn a_move_is_told_on_the_moved_file_and_fixed_in_each_manner_of_writing() {
    let page = "See `src/api/user-routes.ts:12`, [src/api/user-routes.ts](./src/api/user-routes.ts#L3) and src/api/.\n";
    let repo = changed(&[BASE, &[("AGENTS.md", page)]].concat(), MOVED);
    let run = repo.check_change();
    assert_eq!(
        run.new_findings(),
        ["warning stale/path services/api/user-routes.ts:1"]
    );
    assert_eq!(
        messages(&run),
        [
            "This change moves `src/api` to `services/api`, but `AGENTS.md:1` still names what was there."
        ]
    );
    assert_eq!(fixed(&repo, "AGENTS.md"), page.replace("src/", "services/"));
}

#[test]
fn every_kind_of_page_is_searched() {
    for page in [
        "CLAUDE.md",
        "src/AGENTS.md",
        ".claude/agents/coder.md",
        ".claude/commands/ship.md",
        ".claude/rules/api.md",
        ".cursor/rules/api.mdc",
        ".github/copilot-instructions.md",
        ".github/prompts/ship.prompt.md",
    ] {
        let text = "---\nname: coder\ndescription: Codes.\n---\nRead `src/api/user-routes.ts`.\n";
        assert!(goes_stale((page, text), BASE, DELETED), "{page}");
    }
    let imported = [
        ("CLAUDE.md", "@docs/guide.md\n"),
        ("docs/other.md", "Read `src/api/user-routes.ts`.\n"),
    ];
    assert!(goes_stale(
        ("docs/guide.md", imported[1].1),
        &[BASE, &imported].concat(),
        DELETED
    ));
    assert!(!goes_stale(
        ("docs/guide.md", "Nothing.\n"),
        &[BASE, &imported].concat(),
        DELETED
    ));
}

#[test]
fn records_samples_and_others_files_are_passed_over() {
    let text = "Read `src/api/user-routes.ts`.\n";
    for page in [
        "templates/app/AGENTS.md",
        "docs/archive/AGENTS.md",
        "docs/adr/AGENTS.md",
        "docs/plans/CLAUDE.md",
        "tests/fixtures/AGENTS.md",
        "vendor/lib/AGENTS.md",
    ] {
        assert!(!goes_stale((page, text), BASE, DELETED), "{page}");
    }
    let with_log = [BASE, &[("CLAUDE.md", "@CHANGELOG.md\n")]].concat();
    assert!(!goes_stale(("CHANGELOG.md", text), &with_log, DELETED));
}

#[test]
fn the_words_around_a_path_say_whether_it_is_relied_on() {
    let stale = [
        "Routes are in src/api/user-routes.ts.",
        "```sh\nnode src/api/user-routes.ts\n```",
        "```ts\nimport { routes } from 'src/api/user-routes.ts';\n```",
        "```ts\n// src/api/user-routes.ts\nconst a = 1;\n```",
        "- Read `src/api/user-routes.ts`.\n- Call nothing deprecated.",
        "Add new routes to `src/api/user-routes.ts`.",
        "Routes (e.g. login) are in `src/api/user-routes.ts`.",
        "See `src/api/user-routes.ts::login`.",
        "See `src/api/*.ts`.",
        "See [routes](mdc:src/api/user-routes.ts).",
        "See [routes](/src/api/user-routes.ts).",
        "## Database migrations\n\nRead `src/api/user-routes.ts`.",
    ];
    let sound = [
        "`src/api/user-routes.ts` was removed.",
        "We no longer keep routes in `src/api/user-routes.ts`.",
        "Routes (formerly `src/api/user-routes.ts`) are generated.",
        "## Changelog\n\n- Split `src/api/user-routes.ts`.",
        "These were removed:\n\n- `src/api/user-routes.ts`",
        "Write the result to `src/api/user-routes.ts`.",
        "Name it after its subject, for example `src/api/user-routes.ts`.",
        "Routes are usually in `src/api/user-routes.ts` or similar.",
        "```markdown\nRead `src/api/user-routes.ts`.\n```",
        "```ts\nread('src/api/user-routes.ts');\n```",
        "[src/api/user-routes.ts](https://git.example/acme/other)",
    ];
    assert_told_apart("AGENTS.md", &stale, &sound, BASE, DELETED);
}

#[test]
fn a_path_that_still_resolves_from_any_start_is_sound() {
    let base = [BASE, &[("web/src/api/user-routes.ts", "web();\n")]].concat();
    let page = "Read `src/api/user-routes.ts`.\n";
    assert!(!goes_stale(("web/AGENTS.md", page), &base, DELETED));
    assert!(goes_stale(("AGENTS.md", page), &base, DELETED));
}

#[test]
fn a_shipped_page_means_the_root_only_in_a_link() {
    let base = [
        BASE,
        &[(".claude-plugin/plugin.json", r#"{"name": "kit"}"#)],
    ]
    .concat();
    let (stale, sound) = (
        ["Read [it](../src/api/user-routes.ts)."],
        ["Read `src/api/user-routes.ts`."],
    );
    assert_told_apart("commands/ship.md", &stale, &sound, &base, DELETED);
}

#[test]
fn the_end_of_a_path_counts_if_it_was_unique_and_is_gone() {
    let stale = ["See `api/user-routes.ts`.", "See `user-routes.ts`."];
    assert_told_apart(
        "AGENTS.md",
        &stale,
        &["See user-routes.ts.", "See `api`."],
        BASE,
        DELETED,
    );
    assert_told_apart("AGENTS.md", &[], &stale, BASE, MOVED);
    let twice = [BASE, &[("old/api/user-routes.ts", "old();\n")]].concat();
    assert_told_apart(
        "AGENTS.md",
        &[],
        &stale,
        &twice,
        &[DELETED[0], ("old/api/user-routes.ts", GONE)],
    );
    assert!(!goes_stale(
        ("AGENTS.md", "See `main.ts`.\n"),
        BASE,
        &[("src/main.ts", GONE)]
    ));
}

#[test]
fn a_lone_name_must_be_a_file_that_is_gone_everywhere_and_no_dotfile() {
    let is_stale = |name: &str, others: Files<'_>| {
        let page = format!("Read `{name}`.\n");
        goes_stale(
            ("AGENTS.md", &page),
            &[&[(name, "a\n")], others].concat(),
            &[(name, GONE)],
        )
    };
    assert!(is_stale("setup.sh", &[]));
    assert!(!is_stale("setup.sh", &[("tools/setup.sh", "b\n")]));
    assert!(!is_stale(".eslintrc.js", &[]));
    assert!(!is_stale("package.json", &[]));
}

#[test]
fn outputs_links_conventions_and_data_are_passed_over() {
    let is_stale = |page: &str, path: &str, more: Files<'_>| {
        goes_stale(
            ("AGENTS.md", page),
            &[(path, "a\n")],
            &[&[(path, GONE)], more].concat(),
        )
    };
    assert!(is_stale("Read `out/app.js`.", "out/app.js", &[]));
    assert!(!is_stale(
        "Read `out/app.js`.",
        "out/app.js",
        &[(".gitignore", "out/\n")]
    ));
    assert!(!is_stale(
        "Skills go in `.claude/skills/`.",
        ".claude/skills/a/notes.md",
        &[]
    ));
    assert!(!is_stale("Read `state/last.json`.", "state/last.json", &[]));
    assert!(is_stale(
        "Read [it](state/last.json).",
        "state/last.json",
        &[]
    ));

    let repo = changed(
        &[
            ("AGENTS.md", "Read `alias/app.js`.\n"),
            ("real/app.js", "a\n"),
        ],
        &[],
    );
    repo.link("alias", "real").commit();
    assert_eq!(messages(&repo.remove("alias").check_change()), NOTHING);
}

#[test]
fn one_fault_keeps_one_finding() {
    let own = skill("api", "Read `src/api/user-routes.ts`.");
    let base = [
        BASE,
        &[
            (".claude/skills/api/SKILL.md", &*own),
            ("CLAUDE.md", "@src/api/user-routes.ts\n"),
        ],
    ]
    .concat();
    assert_eq!(
        changed(&base, DELETED).check_change().new_findings(),
        [
            "error skill/broken-reference .claude/skills/api/SKILL.md:5",
            "error instructions/broken-import CLAUDE.md:1"
        ]
    );
}

#[test]
fn a_skill_that_was_installed_from_elsewhere_does_not_describe_the_repository() {
    let lock =
        r#"{"version": 1, "skills": {"api": {"source": "acme/skills", "sourceType": "github"}}}"#;
    let (page, text) = (".agents/skills/api/SKILL.md", ["See `api/user-routes.ts`."]);
    assert_told_apart(page, &text, &[], BASE, DELETED);
    assert_told_apart(
        page,
        &[],
        &text,
        &[BASE, &[("skills-lock.json", lock)]].concat(),
        DELETED,
    );
}

#[test]
fn a_pattern_that_matched_and_matches_nothing_follows_the_move() {
    for (page, fields) in [
        (
            ".claude/rules/api.md",
            "paths:\n  - \"src/api/**\"\n  - \"src/*.ts\"",
        ),
        (".cursor/rules/api.mdc", "globs: *.md,src/api/*.{ts,js}"),
        (
            ".github/instructions/api.instructions.md",
            "applyTo: 'src/api/**/*.ts'",
        ),
    ] {
        let text = format!("---\n{fields}\n---\nValidate input.\n");
        let repo = changed(&[BASE, &[(page, &text)]].concat(), MOVED);
        assert!(
            messages(&repo.check_change())[0].ends_with("which matches no file now."),
            "{page}"
        );
        assert_eq!(fixed(&repo, page), text.replace("src/api", "services/api"));
    }
}

#[test]
fn a_pattern_that_still_matches_or_never_did_is_sound() {
    let rule = |globs: &str| format!("---\npaths: [{globs}]\n---\nValidate input.");
    let stale = [rule("\"**/*-routes.ts\"")];
    let sound = [
        rule("\"src/**\""),
        rule("\"lib/**\""),
        rule("\"**/*-routes.ts\", \"**/main.ts\""),
    ];
    let [stale, sound] =
        [&stale[..], &sound].map(|all| all.iter().map(String::as_str).collect::<Vec<_>>());
    assert_told_apart(".claude/rules/api.md", &stale, &sound, BASE, DELETED);
}

#[test]
fn a_lost_anchor_is_a_note_with_a_fix() {
    let page = skill(
        "a",
        "Read [fields](references/f.md#form-fields) and [below](#steps).\n\n## Steps",
    );
    let base = [
        ("skills/a/SKILL.md", &*page),
        ("skills/a/references/f.md", "# Forms\n\n## Form `fields`\n"),
    ];
    let repo = changed(
        &base,
        &[("skills/a/references/f.md", "# Forms\n\n## Inputs, all\n")],
    );
    assert_eq!(
        repo.check_change().new_findings(),
        ["note stale/anchor skills/a/references/f.md:3"]
    );
    assert!(fixed(&repo, "skills/a/SKILL.md").contains("f.md#inputs-all)"));

    let kept = "# Forms\n\n<a id=\"form-fields\"></a>\n## Inputs\n";
    assert_eq!(said(&base, &[("skills/a/references/f.md", kept)]), NOTHING);
    assert_eq!(
        said(
            &base,
            &[("skills/a/SKILL.md", &page.replace("## Steps", "## Plan"))]
        )
        .len(),
        1
    );
}

#[test]
fn a_submodule_that_goes_is_a_path_too() {
    let repo = changed(&[("AGENTS.md", "Run `pip install -e tools/kiln`.\n")], &[]);
    repo.submodule("tools/kiln", &"1".repeat(40)).commit();
    repo.git(&["rm", "-q", "--cached", "tools/kiln"]);
    assert_eq!(messages(&repo.check(&["--staged"])).len(), 1);
}

#[test]
fn a_local_skills_path_from_the_root_is_fixed_with_the_rest() {
    let (page, text) = (
        ".claude/skills/api/SKILL.md",
        skill("api", "Edit `src/api/user-routes.ts`."),
    );
    let repo = changed(&[BASE, &[(page, &text)]].concat(), MOVED);
    repo.commit();
    assert_eq!(fixed(&repo, page), text.replace("src/", "services/"));
}

#[test]
fn a_line_that_tells_of_the_move_is_left_alone() {
    let sound = [
        "Routes moved from `src/api/user-routes.ts`.",
        "Use `services/api/user-routes.ts`, not `src/api/user-routes.ts`.",
    ];
    assert_told_apart("AGENTS.md", &[], &sound, BASE, MOVED);
}

#[test]
fn a_script_that_is_run_from_here_must_be_here() {
    let (base, head) = (
        [("setup.py", "setup()\n")],
        [("setup.py", GONE), ("tools/setup.py", "setup()\n")],
    );
    assert_told_apart(
        "AGENTS.md",
        &["Run `./setup.py`.", "Run `python setup.py`."],
        &["See `setup.py`."],
        &base,
        &head,
    );
}

#[test]
fn a_name_with_brackets_is_a_path_if_the_base_had_it() {
    let path = "app/[id]/page.tsx";
    assert!(goes_stale(
        ("AGENTS.md", &format!("See `{path}`.\n")),
        &[(path, "a\n"), ("app/b.ts", "b\n")],
        &[(path, GONE)]
    ));
}

#[test]
fn a_fix_renames_a_links_text_and_leaves_what_is_not_certain() {
    let command = "Routes: !`cat src/api/user-routes.ts`\n";
    let base = [
        BASE,
        &[
            (
                "AGENTS.md",
                "[`user-routes.ts`](src/api/user-routes.ts)\nNever edit `src/api/`.\n",
            ),
            (".claude/commands/go.md", command),
        ],
    ]
    .concat();
    let repo = changed(&base, &[DELETED[0], ("src/users.ts", ROUTES)]);
    repo.check(&["--base", "HEAD", "--fix"]);
    assert_eq!(
        repo.read("AGENTS.md"),
        "[`users.ts`](src/users.ts)\nNever edit `src/api/`.\n"
    );
    assert_eq!(repo.read(".claude/commands/go.md"), command);

    let empty = said(
        &[
            ("AGENTS.md", "See `pkg/a/__init__.py`.\n"),
            ("pkg/a/__init__.py", ""),
        ],
        &[("pkg", GONE), ("tests/__init__.py", "")],
    );
    assert!(empty[0].starts_with("This change removes"), "{empty:?}");
}
