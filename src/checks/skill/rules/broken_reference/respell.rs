//! The fix that writes another path in the place of a dead one.

use super::Page;
use crate::checks::{Diagnostic, Fix};
use crate::syntax::mentions::{Form, Mention};
use crate::text::phrase::code;

/// What would end a link's target, or give it a fragment, a query or an escape.
const SPECIAL_IN_LINKS: &str = " \"#%&()<>?[\\]`|*${}:";
/// What means something to a shell or to Markdown wherever the path stands bare.
const SPECIAL_IN_TEXT: &str = "!\"#$%&'()*;<>?[\\]`{|}";
const SPECIAL_IN_LABELS: &str = "&*<>[\\]`|";

/// `repeats` are the mentions of one path on one line. A drawing is laid out by hand, and gets no fix.
pub(super) fn offer(
    page: &Page<'_>,
    finding: &mut Diagnostic,
    repeats: &[Mention],
    right: &str,
    is_sure: bool,
) {
    let title = format!("Write {}", code(right));
    finding.help(format!("{title}."));
    if repeats
        .first()
        .is_some_and(|it| page.passage(it).is_drawn())
    {
        return;
    }
    let edit = |mention: &Mention| {
        let written = page.source.slice(mention.span);
        let dot = if written.starts_with("./") && !right.starts_with('.') {
            "./"
        } else {
            ""
        };
        let slash = if written.ends_with('/') { "/" } else { "" };
        let path = format!("{dot}{right}{slash}");
        match mention.form {
            Form::Link => (mention.span, in_link(&path)),
            _ => (mention.span, path),
        }
    };
    let is_plain = !right.contains(|c: char| c.is_whitespace() || SPECIAL_IN_TEXT.contains(c))
        || repeats.iter().all(|mention| {
            mention.form == Form::Link
                || !right.contains(|c| SPECIAL_IN_LABELS.contains(c))
                    && page.passage(mention).is_link_text()
        });
    finding.fix(Fix {
        title,
        safe: is_sure && is_plain,
        edits: repeats.iter().map(edit).collect(),
        rename_to: None,
    });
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
