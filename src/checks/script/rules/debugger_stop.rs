use super::debugging;
use crate::checks::{Check, Reporter, Rule};
use crate::model::finding::Level;
use crate::syntax::script::{Call, Language, Script, field_text};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "script/debugger-stop",
    Level::Warning,
    include_str!("debugger_stop.md"),
    CHECK,
)
.covers(&["p1-must-no-interactive"]);
const CHECK: Check = Check::Skill(|skill, _, report| super::each_with_level(skill, report, check));

const STOPS: &[&str] = &[
    "breakpoint",
    "pdb.set_trace",
    "ipdb.set_trace",
    "pudb.set_trace",
];

fn check(script: &Script, level: &dyn Fn() -> Level, report: &mut Reporter) {
    if script.language != Language::Python
        || !(script.may_call("breakpoint") || script.may_call("set_trace"))
    {
        return;
    }
    let mut stops = debugging::calls_of_a_plain_run(script);
    stops.retain(is_stop);
    for call in &stops {
        let stop = code(script.source.slice(call.callee));
        report
            .at(
                &script.source,
                call.callee,
                format!(
                    "{stop} opens the debugger, which waits for commands that an agent cannot type."
                ),
            )
            .level(level())
            .subject(&call.name)
            .help(super::help(
                "Remove the call, or put it behind a `--debug` flag.",
                stops.len(),
                "such call",
            ));
    }
}

fn is_stop(call: &Call) -> bool {
    // Editors' snippets write `__import__("pdb").set_trace()`.
    STOPS.contains(&&*call.name)
        || call.method == Some("set_trace")
            && field_text(&call.node, "function").starts_with("__import__(")
}
