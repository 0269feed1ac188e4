//! The flags of bundled scripts.

use super::*;

const SCRIPT: &str = "skills/pdf/scripts/fill.py";
const PAGE: &str = "skills/pdf/SKILL.md";

fn argparse(lines: &str) -> String {
    format!("import argparse\n\np = argparse.ArgumentParser()\n{lines}\n")
}

/// The flags that a scan finds unknown in `command`.
fn unknown(script: &str, command: &str) -> Vec<String> {
    let page = skill("pdf", &format!("```sh\n{command}\n```"));
    let found = changed(&[(SCRIPT, script), (PAGE, &page)], &[])
        .check(&[])
        .findings("new");
    let flags = found.iter().filter(|it| it["rule"] == "stale/unknown-flag");
    flags
        .map(|it| text(&it["data"]["flag"]).to_owned())
        .collect()
}

#[test]
fn a_reference_page_is_checked_against_the_script_of_another_skill() {
    let repo = Repo::without_git();
    repo.write(SCRIPT, argparse("p.add_argument('--out')"))
        .write(PAGE, skill("pdf", ""))
        .write(
            "skills/tax/SKILL.md",
            skill("tax", "See [it](references/run.md)."),
        )
        .write("skills/tax/scripts/open.sh", "echo open\n")
        .write(
            "skills/tax/references/run.md",
            format!("```sh\npython {SCRIPT} --nope\n```\n"),
        );
    let found = repo.check(&[]).only("stale/unknown-flag");
    assert_eq!(found["path"], "skills/tax/references/run.md");
}

#[test]
fn the_script_is_found_however_the_command_names_it() {
    let script = argparse("p.add_argument('--flatten')");
    for command in [
        "python3 scripts/fill.py <input file> [--fast]",
        "$ uv run \"${CLAUDE_SKILL_DIR}/scripts/fill.py\" \\\n  --flatten x --fast=1 | jq --raw",
        "python ~/.claude/skills/pdf/scripts/fill.py --fast",
        "cd scripts && python -u fill.py --fast",
        "python -m scripts.fill --fast",
    ] {
        assert_eq!(unknown(&script, command), ["--fast"], "{command}");
    }
    let others = "pytest scripts/fill.py --fast\npython ~/.claude/skills/other/scripts/fill.py --fast\npython scripts/fill.py -- --fast";
    assert_eq!(unknown(&script, others), NOTHING);
}

#[test]
fn argparse_takes_help_short_flags_negations_and_a_unique_start() {
    let script = argparse(
        "p.add_argument('-o', '--out')\np.add_argument('--outline')\np.add_argument('--cache', action=argparse.BooleanOptionalAction)",
    );
    assert_eq!(
        unknown(
            &script,
            "python scripts/fill.py -h --help -ofile --out --outl --no-cache -1 --ou -x"
        ),
        ["--ou", "-x"]
    );
    let strict = script.replace("Parser()", "Parser(allow_abbrev=False)");
    assert_eq!(
        unknown(&strict, "python scripts/fill.py --outl"),
        ["--outl"]
    );
}

#[test]
fn a_parser_that_may_take_more_is_not_judged() {
    for lines in [
        "p.parse_known_args()",
        "p.add_argument('rest', nargs=argparse.REMAINDER)",
        "for name in NAMES:\n    p.add_argument(f'--{name}')",
        "import common\ncommon.add_flags(p)",
        "q = argparse.ArgumentParser(parents=[shared()])",
        "import sys\nfast = '--fast' in sys.argv",
    ] {
        assert_eq!(
            unknown(&argparse(lines), "python scripts/fill.py --fast"),
            NOTHING,
            "{lines}"
        );
    }
    let own = argparse("def add(q):\n    q.add_argument('--slow')\nadd(p)");
    assert_eq!(
        unknown(&own, "python scripts/fill.py --slow --fast"),
        ["--fast"]
    );
}

#[test]
fn click_takes_no_abbreviation() {
    let script = "import click\n\n@click.command()\n@click.option('--shout/--no-shout', '-s')\n@click.version_option()\ndef main(shout): pass\n";
    assert_eq!(
        unknown(
            script,
            "python scripts/fill.py --no-shout -s --version --sh"
        ),
        ["--sh"]
    );
    let shared = format!(
        "from common import options\n{}",
        script.replace("@click.version", "@options\n@click.version")
    );
    assert_eq!(unknown(&shared, "python scripts/fill.py --sh"), NOTHING);
}

#[test]
fn a_lost_flag_is_one_finding_on_the_script() {
    let (old, page) = (
        argparse("p.add_argument('--flatten')"),
        skill("pdf", "Run `python scripts/fill.py --flatten=1`."),
    );
    let repo = changed(
        &[(SCRIPT, &old), (PAGE, &page)],
        &[(SCRIPT, &old.replace("flatten", "merge"))],
    );
    assert_eq!(
        repo.check_change().new_findings(),
        [format!("warning stale/flag {SCRIPT}:4")]
    );
    assert!(fixed(&repo, PAGE).contains("--merge=1"));

    let opposite = changed(
        &[(SCRIPT, &old), (PAGE, &page)],
        &[(SCRIPT, &old.replace("--", "--no-"))],
    );
    assert_eq!(
        opposite.check_change().only("stale/flag")["fix"]["safe"],
        false
    );
}

#[test]
fn a_plugins_script_counts_and_the_repositorys_own_program_does_not() {
    let (old, new) = (argparse("p.add_argument('--flatten')"), argparse(""));
    let base = [
        (".claude-plugin/plugin.json", r#"{"name": "kit"}"#),
        ("tools/fill.py", &old),
    ];
    let head = [("tools/fill.py", &*new)];
    assert_told_apart(
        "commands/go.md",
        &["`python ${CLAUDE_PLUGIN_ROOT}/tools/fill.py --flatten`"],
        &[],
        &base,
        &head,
    );
    assert_told_apart(
        "AGENTS.md",
        &[],
        &["`python tools/fill.py --flatten`"],
        &base,
        &head,
    );
}

#[test]
fn a_flag_that_is_read_in_another_way_is_no_rename() {
    let (old, page) = (
        argparse("p.add_argument('--dry-run')\n\n\nif not a.dry_run: wipe()"),
        skill("pdf", "Run `python scripts/fill.py --dry-run`."),
    );
    let is_safe = |new: &str| {
        changed(&[(SCRIPT, &old), (PAGE, &page)], &[(SCRIPT, new)])
            .check_change()
            .only("stale/flag")["fix"]["safe"]
            == true
    };
    assert!(is_safe(
        &old.replace("dry-run", "preview")
            .replace("dry_run", "preview")
    ));
    assert!(!is_safe(
        &old.replace("dry-run", "apply")
            .replace("not a.dry_run", "a.apply")
    ));
}
