use super::terminal;
use crate::checks::{Check, Reporter, Rule};
use crate::model::finding::Level;
use crate::syntax::script::{self, Script};

pub(super) const RULE: Rule = Rule::new(
    "script/unguarded-color",
    Level::Note,
    include_str!("unguarded_color.md"),
    CHECK,
)
.covers(&["p6-must-no-color"]);
const CHECK: Check = Check::Skill(|skill, _, report| super::each(skill, report, check));

fn check(script: &Script, report: &mut Reporter) {
    if !script::sets_colour(&script.source.text) || script.mentions(&["NO_COLOR"]) {
        return;
    }
    let strings = script.find(|node| script::string(node).is_some_and(script::sets_colour));
    // One guard mends them all, so they are one finding.
    if let Some(first) = strings
        .first()
        .filter(|_| !terminal::is_tested(script, &["1", "2"]))
    {
        let message = "The script prints colour codes whatever reads its output. To an agent they are clutter.";
        report
            .at(&script.source, script::span(first), message)
            .help("Use colour only when the output is a terminal and `NO_COLOR` is unset.");
    }
}
