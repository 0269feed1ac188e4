//! Code that runs only on some command lines, such as a prompt for a value that no flag gave.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::syntax::script::{self, Call, Script, Syntax, field_text, text};

/// Words of a condition that looks at how the script was started.
const INPUTS: &[&str] = &[
    "args",
    "argv",
    "env",
    "environ",
    "flags",
    "getenv",
    "interactive",
    "options",
    "opts",
];
/// The same in shell, where a flag sets a variable, and an empty one asks for a default.
const SHELL_INPUTS: &[&str] = &["$#", "$1", "${1", "-z "];
/// How much of a condition is read, so that nested ones cost a bounded time each.
const READ_BYTES: usize = 400;

/// The calls and menus, by their first byte, that a script reaches only after a test of its arguments or
/// environment: directly, or through functions that are called nowhere else.
pub(super) fn places(script: &Script) -> FxHashSet<usize> {
    // For each node ahead of the walk: the function that it is in, and whether such a test lies between.
    let mut surroundings: FxHashMap<usize, (&str, bool)> = FxHashMap::default();
    let mut sites = Vec::new();
    script.walk(|node| {
        let (mut function, mut is_guarded) =
            surroundings.remove(&node.node_id()).unwrap_or_default();
        if matches!(
            &*node.kind(),
            "function_definition" | "function_declaration" | "function_item"
        ) {
            (function, is_guarded) = (field_text(node, "name"), false);
        }
        let callee = Call::of(script, node).map(|call| {
            call.method
                .unwrap_or(script.source.slice(call.callee))
                .to_owned()
        });
        if callee.is_some() || node.kind() == "for_statement" {
            sites.push(Site {
                start: script::span(node).start,
                callee: callee.unwrap_or_default(),
                function,
                is_guarded,
            });
        }
        is_guarded |= tests_an_input(node);
        surroundings.extend(
            node.named_children()
                .map(|it| (it.node_id(), (function, is_guarded))),
        );
        true
    });

    let always_run = functions_always_run(&sites);
    let fallbacks = sites
        .iter()
        .filter(|site| site.is_guarded || !always_run.contains(site.function));
    fallbacks.map(|site| site.start).collect()
}

struct Site<'a> {
    start: usize,
    callee: String,
    /// Empty at the top of the file.
    function: &'a str,
    is_guarded: bool,
}

/// Those that the file does not call, since something else must, and all that they call with no test.
fn functions_always_run<'a>(sites: &'a [Site<'a>]) -> FxHashSet<&'a str> {
    let called: FxHashSet<_> = (sites.iter())
        .filter(|site| site.callee != site.function)
        .map(|site| site.callee.as_str())
        .collect();
    let mut unguarded: FxHashMap<&str, Vec<&str>> = FxHashMap::default();
    for site in sites.iter().filter(|site| !site.is_guarded) {
        unguarded
            .entry(site.function)
            .or_default()
            .push(&site.callee);
    }
    let functions = sites.iter().map(|site| site.function);
    let mut ahead: Vec<_> = functions
        .filter(|it| it.is_empty() || !called.contains(it))
        .collect();
    let mut reached = FxHashSet::default();
    while let Some(function) = ahead.pop() {
        reached.insert(function);
        ahead.extend(unguarded.remove(function).unwrap_or_default());
    }
    reached
}

fn tests_an_input(node: &Syntax) -> bool {
    let condition = match &*node.kind() {
        "if_statement" | "elif_clause" | "ternary_expression" | "if_expression" => {
            node.field("condition")
        }
        "conditional_expression" => node.named_children().nth(1),
        "case_statement" | "switch_statement" => node.field("value"),
        "boolean_operator" => node.field("left"),
        "binary_expression" if matches!(field_text(node, "operator"), "||" | "??" | "&&") => {
            node.field("left")
        }
        _ => None,
    };
    let written = condition.as_ref().map_or("", text);
    let written = written[..written.floor_char_boundary(READ_BYTES)].to_lowercase();
    SHELL_INPUTS.iter().any(|input| written.contains(input))
        || written
            .split(|c: char| !c.is_alphanumeric())
            .any(|word| INPUTS.contains(&word))
}
