//! Windsurf: its hooks and its rules.

use super::common::file_reader::FileReader;
use super::common::hooks::{self, HookDialect};
use super::common::host_file::{HostFile, JSONC};
use super::common::instructions;
use super::profile::{Profile, SkillDirectories};
use crate::model::unit::Kind;

pub(super) const PROFILE: Profile = Profile {
    directories: &[".windsurf", ".devin"],
    files: &[
        HostFile::new(".windsurf/hooks.json", Kind::Hooks, JSONC, |file| {
            hooks::read_file(file, &HOOKS)
        }),
        RULES,
        RULES.at(".devin/rules/**/*"),
        HostFile::text(".windsurfrules", Kind::Instructions),
    ],
    installs: SkillDirectories {
        home: ".codeium/windsurf/skills",
        project: ".windsurf/skills",
    },
    ..Profile::new("windsurf", "Windsurf")
};

const RULES: HostFile = HostFile::instructions(".windsurf/rules/**/*", rule);

const GUARDS: &str = "pre_run_command pre_read_code pre_write_code pre_mcp_tool_use";

const EVENTS: &str = "pre_run_command pre_read_code pre_write_code pre_mcp_tool_use pre_user_prompt post_run_command \
    post_read_code post_write_code post_mcp_tool_use post_cascade_response post_setup_worktree";

const HOOKS: HookDialect = HookDialect {
    commands: &["command", "powershell"],
    ..HookDialect::new(EVENTS, GUARDS)
};

const MOST_CHARACTERS: usize = 12_000;

fn rule(file: &mut FileReader<'_>) {
    if let Some((at, _)) = file.source.text.char_indices().nth(MOST_CHARACTERS) {
        instructions::cut(
            file,
            at,
            format!("The rule is longer than {MOST_CHARACTERS} characters."),
            "Split it into several rules.",
        );
    }
}
