use crate::finding::Level;
use crate::formats::script::{Language, Script};
use crate::phrase::code;
use crate::rules::{Check, Reporter, Rule};

pub(super) const RULE: Rule =
    Rule::new("script/debugger-stop", Level::Warning, include_str!("debugger_stop.md"), CHECK)
        .covers(&["p1-must-no-interactive"]);
const CHECK: Check = Check::Skill(|skill, _, report| super::each(skill, report, check));

const STOPS: &[&str] = &["breakpoint", "pdb.set_trace", "ipdb.set_trace", "pudb.set_trace"];

fn check(script: &Script, report: &mut Reporter) {
    if script.language != Language::Python || !(script.may_call("breakpoint") || script.may_call("set_trace"))
    {
        return;
    }
    for call in script.calls().filter(|call| STOPS.contains(&&*call.name)) {
        let stop = code(script.source.slice(call.callee));
        report
            .at(
                &script.source,
                call.callee,
                format!("{stop} opens the debugger, which waits for commands that an agent cannot type."),
            )
            .subject(&call.name)
            .help("Remove the call.");
    }
}
