//! Keeps credentials out of messages, which are mailed and outlive the commit.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The pattern is compiled only for a text that holds one of these.
const SIGNS: [&str; 7] = [
    "://", "passw", "token", "secret", "key", "bearer ", "basic ",
];

/// What introduces a password, the password, and what ends it. A value has nothing that a shell acts on, and
/// does not start like a path or an option, so that masking hides no command.
static PASSWORD: LazyLock<Regex> = LazyLock::new(|| {
    let name = r"(?:password|passwd|token|secret|api[-_]?key|access[-_]?key)";
    let lead = format!(r#"{name}=["']?|--[a-z-]*{name} ["']?|: ?(?:bearer|basic) "#);
    let value = r"[a-z0-9][a-z0-9_+=.%~-]{3,}";
    Regex::new(&format!(
        r#"(?i-u)(://[a-z0-9_.%-]*:){value}(@)|({lead}){value}([ "'`&)]|$)"#
    ))
    .expect("the pattern is a constant")
});

/// `text` with `***` for each password that a URL, an option, a variable or a header gives.
pub(crate) fn passwords(text: &str) -> String {
    let lower = text.to_ascii_lowercase();
    if !SIGNS.iter().any(|sign| lower.contains(sign)) {
        return text.to_owned();
    }
    let around = |found: &Captures<'_>| {
        let kept: Vec<_> = found
            .iter()
            .skip(1)
            .flatten()
            .map(|part| part.as_str())
            .collect();
        kept.join("***")
    };
    PASSWORD.replace_all(text, around).into_owned()
}
