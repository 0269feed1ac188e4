use super::exits;
use crate::finding::Level;
use crate::formats::script::{self, Script};
use crate::rules::{Check, Reporter, Rule};

pub(super) const RULE: Rule =
    Rule::new("script/error-exits-zero", Level::Warning, include_str!("error_exits_zero.md"), CHECK)
        .covers(&["p4-must-exit-code-mapping"]);
const CHECK: Check = Check::Skill(|skill, _, report| super::each(skill, report, check));

fn check(script: &Script, report: &mut Reporter) {
    if !script.mentions(&["exit()", "exit(0)", "exit(None)", "quit(", "SystemExit("]) {
        return;
    }
    for failure in exits::find(script).iter().filter(|failure| failure.exits_with_success()) {
        let message =
            "The script prints an error and then exits with 0, so an agent takes the failure for success.";
        report
            .at(&script.source, script::span(&failure.exit.node), message)
            .subject(super::subject(script, script::span(&failure.print.node)))
            .help("Exit with a code other than 0, as in `sys.exit(1)`.");
    }
}
