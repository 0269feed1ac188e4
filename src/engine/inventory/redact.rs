//! The one place where the values of secrets leave an inventory.

use crate::checks::content::Mask;
use crate::model::inventory::{Cause, Inventory, ListedUnit, UnloadedUnit};

pub(super) fn listed(mask: &Mask, unit: &mut ListedUnit) {
    for text in unit.name.iter_mut().chain(&mut unit.description) {
        mask.apply(text);
    }
    for each in &mut unit.causes {
        cause(mask, each);
    }
    for grant in &mut unit.grants {
        let phrase = &mut grant.phrase;
        let words = [
            &mut grant.words,
            &mut phrase.before,
            &mut phrase.object,
            &mut phrase.after,
        ];
        for text in words
            .into_iter()
            .chain(&mut grant.target)
            .chain(&mut grant.obstacle)
        {
            mask.apply(text);
        }
    }
}

pub(super) fn unloaded(mask: &Mask, unit: &mut UnloadedUnit) {
    for text in unit.name.iter_mut().chain(&mut unit.description) {
        mask.apply(text);
    }
}

pub(super) fn cause(mask: &Mask, cause: &mut Cause) {
    mask.apply(&mut cause.message);
}

pub(super) fn gaps(inventory: &mut Inventory) {
    let mask = Mask::default();
    let of_hosts = inventory.hosts.iter_mut().flat_map(|host| &mut host.gaps);
    for gap in of_hosts.chain(&mut inventory.gaps) {
        for text in std::iter::once(&mut gap.reason).chain(&mut gap.command) {
            mask.apply(text);
        }
    }
}
