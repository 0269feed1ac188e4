//! Roo Code. None of its files has a reader yet.

use super::profile::{Profile, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    directories: &[".roo"],
    unread: &[
        UnreadFiles::configuration(".roo/mcp.json").naming_files(),
        UnreadFiles::configuration(".roomodes"),
        UnreadFiles::instructions(".roo/rules"),
    ],
    ..Profile::new("roo", "Roo")
};
