//! OpenCode. Its skills are read; its other files have no reader yet.

mod frontmatter;

use super::profile::{Profile, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    tested: Some("1.19.5"),
    skills: &[".opencode/skills", ".opencode/skill", ".agents/skills"],
    visits: &[".claude/skills"],
    misses: |_| None,
    looks_inside_skills: true,
    skill_reader: Some(frontmatter::SKILL),
    directories: &[".opencode"],
    unread: &[
        UnreadFiles::configuration("opencode.json").naming_files(),
        UnreadFiles::configuration("opencode.jsonc").naming_files(),
        UnreadFiles::configuration(".opencode/opencode.json").naming_files(),
        UnreadFiles::configuration(".opencode/opencode.jsonc").naming_files(),
        UnreadFiles::configuration(".opencode/agent").ending(".md"),
        UnreadFiles::configuration(".opencode/agents").ending(".md"),
        UnreadFiles::configuration(".opencode/command").ending(".md"),
        UnreadFiles::configuration(".opencode/commands").ending(".md"),
        UnreadFiles::configuration(".opencode/plugin"),
        UnreadFiles::configuration(".opencode/plugins"),
        UnreadFiles::configuration(".opencode/tool"),
        UnreadFiles::configuration(".opencode/tools"),
        UnreadFiles::instructions("AGENTS.md"),
    ],
    ..Profile::new("opencode", "OpenCode")
};
