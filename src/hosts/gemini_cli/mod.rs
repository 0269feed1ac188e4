//! Gemini CLI. Its skills are read; its other files have no reader yet.

mod frontmatter;

use super::profile::{Profile, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    tested: Some("0.72.0"),
    skills: &[".gemini/skills", ".agents/skills"],
    misses: |step| step.below(1).or(step.hidden()),
    skill_reader: Some(frontmatter::SKILL),
    plugin_markers: &["gemini-extension.json"],
    directories: &[".gemini"],
    unread: &[
        UnreadFiles::configuration(".gemini/settings.json").naming_files(),
        UnreadFiles::configuration(".gemini/.env"),
        UnreadFiles::configuration(".gemini/policies").ending(".toml"),
        UnreadFiles::configuration(".gemini/agents").ending(".md"),
        UnreadFiles::configuration(".gemini/commands").ending(".toml"),
        UnreadFiles::configuration(".env").holding(&["GEMINI_"]),
        UnreadFiles::instructions("GEMINI.md").with_imports(),
    ],
    unread_in_plugins: &[
        UnreadFiles::configuration("gemini-extension.json").naming_files(),
        UnreadFiles::configuration("hooks/hooks.json").naming_files(),
        UnreadFiles::configuration("policies").ending(".toml"),
        UnreadFiles::configuration("agents").ending(".md"),
        UnreadFiles::configuration("commands").ending(".toml"),
    ],
    ..Profile::new("gemini-cli", "Gemini CLI")
};
