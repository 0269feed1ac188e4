//! Amp. None of its files has a reader yet.

use super::profile::{Profile, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    directories: &[".amp"],
    unread: &[
        UnreadFiles::configuration(".amp/settings.json").naming_files(),
        UnreadFiles::instructions("AGENTS.md").with_imports(),
    ],
    ..Profile::new("amp", "Amp")
};
