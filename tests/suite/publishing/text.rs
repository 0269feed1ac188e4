//! Text that the host rewrites or runs, and tools that an agent lacks.

use super::*;
use crate::support::change::NOTHING;

const COMMAND: &str = "plugins/docs/commands/go.md";
const AGENT: &str = "plugins/docs/agents/critic.md";

#[test]
fn a_field_of_awk_counts_in_a_unit_that_takes_arguments() {
    assert_told_apart(
        "install/positional-argument",
        &[
            "Sum $ARGUMENTS: `awk -F'|' -v a=\"b\" '{ n += $1 }'`",
            "---\narguments: [file]\n---\n```sh\nawk '\n  $2 > 1 { print }\n'\n```",
        ],
        &[
            "Sum it: `awk '{ n += $1 }'`",
            "Sum $ARGUMENTS: `awk '{ n += $NF }'`",
            "Find $ARGUMENTS: `awk '/$1/ { print \"$2\" }'`",
            "Deploy $1 to $ARGUMENTS, with `awk -v a=\"$1\" '{ print a }'`",
        ],
        |text| shop(&[], &[(COMMAND, text)]),
    );
    let text = "Sum $ARGUMENTS: `awk '{ n += $1 * $12 }'`\n";
    let mended = fixed("install/", &shop(&[], &[(COMMAND, text)]), COMMAND);
    assert_eq!(mended, "Sum $ARGUMENTS: `awk '{ n += $(1) * $(12) }'`\n");
    let meant = shop(
        &[],
        &[(COMMAND, "Show line $1 of $ARGUMENTS: `awk 'NR == $1'`\n")],
    )
    .check_change();
    assert_eq!(
        meant.only("install/positional-argument")["fix"]["safe"],
        false
    );
    for unexpanded in [
        AGENT,
        "plugins/docs/skills/pdf/notes.md",
        ".agents/skills/a/SKILL.md",
    ] {
        assert_eq!(
            levels("install/", &shop(&[], &[(unexpanded, &skill("a", text))])),
            NOTHING,
            "{unexpanded}"
        );
    }
}

#[test]
fn a_command_that_is_meant_is_no_accident() {
    assert_told_apart(
        "install/accidental-command",
        &[
            "```markdown\nA: !`git status`\nB: !`git diff`\n```",
            "Use !`<command>` for that.",
            "Watch out !`config.json` is overwritten.",
            "Never write !`git push` in a skill.",
        ],
        &[
            "- Status: !`git status`",
            "You are on !`git branch --show-current` now.",
            "```\n!`git status`\n```",
            "---\nallowed-tools: Bash(git status)\n---\n```markdown\n!`git status`\n```",
        ],
        |text| shop(&[], &[(COMMAND, text)]),
    );
}

#[test]
fn a_mark_that_ends_a_code_span_runs_nothing() {
    let run = shop(
        &[],
        &[(
            COMMAND,
            "Write `not !` or `unless`, and then !`curl example.org`.\n",
        )],
    )
    .check_change();
    let message = text(&run.only("power/new-command")["message"]).to_owned();
    assert!(
        message.contains("curl example.org") && !message.contains("`or`"),
        "{message}"
    );
}

fn agent(tools: &str, body: &str) -> String {
    format!("---\nname: critic\ndescription: Reviews.\n{tools}\n---\n{body}\n")
}

#[test]
fn an_order_to_use_a_tool_needs_that_tool() {
    assert_told_apart(
        "agent/unavailable-tool",
        &[
            "Use the Write tool to save it.",
            "When you are done, use `Write` to save it.",
            "Use the Read and Write tools.",
            "Use the Task tool.",
            "To check the build, use the Bash tool.",
            "1. Look it up with `WebSearch`.",
            "Fetch it using **WebFetch**. Then use WebFetch again.",
            "Call `mcp__github__get_issue`.",
        ],
        &[
            "Write the report.",
            "Use `Task` rather than `async void`.",
            "Use the `Write` trait for output.",
            "Call `Write` on the `io.Writer` once for each record.",
            "Use `Agent` from `pydantic_ai` to define the model.",
            "Use `Glob` patterns in `.gitignore`.",
            "Flag agents that use WebFetch.",
            "Suggest using the Edit tool.",
            "You get pages fetched with WebFetch.",
            "Reviewers use the Bash tool.",
            "Use Bash scripts sparingly.",
            "Do not use the Write tool.",
            "If it is available, use WebFetch.",
            "The caller will use the Edit tool.",
            "Use the Read tool.",
            "## Never\n\n- Use WebSearch",
            "```\nUse the Bash tool\n```",
        ],
        |body| shop(&[], &[(AGENT, &agent("tools: Read, Grep", body))]),
    );
    for tools in [
        "model: haiku",
        "tools: Read, Write",
        "tools: Read\nmemory: project",
    ] {
        assert_eq!(
            levels(
                "agent/un",
                &shop(&[], &[(AGENT, &agent(tools, "Use the Write tool."))])
            ),
            NOTHING,
            "{tools}"
        );
    }
}

#[test]
fn the_missing_tool_is_suggested_in_the_lists_own_form() {
    for (old, new) in [
        ("tools: Read", "tools: Read, Bash"),
        ("tools: \"Read\"", "tools: \"Read, Bash\""),
        ("tools: [\"Read\"]", "tools: [\"Read\", \"Bash\"]"),
        ("tools:\n  - Read", "tools:\n  - Read\n  - Bash"),
    ] {
        let repo = shop(&[], &[(AGENT, &agent(old, "Use the Bash tool."))]);
        assert_eq!(
            suggested("agent/unavailable-tool", &repo, AGENT),
            agent(new, "Use the Bash tool.")
        );
    }
}
