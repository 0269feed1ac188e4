use super::exits;
use crate::checks::{Check, Reporter, Rule};
use crate::model::finding::Level;
use crate::syntax::script::{self, Script};

pub(super) const RULE: Rule = Rule::new(
    "script/error-on-stdout",
    Level::Note,
    include_str!("error_on_stdout.md"),
    CHECK,
)
.covers(&["p2-must-stdout-stderr-split"])
.opt_in();
const CHECK: Check = Check::Skill(|skill, _, report| super::each(skill, report, check));

fn check(script: &Script, report: &mut Reporter) {
    for failure in exits::find(script) {
        if !failure.exits_with_success() && failure.print.keyword("file").is_none() {
            report
                .at(
                    &script.source,
                    failure.print.callee,
                    "This error goes to stdout, where an agent expects the script's result.",
                )
                .subject(super::subject(script, script::span(&failure.print.node)))
                .help("Pass `file=sys.stderr`.");
        }
    }
}
