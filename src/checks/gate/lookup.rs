//! Which configuration stood before the change, where the run itself obeys the head's.

use crate::checks::facts::GateFacts;
use crate::checks::lookup::{GatheredForRun, Lookup};
use crate::checks::settings::Config;
use crate::model::change::Changes;
use crate::model::files::Files;

pub(crate) fn gather(lookup: &Lookup<'_>, gathered: &mut GatheredForRun) {
    let (Some(change), gate) = (lookup.change, &lookup.settings.gate) else {
        return;
    };
    let standing = gate.config.as_deref().and_then(|path| {
        let is_edited = change.alters(&change.base, path) || change.alters(&change.head, path);
        // The author chooses the merge base, and with it a configuration that the branch no longer has.
        let target = gate.target.as_ref().unwrap_or(&change.base);
        let is_behind = target.commit() != change.base.commit();
        // With a policy the run has the base's configuration already.
        if gate.policy.is_some() || !(is_edited || is_behind) {
            return None;
        }
        let source = target.text(path);
        let parse = |source: &_| Config::parse(source, &crate::checks::ids()).ok();
        Some(source.as_deref().ok().and_then(parse).unwrap_or_default())
    });
    gathered.facts.gate = GateFacts {
        config: gate.config.clone(),
        standing,
        is_in_job: gate.target.is_some(),
    };
}
