//! Windsurf. None of its files has a reader yet.

use super::profile::{Profile, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    directories: &[".windsurf", ".devin"],
    unread: &[
        UnreadFiles::configuration(".windsurf/hooks.json").naming_files(),
        UnreadFiles::instructions(".windsurf/rules"),
        UnreadFiles::instructions(".devin/rules"),
        UnreadFiles::instructions(".windsurfrules"),
    ],
    ..Profile::new("windsurf", "Windsurf")
};
