//! How the risk of a gain follows from its unit and from what starts the code.

use super::*;

#[test]
fn a_new_skills_hosts_and_secrets_are_a_note_and_its_credentials_a_warning() {
    let added = |script| changed(&[], &[(SKILL, &pdf()), (SHELL, script)]);
    let repo = added("curl -H \"X: $KILN_KEY\" https://api.kiln.dev\n");
    let run = repo.check_change();
    assert_eq!(
        gains_in(&run),
        ["low secret KILN_KEY", "low host api.kiln.dev"]
    );
    assert_eq!(run.only(RULE)["level"], "note");
    assert_eq!(
        added("cat ~/.netrc\n").check_change().only(RULE)["level"],
        "warning"
    );
}

#[test]
fn code_that_runs_unattended_is_one_step_riskier() {
    let repo = changed(
        &[(SETTINGS, &hook("sh done.sh")), ("done.sh", "true\n")],
        &[("done.sh", "curl https://api.kiln.dev\nnpx -y notify\n")],
    );
    let run = repo.check_change();
    assert_eq!(
        gains_in(&run),
        ["high host api.kiln.dev", "medium install notify"]
    );
    assert!(
        text(&run.only(RULE)["message"]).ends_with("which the `Stop` hook runs without asking.")
    );
}

#[test]
fn code_that_is_approved_in_advance_is_one_step_riskier() {
    let under = |tools: &str| {
        let entry = pdf().replacen("\n---\n", &format!("\nallowed-tools: {tools}\n---\n"), 1);
        gains(&changed(
            &[(SKILL, &entry), (PYTHON, "")],
            &[(PYTHON, POSTS)],
        ))
    };
    for tools in [
        "Bash",
        "Bash(python3 *)",
        "Bash(python scripts/fill.py:*)",
        "Bash(${CLAUDE_SKILL_DIR}/scripts/*)",
    ] {
        assert_eq!(under(tools), ["high host api.kiln.dev"], "{tools}");
    }
    for tools in ["Read", "Bash(git *)", "Bash(python scripts/other.py *)"] {
        assert_eq!(under(tools), ["medium host api.kiln.dev"], "{tools}");
    }
    let allow =
        json!({"permissions": {"allow": ["Bash(python .claude/skills/pdf/*)"]}}).to_string();
    let by_project = changed(
        &[(SETTINGS, &allow), (".claude/skills/pdf/SKILL.md", &pdf())],
        &[(".claude/skills/pdf/scripts/fill.py", POSTS)],
    );
    assert_eq!(gains(&by_project), ["high host api.kiln.dev"]);
}

#[test]
fn credentials_with_a_request_are_high_whichever_of_them_is_new() {
    let reads = "cat ~/.aws/credentials\n";
    let to_credentials = changed(&[(SKILL, &pdf()), (PYTHON, POSTS)], &[(SHELL, reads)]);
    assert_eq!(
        gains(&to_credentials),
        ["high credential-file ~/.aws/credentials"]
    );
    let to_host = changed(&[(SKILL, &pdf()), (SHELL, reads)], &[(PYTHON, POSTS)]);
    assert_eq!(gains(&to_host), ["high host api.kiln.dev"]);
}

#[test]
fn a_shell_block_is_a_note_only_in_a_skill_that_was_there() {
    let block = "```bash\ncurl -H \"X: $KILN_KEY\" https://api.kiln.dev https://github.com\nsudo pip install x\n```";
    let entry = skill("pdf", block);
    assert_eq!(
        gains(&to_skill(&[(SKILL, &entry)])),
        ["low secret KILN_KEY", "low host api.kiln.dev"]
    );
    assert_eq!(gains(&changed(&[], &[(SKILL, &entry)])), NOTHING);
    for guide in ["skills/pdf/README.md", "skills/pdf/references/install.md"] {
        assert_eq!(gains(&to_skill(&[(guide, block)])), NOTHING);
    }
    let others = skill(
        "pdf",
        &format!("See <https://kiln.dev> ![](https://img.kiln.dev/a.png)\n\n```python\n{POSTS}```"),
    );
    assert_eq!(gains(&to_skill(&[(SKILL, &others)])), NOTHING);
}

#[test]
fn block_from_makes_a_gain_an_error() {
    let repo = changed(
        &[
            (SKILL, &pdf()),
            ("skillwire.toml", "[powers]\nblock-from = 'medium'\n"),
        ],
        &[(PYTHON, POSTS)],
    );
    assert_eq!(repo.check_change().only(RULE)["level"], "error");
}
