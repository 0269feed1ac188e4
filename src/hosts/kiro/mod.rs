//! Kiro. None of its files has a reader yet.

use super::profile::{Profile, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    directories: &[
        ".kiro/settings",
        ".kiro/agents",
        ".kiro/hooks",
        ".kiro/steering",
    ],
    unread: &[
        UnreadFiles::configuration(".kiro/settings").naming_files(),
        UnreadFiles::configuration(".kiro/agents").naming_files(),
        UnreadFiles::configuration(".kiro/hooks").naming_files(),
        UnreadFiles::instructions(".kiro/steering").ending(".md"),
    ],
    ..Profile::new("kiro", "Kiro")
};
