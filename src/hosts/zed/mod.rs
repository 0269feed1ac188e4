//! Zed. None of its files has a reader yet.

use super::profile::{Profile, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    unread: &[
        UnreadFiles::configuration(".zed/settings.json").holding(&[
            "context_servers",
            "\"agent",
            "\"lsp\"",
        ]),
        // Zed also falls back on other hosts' instruction files, which those hosts list.
        UnreadFiles::instructions(".rules"),
        UnreadFiles::instructions("AGENT.md"),
    ],
    ..Profile::new("zed", "Zed")
};
