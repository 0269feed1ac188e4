//! Names of code in code spans.

use super::*;

const OLD: &str = "def open_kiln(host):\n    return host\n\n\ndef fire(host):\n    return 1\n";
const BASE: Files<'_> = &[("src/api.py", OLD)];
const REMOVED: Files<'_> = &[("src/api.py", "def other():\n    pass\n")];
const PAGE: (&str, &str) = ("AGENTS.md", "Start with `open_kiln(host)`.\n");

#[test]
fn a_rename_is_told_on_its_line_and_fixed() {
    let renamed = OLD.replace("open_kiln", "connect_kiln");
    let repo = changed(&[BASE[0], PAGE], &[("src/api.py", &renamed)]);
    let run = repo.check_change();
    assert_eq!(run.new_findings(), ["warning stale/symbol src/api.py:1"]);
    assert_eq!(
        messages(&run),
        ["This change renames `open_kiln` to `connect_kiln`, but `AGENTS.md:1` still names it."]
    );
    assert_eq!(
        fixed(&repo, "AGENTS.md"),
        "Start with `connect_kiln(host)`.\n"
    );
}

#[test]
fn another_function_in_its_place_is_only_suggested() {
    let other = OLD.replace(
        "open_kiln(host):\n    return host",
        "close_kiln(host):\n    return None",
    );
    let finding = changed(&[BASE[0], PAGE], &[("src/api.py", &other)])
        .check_change()
        .only("stale/symbol");
    assert_eq!(finding["fix"]["safe"], false);
}

#[test]
fn only_a_compound_name_in_a_code_span_counts() {
    let sound = [
        "Call open_kiln first.",
        "Call `fire()`.",
        "```python\nopen_kiln(host)\n```",
        "See `open_kiln.py` and `docs/open_kiln`.",
        "`open_kiln` is deprecated.",
    ];
    assert_told_apart(
        "AGENTS.md",
        &["Call `api.open_kiln`."],
        &sound,
        BASE,
        REMOVED,
    );
}

#[test]
fn a_word_that_survives_in_code_or_configuration_is_sound_and_one_in_a_comment_is_not() {
    let is_stale = |other: (&str, &str)| goes_stale(PAGE, &[BASE[0], other], REMOVED);
    assert!(!is_stale(("web/client.ts", "call('open_kiln');\n")));
    assert!(!is_stale(("deploy/app.yaml", "hook: open_kiln\n")));
    assert!(!is_stale(("src/open_kiln.py", "pass\n")));
    assert!(is_stale((
        "web/client.ts",
        "// as open_kiln did\ncall(); // open_kiln\n"
    )));
    assert!(is_stale((
        "src/b.py",
        "a = 1  # open_kiln\nreopen_kilns()\n"
    )));
    assert!(is_stale(("docs/guide.md", "`open_kiln`\n")));
    assert!(!goes_stale(
        PAGE,
        BASE,
        &[
            REMOVED[0],
            ("src/core.py", "def open_kiln():\n    return 2\n")
        ]
    ));
}

#[test]
fn a_test_defines_nothing() {
    assert!(!goes_stale(
        PAGE,
        &[("tests/test_api.py", OLD)],
        &[("tests/test_api.py", GONE)]
    ));
}

#[test]
fn a_shipped_skill_means_only_the_code_that_it_bundles() {
    let (page, text) = ("skills/kiln/SKILL.md", [PAGE.1]);
    assert_told_apart(page, &[], &text, BASE, REMOVED);
    let script = "skills/kiln/scripts/api.py";
    assert_told_apart(
        page,
        &text,
        &[],
        &[(script, OLD)],
        &[(script, REMOVED[0].1)],
    );
}

#[test]
fn a_shipped_skill_that_is_pinned_here_describes_the_repository() {
    let repo = changed(BASE, &[]);
    let pin = format!(
        "metadata:\n  source_commit: \"{}\"\n---\n",
        repo.git(&["rev-parse", "HEAD"]).trim()
    );
    let pinned = skill("kiln", PAGE.1).replace("job.\n---\n", &format!("job.\n{pin}"));
    repo.write("skills/kiln/SKILL.md", pinned).commit();
    let run = repo.write("src/api.py", REMOVED[0].1).check_change();
    assert_eq!(run.new_findings(), ["warning stale/symbol src/api.py:1"]);
}

/// Commits `head`, and takes the object of the untouched file `path` out of the clone.
fn without_object(path: &str, head: Files<'_>) -> Run {
    let repo = changed(&[BASE[0], PAGE, (path, "unrelated = 1\n")], head);
    repo.commit();
    let id = repo.git(&["rev-parse", &format!("HEAD:{path}")]);
    repo.remove(&format!(".git/objects/{}/{}", &id[..2], id[2..].trim()));
    repo.check(&["--base", "HEAD~1", "--head", "HEAD"])
}

#[test]
fn other_code_is_read_only_once_a_mention_matches_and_what_cannot_be_is_a_gap() {
    let unnamed = without_object(
        "src/far.py",
        &[("src/api.py", &OLD.replace("def fire", "def fire_all"))],
    );
    assert_eq!((unnamed.code, unnamed.list("gaps").len()), (0, 0));
    let named = without_object("src/far.py", REMOVED);
    assert_eq!(messages(&named), NOTHING);
    assert_eq!(named.list("gaps")[0]["kind"], "unsearched-file");
}
