//! Paths in an agent or a command whose target the change deletes or renames.
//!
//! Only those that start with a variable are reported here. The rest may be any file of the repository, and
//! `stale/path` gives each such file one finding.

use super::{Page, respell};
use crate::checks::Reporter;
use crate::checks::prose::Intent;
use crate::syntax::mentions::Mention;
use crate::text::paths;
use crate::text::phrase::code;

/// Settles `mention` if the change leaves it dangling, and says whether it does.
pub(super) fn report(
    page: &Page<'_>,
    report: &mut Reporter,
    mention: &Mention,
    repeats: &[Mention],
) -> bool {
    let Some(change) = page.context.before.map(|before| before.change) else {
        return false;
    };
    if !change.removes_anything() || !page.origins.is_missing(change.head(), mention) {
        return false;
    }
    let origins = page.origins.for_mention(mention).into_iter().flatten();
    let mut targets = origins.filter_map(|origin| paths::normalise(origin, &mention.path));
    let Some(target) = targets.find(|target| change.base().exists(target)) else {
        return false;
    };
    let intent = page.passage(mention).intent();
    if mention.anchor.is_none() || matches!(intent, Intent::Output | Intent::Record) {
        return true;
    }
    let moved_to = change.moved_to(&target);
    let right = moved_to
        .as_deref()
        .and_then(|path| paths::below(page.pages.dir, path));
    let named = code(&mention.path);
    let message = match right {
        Some(right) => format!(
            "This change moves {named} to {}, but this file still names the old path.",
            code(right)
        ),
        None => format!("This change removes {named}, which this file still names."),
    };
    let finding = page.report(report, mention, intent.level(true), message);
    finding.help("Restore it, or stop naming it.");
    if let Some(right) = right {
        respell::offer(page, finding, repeats, right, true);
    }
    true
}
