//! The risk of approving a server's tool, which is known only by its name.

use super::risk::Risk;
use super::sensitive;
use crate::text::phrase::lists;

/// Each with the words of which the name must have one too, where the verb has a harmless sense as well.
const GRAVE_VERBS: [(&str, &str); 7] = [
    ("delete", ""),
    ("destroy", ""),
    ("publish", ""),
    ("deploy", ""),
    (
        "drop",
        "table database db collection index schema column view",
    ),
    ("merge", "git pull pr mr branch"),
    ("push", "git files branch commit changes image"),
];
const READING_VERBS: &str = "get list search read view describe resolve";

/// Servers that are known to have such a tool.
const GRAVE_SERVERS: &str = "github gitlab kubernetes supabase";

/// `name` is `*` for all the tools of `server`.
pub(super) fn risk(server: &str, name: &str) -> Risk {
    let (server, name) = (server.to_ascii_lowercase(), name.to_ascii_lowercase());
    let server = server.rsplit('_').next().unwrap_or_default();
    if name == "*" && lists(GRAVE_SERVERS, server) {
        return Risk::High;
    }
    let words: Vec<_> = name
        .split(['_', '-', '*'])
        .filter(|word| !word.is_empty())
        .collect();
    let is_grave = |word: &str| {
        let object = GRAVE_VERBS.iter().find(|(verb, _)| *verb == word);
        object.is_some_and(|(_, objects)| {
            objects.is_empty() || words.len() == 1 || words.iter().any(|word| lists(objects, word))
        })
    };
    let verb = words
        .iter()
        .find(|word| is_grave(word) || lists(READING_VERBS, word));
    match verb {
        Some(verb) if is_grave(verb) => Risk::High,
        Some(verb) if lists(READING_VERBS, verb) && !sensitive::is_secret_name(&name) => Risk::Low,
        _ if name.ends_with("merge_merge_request") => Risk::High,
        _ => Risk::Medium,
    }
}
