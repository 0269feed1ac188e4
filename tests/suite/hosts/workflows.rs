//! Agent steps, beyond their single inputs.

use super::{after, powers};

const PATH: &str = ".github/workflows/a.yml";
const GEMINI: &str = "    steps:\n      - uses: google-github-actions/run-gemini-cli@v0\n";
const OWNER: &str = "github.event.comment.author_association == 'OWNER'";

fn gains(before: &str, now: &str) -> Vec<String> {
    powers(&after(&[(PATH, before)], &[(PATH, now)]))
}

fn steps(action: &str, inputs: &[&str]) -> String {
    let step = |with: &&str| format!("      - uses: {action}@v1\n        with: {with}\n");
    format!(
        "on: push\njobs:\n  a:\n    steps:\n{}",
        inputs.iter().map(step).collect::<String>()
    )
}

fn claude(inputs: &[&str]) -> String {
    steps("anthropics/claude-code-action", inputs)
}

fn behind(condition: &str) -> String {
    format!(
        "on: [issue_comment, workflow_dispatch]\njobs:\n  a:\n    if: >\n      {condition}\n{GEMINI}"
    )
}

#[test]
fn a_condition_counts_only_while_each_way_through_it_keeps_strangers_out() {
    let open = [
        format!("{OWNER} || contains(github.event.comment.body, '@actor')"),
        "github.actor != 'dependabot[bot]'".to_owned(),
        r#"contains(fromJSON('["OWNER", "NONE"]'), github.event.comment.author_association)"#
            .to_owned(),
        "github.event.sender.type == 'User'".to_owned(),
    ];
    for condition in open {
        let said = gains(&behind(OWNER), &behind(&condition));
        assert!(
            said.len() == 1 && said[0].contains("started by anyone"),
            "{condition}: {said:?}"
        );
    }
    let closed = [
        format!(
            "${{{{ contains(github.event.comment.body, 'a || b') && ({OWNER} || github.actor == 'ada') }}}}"
        ),
        format!("github.event_name == 'workflow_dispatch' || {OWNER}"),
    ];
    for condition in closed {
        assert_eq!(
            gains(&behind(OWNER), &behind(&condition)),
            [""; 0],
            "{condition}"
        );
    }
}

#[test]
fn a_job_that_needs_a_guarded_one_is_guarded_unless_it_always_runs() {
    let gated = |more| {
        format!(
            "on: issue_comment\njobs:\n  gate:\n    if: {OWNER}\n  a:\n    needs: gate\n{more}{GEMINI}"
        )
    };
    assert_eq!(gains(&behind(OWNER), &gated("")), [""; 0]);
    assert_eq!(gains(&gated(""), &gated("    if: always()\n")).len(), 1);
}

#[test]
fn steps_that_swap_or_go_gain_nothing() {
    let (one, two) = (
        "{claude_args: --disallowedTools Bash}",
        "{claude_args: --allowedTools Edit}",
    );
    assert_eq!(gains(&claude(&[one, two]), &claude(&[two, one])), [""; 0]);
    assert_eq!(gains(&claude(&[one, two]), &claude(&[two])), [""; 0]);
}

#[test]
fn arguments_are_read_through_variables_and_choices() {
    let plain = claude(&["{claude_args: --allowedTools Edit}"]);
    let by_variable = |tools| {
        format!(
            "env: {{T: {tools}}}\n{}",
            claude(&["{claude_args: '--allowedTools ${{ env.T }}'}"])
        )
    };
    assert_eq!(gains(&plain, &by_variable("Edit")), [""; 0]);
    let by_choice = claude(&[
        r#"{claude_args: "${{ inputs.a && '--allowedTools Bash' || '--allowedTools Edit' }}"}"#,
    ]);
    for wider in [by_variable("Bash"), by_choice] {
        let said = gains(&plain, &wider);
        assert!(
            said.len() == 1 && said[0].contains("any shell command"),
            "{said:?}"
        );
    }
    let run = after(
        &[(PATH, &plain)],
        &[(PATH, &claude(&["{claude_args: '${{ vars.ARGS }}'}"]))],
    );
    assert_eq!(run.list("gaps")[0]["kind"], "unread-file");
}

#[test]
fn a_narrower_token_and_another_way_out_of_the_sandbox_say_nothing() {
    let token = |access| claude(&[&format!("{{additional_permissions: 'actions: {access}'}}")]);
    assert_eq!(gains(&token("write"), &token("read")), [""; 0]);
    let codex = |with| steps("openai/codex-action", &[with]);
    assert_eq!(
        gains(
            &codex("{sandbox: danger-full-access}"),
            &codex("{codex-args: -s danger-full-access}")
        ),
        [""; 0]
    );
}

#[test]
fn the_configuration_in_a_steps_home_is_compared() {
    let base = [
        (PATH, &*steps("openai/codex-action", &["{codex-home: ci}"])),
        ("ci/config.toml", ""),
    ];
    let run = after(&base, &[("ci/config.toml", "web_search = 'live'\n")]);
    assert_eq!(
        run.new_findings(),
        ["warning power/new-access ci/config.toml:1"]
    );
}

#[test]
fn an_import_of_an_agentic_workflow_is_a_gain_only_if_it_declares_something() {
    let (path, shared) = (".github/workflows/a.md", ".github/workflows/shared/b.md");
    for (imported, count) in [("Be brief.\n", 0), ("---\ntools: {bash: true}\n---\n", 1)] {
        let base = [(path, "---\non: push\n---\n"), (shared, imported)];
        let run = after(
            &base,
            &[(path, "---\non: push\nimports: [shared/b.md]\n---\n")],
        );
        assert_eq!(powers(&run).len(), count, "{imported}");
    }
}
