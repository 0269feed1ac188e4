//! Writing another path in the place of a dead one.

use crate::syntax::Source;
use crate::syntax::mentions::{Form, Mention};

/// What would end a link's target, or give it a fragment, a query or an escape.
const SPECIAL_IN_LINKS: &str = " \"#%&()<>?[\\]`|*${}:";
/// What means something to a shell or to Markdown wherever the path stands bare.
const SPECIAL_IN_TEXT: &str = "!\"#$%&'()*;<>?[\\]`{|}";
const SPECIAL_IN_LABELS: &str = "&*<>[\\]`|";

/// `right` in the manner of `mention`: with its `./`, its last slash, and a link's escapes.
pub(super) fn written_like(source: &Source, mention: &Mention, right: &str) -> String {
    let written = source.slice(mention.span);
    let dot = if written.starts_with("./") && !right.starts_with('.') {
        "./"
    } else {
        ""
    };
    let slash = if written.ends_with('/') { "/" } else { "" };
    let path = format!("{dot}{right}{slash}");
    match mention.form {
        Form::Link => in_link(&path),
        _ => path,
    }
}

/// Whether `right` is still only a path where it stands in this `form`.
pub(super) fn stays_a_path(right: &str, form: Form, is_link_text: impl FnOnce() -> bool) -> bool {
    form == Form::Link
        || !right.contains(|c: char| c.is_whitespace() || SPECIAL_IN_TEXT.contains(c))
        || !right.contains(|c| SPECIAL_IN_LABELS.contains(c)) && is_link_text()
}

/// Letters of other scripts stay as they are, for the agent that reads the text.
fn in_link(path: &str) -> String {
    let mut escaped = String::new();
    for c in path.chars() {
        if c.is_ascii_control() || SPECIAL_IN_LINKS.contains(c) {
            escaped.push_str(&format!("%{:02X}", u32::from(c)));
        } else {
            escaped.push(c);
        }
    }
    escaped
}
