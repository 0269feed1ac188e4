//! Whether a script looks for a terminal before it acts as if there were one.

use crate::syntax::script::{Language, Script, text};

const TESTS: &[&str] = &[
    "isatty",
    "isTTY",
    "isTerminal",
    "is_terminal",
    "atty",
    "user_attended",
];

/// Whether the code tests for a terminal. In a shell script, the test must be of one of `descriptors`.
pub(super) fn is_tested(script: &Script, descriptors: &[&str]) -> bool {
    if script.language != Language::Bash {
        return script.uses(TESTS);
    }
    let tests = script.find(|node| {
        let is_descriptor = || {
            node.next()
                .is_some_and(|next| descriptors.contains(&text(&next)))
        };
        match (&*node.kind(), text(node)) {
            ("test_operator", "-t") => is_descriptor(),
            ("command_name", "test") => node.parent().is_some_and(|command| {
                let words: Vec<_> = command
                    .field_children("argument")
                    .map(|word| text(&word))
                    .collect();
                matches!(words[..], [.., "-t", descriptor] if descriptors.contains(&descriptor))
            }),
            (kind, word) => kind == "command_name" && word == "tty",
        }
    });
    !tests.is_empty()
}
