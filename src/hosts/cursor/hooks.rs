//! Cursor's hooks, and those of Claude Code's settings, which it runs too.

use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::hooks::{self, HookDialect};
use crate::hosts::common::host_file::{HostFile, JSONC};
use crate::model::objection::{Footing, Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::{Node, Value};

pub(super) const FILE: HostFile = HostFile::new(".cursor/hooks.json", Kind::Hooks, JSONC, read);

pub(super) const IN_PLUGIN: HostFile =
    HostFile::new("hooks/hooks.json", Kind::Hooks, JSONC, |file| {
        if let Some(events) = file.tree.get("hooks") {
            read_in_plugin(file, events);
        }
    });

pub(super) const OF_CLAUDE_CODE: HostFile =
    HostFile::new(".claude/settings.json", Kind::Settings, JSONC, |file| {
        hooks::read_file(file, &CLAUDE_CODES)
    })
    .holding(&[Kind::Hooks])
    .visited();

const GUARDS: &str =
    "preToolUse beforeShellExecution beforeMCPExecution beforeReadFile beforeTabFileRead";

const EVENTS: &str = "preToolUse beforeShellExecution beforeMCPExecution beforeReadFile beforeTabFileRead beforeSubmitPrompt \
    postToolUse postToolUseFailure afterShellExecution afterMCPExecution afterFileEdit afterTabFileEdit afterAgentResponse \
    afterAgentThought subagentStart subagentStop sessionStart sessionEnd preCompact stop workspaceOpen";

const OWN: HookDialect = HookDialect {
    types: &["", "command", "prompt"],
    ..HookDialect::new(EVENTS, GUARDS)
};

const CLAUDE_CODES: HookDialect = HookDialect {
    takes_groups: true,
    takes_handlers: false,
    types: OWN.types,
    ..HookDialect::new(
        "PreToolUse PostToolUse UserPromptSubmit Stop SubagentStop SessionStart SessionEnd PreCompact",
        "PreToolUse",
    )
};

/// The manual calls `version` optional, so only one of another type is reported.
fn read(file: &mut FileReader<'_>) {
    let version = file.tree.get("version");
    if let Some(version) = version.filter(|it| !matches!(it.value, Value::Number(_))) {
        let drops = Response::drops("may run none of these hooks");
        file.object(
            Ground::WrongValue,
            version.span,
            "`version` is not a number.",
            drops,
        )
        .about("version")
        .help("Write `1`, with no quotes.")
        .footing(Footing::Unconfirmed);
    }
    hooks::read_file(file, &OWN);
}

/// A plugin for several hosts has one file of hooks, mostly in Claude Code's form.
pub(super) fn read_in_plugin(file: &mut FileReader<'_>, events: &Node) {
    let is_claude_codes = events
        .fields()
        .iter()
        .all(|event| event.key.starts_with(char::is_uppercase));
    hooks::read(
        file,
        events,
        if is_claude_codes { &CLAUDE_CODES } else { &OWN },
    );
}
