//! OpenCode. Its skills are read; its other files have no reader yet.

use super::profile::{Profile, SkillDepth, UnreadFiles};

pub(super) const PROFILE: Profile = Profile {
    skills: &[".opencode/skills", ".opencode/skill", ".agents/skills"],
    visits: &[".claude/skills"],
    skill_depth: SkillDepth::Everywhere,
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
