//! `--source` arguments that fit no pin. Unless it is named, a slip in one looks like a source that is not at hand.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::checks::drift::formats::pin::Repository;
use crate::checks::drift::pinned::Pinning;
use crate::checks::lookup::Lookup;
use crate::repo::Snapshot;
use crate::system::log;
use crate::text::phrase::{code, did_you_mean};

/// The repositories that the pins of a run name, themselves or through a submodule.
pub(super) type Named = Mutex<BTreeSet<Repository>>;

impl Lookup<'_> {
    pub(crate) fn note_pins(&self, pinning: &Pinning, side: &Snapshot) {
        for pin in pinning
            .pins
            .iter()
            .filter(|_| !self.settings.sources.is_empty())
        {
            let by_submodule = pinning.submodule(side, pin).map(|(_, address)| address);
            let mut named = self
                .drift
                .named
                .lock()
                .unwrap_or_else(PoisonError::into_inner);
            named.extend(pin.repository.iter().cloned().chain(by_submodule));
        }
    }

    /// Judges by the pins that are [noted](Self::note_pins) so far.
    pub(crate) fn warn_of_unused_sources(&self) {
        let named = self
            .drift
            .named
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let names: Vec<_> = named.iter().map(Repository::name).collect();
        let given = self
            .settings
            .sources
            .iter()
            .map(|(repo, _)| Repository::parse(repo));
        for unused in
            given.filter(|given| !named.iter().any(|one| given.fits(one)) && !self.is_home(given))
        {
            let name = unused.name();
            let hint = did_you_mean(&name, names.iter().map(String::as_str));
            log::warn(format!(
                "--source {} matches no pin, so it is not used. {}",
                code(&name),
                hint.as_deref()
                    .unwrap_or("Name the repository as the skill's `source_repo` does.")
            ));
        }
    }
}
