//! Comparing permission rules that count by their order. Two rules share this.

use super::comparison::GrantComparison;
use super::gain::Gain;
use crate::checks::Reporter;
use crate::checks::power::entries::Entries;
use crate::checks::power::risk::Risk;
use crate::checks::power::{ability, sensitive};
use crate::model::grant::{Decision, Grants, Loosening, Rulebook, Ruling};
use crate::text::phrase::code;

/// What a rule for a new pattern approves.
pub(super) fn tell_approvals(comparison: &GrantComparison<'_>, report: &mut Reporter) {
    let Some((book, loosened)) = compare(comparison) else {
        return;
    };
    let matters = |it: &&Loosening| {
        let permission = &it.entry.permission;
        !ability::is_harmless(permission)
            || permission
                .limit
                .as_deref()
                .is_some_and(sensitive::holds_credentials)
    };
    let approved = loosened
        .iter()
        .filter(|it| is_an_approval(it))
        .filter(matters);
    let Some(added) = Entries::new(approved.map(|it| &it.entry)) else {
        return;
    };
    let gain = Gain {
        location: added.location(),
        can: added.can().and("without asking"),
        because: format!("{} newly allowed by {}", added.are(), code(book.key)),
        subject: book.key.to_owned(),
    };
    comparison
        .tell(report, gain)
        .help(added.advice(book.spelling))
        .data("entries", added.written());
}

/// What a rule no longer restricts, since it went, changed or moved.
pub(super) fn tell_lifted(comparison: &GrantComparison<'_>, report: &mut Reporter) {
    let Some((book, loosened)) = compare(comparison) else {
        return;
    };
    for is in [Decision::Approve, Decision::Ask] {
        let lifted: Vec<_> = loosened
            .iter()
            .filter(|it| it.is == is && !is_an_approval(it))
            .collect();
        let Some(freed) = Entries::new(lifted.iter().map(|it| &it.entry)) else {
            continue;
        };
        let (can, subject) = match is {
            Decision::Approve => (
                freed
                    .can()
                    .and("without asking")
                    .at(freed.risk().max(Risk::Medium)),
                book.key.to_owned(),
            ),
            _ => (
                freed.can().and("if the user agrees").at(Risk::Medium),
                format!("{} ask", book.key),
            ),
        };
        let were = match lifted.iter().all(|it| it.was == Decision::Deny) {
            true => "denied",
            false => "restricted",
        };
        let gain = Gain {
            location: comparison
                .new
                .map_or_else(|| comparison.absence(), |_| freed.location()),
            can,
            because: format!("{} no longer {were} by {}", freed.are(), code(book.key)),
            subject,
        };
        let told = comparison
            .tell(report, gain)
            .data("entries", freed.written());
        if comparison.new.is_some() {
            told.help("Of the rules that match, the last one decides. A restriction has to come after the wider rules.");
        }
    }
}

fn is_an_approval(loosening: &Loosening) -> bool {
    loosening.is_added && loosening.is == Decision::Approve
}

/// Both sides stand on what the head inherits, so that a change to that is told once, of its own file.
fn compare<'a>(comparison: &GrantComparison<'a>) -> Option<(&'a Rulebook, Vec<Loosening>)> {
    fn own(grants: Option<&Grants>) -> &[Ruling] {
        let book = grants.and_then(|grants| grants.rulebook.as_ref());
        book.map_or(&[], |book| &book.own)
    }
    let mut sides = comparison.new.into_iter().chain(comparison.old);
    let book = sides.find_map(|grants| grants.rulebook.as_ref())?;
    Some((
        book,
        book.loosened(own(comparison.old), own(comparison.new)),
    ))
}
