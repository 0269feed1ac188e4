use super::exits;
use crate::checks::{Check, Reporter, Rule};
use crate::model::finding::Level;
use crate::syntax::script::{self, Script};

pub(super) const RULE: Rule = Rule::new(
    "script/error-exits-zero",
    Level::Warning,
    include_str!("error_exits_zero.md"),
    CHECK,
)
.covers(&["p4-must-exit-code-mapping"]);
const CHECK: Check = Check::Skill(|skill, _, report| super::each_with_level(skill, report, check));

/// Keys of the JSON that a host and its hooks exchange.
const HOOK_KEYS: &[&str] = &[
    "hook_event_name",
    "hookSpecificOutput",
    "tool_input",
    "transcript_path",
    "stop_hook_active",
];

fn check(script: &Script, level: &dyn Fn() -> Level, report: &mut Reporter) {
    if !script.mentions(&["exit()", "exit(0)", "exit(None)", "quit(", "SystemExit("]) {
        return;
    }
    let mut failures = exits::find(script);
    failures.retain(exits::GivingUp::exits_with_success);
    // A hook's exit code is a verdict on the agent's action, so one that fails exits with 0 on purpose.
    if failures.is_empty() || script.quotes(HOOK_KEYS) {
        return;
    }
    for failure in &failures {
        let message = "The script prints an error and then exits with 0, so an agent takes the failure for success.";
        report
            .at(&script.source, script::span(&failure.exit.node), message)
            .level(level())
            .subject(super::subject(script, script::span(&failure.print.node)))
            .help(super::help(
                "Exit with a code other than 0, as in `sys.exit(1)`.",
                failures.len(),
                "such exit",
            ));
    }
}
