//! Python code whose job is debugging. A stop or a prompt there is meant, and a plain run does not reach it.

use rustc_hash::FxHashSet;

use crate::syntax::script::{self, Call, Script, Syntax, field_text, text};

/// Parts of a name that say what the function, class or switch is for.
const PURPOSES: &[&str] = &[
    "debug",
    "breakpoint",
    "set_trace",
    "post_mortem",
    "postmortem",
];
/// Many a docstring speaks of debug output, and "pdb" is also a format for proteins.
const DOCUMENTED: &[&str] = &["debugger", "breakpoint"];
/// How much of a condition or a docstring is read, so that nested ones cost a bounded time each.
const READ_CHARS: usize = 400;

/// The calls outside any class that extends a debugger.
pub(super) fn calls_outside_debuggers(script: &Script) -> Vec<Call<'_>> {
    calls_outside(script, is_debugger)
}

/// The calls that run although nobody has asked to debug.
pub(super) fn calls_of_a_plain_run(script: &Script) -> Vec<Call<'_>> {
    let always_on = switched_on(script);
    let mut switched = FxHashSet::default();
    calls_outside(script, |node| match &*node.kind() {
        "if_statement" | "elif_clause" => {
            if node
                .field("condition")
                .is_some_and(|condition| is_switch(&condition, &always_on))
            {
                switched.extend(node.field("consequence").map(|block| block.node_id()));
            }
            false
        }
        "block" => switched.contains(&node.node_id()),
        "function_definition" => is_for_debugging(node) || is_signal_handler(node),
        _ => is_debugger(node),
    })
}

fn calls_outside<'a>(
    script: &'a Script,
    mut is_left_out: impl FnMut(&Syntax<'a>) -> bool,
) -> Vec<Call<'a>> {
    let mut calls = Vec::new();
    script.walk(|node| {
        calls.extend(Call::of(script, node));
        !is_left_out(node)
    });
    calls
}

fn is_debugger(node: &Syntax) -> bool {
    let is_base = |base: Syntax| {
        ["Bdb", "Pdb"]
            .iter()
            .any(|name| text(&base).ends_with(name))
    };
    node.kind() == "class_definition"
        && node
            .field("superclasses")
            .is_some_and(|bases| bases.named_children().any(is_base))
}

fn is_for_debugging(function: &Syntax) -> bool {
    let first = function
        .field("body")
        .and_then(|body| body.child(0)?.child(0));
    let docstring = first
        .and_then(|first| script::string(&first))
        .map(start)
        .unwrap_or_default();
    names_debugging(field_text(function, "name"))
        || docstring
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| DOCUMENTED.contains(&word))
}

/// Whether it takes a signal and a frame, as a handler that opens the debugger on Ctrl-\ does.
fn is_signal_handler(function: &Syntax) -> bool {
    let parameters = start(field_text(function, "parameters"));
    let names: Vec<_> = parameters
        .split(',')
        .map(|it| it.trim_start_matches(['(', ' ', '\n', '_']))
        .collect();
    names
        .array_windows()
        .any(|[signal, frame]| signal.starts_with("sig") && frame.contains("frame"))
}

/// Whether the condition holds only once somebody has turned debugging on.
fn is_switch(condition: &Syntax, always_on: &FxHashSet<&str>) -> bool {
    let written = start(text(condition));
    let is_reversed = written.starts_with("not ")
        || written.contains(" and not ")
        || written.contains(" not in ");
    // `__debug__` is true unless Python is told otherwise.
    names_debugging(&written.replace("__debug__", ""))
        && !is_reversed
        && !always_on.contains(text(condition))
}

/// The names that the top level of the file sets to `True`.
fn switched_on(script: &Script) -> FxHashSet<&str> {
    let mut names = FxHashSet::default();
    script.walk(|node| {
        if node.kind() == "assignment" && matches!(field_text(node, "right"), "True" | "1") {
            names.insert(field_text(node, "left"));
        }
        matches!(&*node.kind(), "module" | "expression_statement")
    });
    names
}

fn names_debugging(code: &str) -> bool {
    let code = start(code);
    PURPOSES.iter().any(|purpose| code.contains(purpose))
}

/// In lower case.
fn start(text: &str) -> String {
    text.chars()
        .take(READ_CHARS)
        .flat_map(char::to_lowercase)
        .collect()
}
