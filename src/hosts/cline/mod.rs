//! Cline. None of its files has a reader yet.

use super::profile::{Profile, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    directories: &[".cline"],
    unread: &[
        UnreadFiles::configuration(".cline/mcp.json").naming_files(),
        UnreadFiles::configuration(".cline/plugins"),
        UnreadFiles::instructions(".clinerules"),
    ],
    ..Profile::new("cline", "Cline")
};
