//! The options, the wrappers and the input of a shell command.

use crate::syntax::script::{Call, Syntax, field_text, text};

/// The letters of the command's short options. One of `with_value` ends its cluster and takes a value.
pub(super) fn short_options(call: &Call, with_value: &str) -> String {
    let mut letters = String::new();
    let mut words = call.arguments.iter().map(text);
    while let Some(word) = words.next() {
        let Some(cluster) = word.strip_prefix('-').filter(|rest| !rest.starts_with('-')) else {
            continue;
        };
        let end = cluster
            .find(|letter| with_value.contains(letter))
            .map(|at| at + 1);
        letters.push_str(&cluster[..end.unwrap_or(cluster.len())]);
        if end == Some(cluster.len()) {
            words.next();
        }
    }
    letters
}

/// Whether `timeout` is among the wrappers that start the command.
pub(super) fn is_under_timeout(call: &Call) -> bool {
    let wrappers = &text(&call.node)[..call.callee.start - call.node.range().start];
    wrappers
        .split_whitespace()
        .any(|word| word.ends_with("timeout"))
}

/// Whether a pipe, a file or a here-document feeds the command or a block around it.
pub(super) fn is_fed(command: &Syntax) -> bool {
    let mut inner = command.clone();
    for outer in std::iter::once(command.clone()).chain(command.ancestors()) {
        let redirects = matches!(
            &*outer.kind(),
            "command" | "redirected_statement" | "function_definition"
        );
        if let Some(input) = redirects.then(|| outer.children().find(is_input)).flatten() {
            return !field_text(&input, "destination").contains("/dev/tty");
        }
        if outer.kind() == "pipeline" && outer.range().start < inner.range().start {
            return true;
        }
        inner = outer;
    }
    false
}

fn is_input(node: &Syntax) -> bool {
    node.kind().ends_with("_redirect") && text(node).trim_start_matches('0').starts_with('<')
}
