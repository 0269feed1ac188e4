//! The fix that writes another path in the place of a dead one.

use super::Page;
use crate::checks::{Diagnostic, Fix, respelling};
use crate::syntax::mentions::Mention;
use crate::text::phrase::code;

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
    let mut fix = Fix::titled(title).only_if(is_sure);
    for mention in repeats {
        let is_link_text = || page.passage(mention).is_link_text();
        fix = fix
            .and(
                mention.span,
                respelling::written_like(page.source, mention, right),
            )
            .only_if(respelling::stays_a_path(right, mention.form, is_link_text));
    }
    finding.fix(fix);
}
