//! The one place where the values of secrets leave a result, whichever rule quoted them.

use crate::checks::content::Mask;
use crate::model::finding::Finding;
use crate::model::gap::Gap;
use crate::model::report::{AddedSuppression, UnitReport};

/// The excerpt is also masked by position as it is cut. Here it loses any second copy of a secret.
pub(super) fn finding(mask: &Mask, finding: &mut Finding) {
    let excerpt = finding.excerpt.as_mut().map(|excerpt| &mut excerpt.text);
    let title = finding.fix.as_mut().map(|fix| &mut fix.title);
    let texts = [
        Some(&mut finding.message),
        finding.help.as_mut(),
        title,
        excerpt,
    ];
    for text in texts.into_iter().flatten() {
        mask.apply(text);
    }
    for value in finding.data.values_mut() {
        mask.apply_to_json(value);
    }
    // A masked edit would write asterisks into the file, so it is withheld.
    finding.fix.take_if(|fix| {
        fix.edits
            .iter()
            .map(|edit| &edit.text)
            .chain(&fix.rename_to)
            .any(|text| mask.is_needed(text))
    });
    finding.suggestion.take_if(|suggestion| {
        finding.fix.is_none() || mask.is_needed(&suggestion.lines.join("\n"))
    });
}

pub(super) fn remarks(mask: &Mask, gaps: &mut [Gap], suppressions: &mut [AddedSuppression]) {
    let of_gaps = gaps
        .iter_mut()
        .flat_map(|gap| std::iter::once(&mut gap.reason).chain(&mut gap.command));
    let of_suppressions = suppressions
        .iter_mut()
        .flat_map(|added| [&mut added.rule, &mut added.reason]);
    for text in of_gaps.chain(of_suppressions) {
        mask.apply(text);
    }
}

pub(super) fn unit(mask: &Mask, unit: &mut UnitReport) {
    if let Some(name) = &mut unit.name {
        mask.apply(name);
    }
    for value in unit.brain_first.iter_mut().chain(&mut unit.drift) {
        mask.apply_to_json(value);
    }
}
