//! Copilot's hooks. The CLI, the cloud agent and VS Code share the files, and each has keys of its own.

use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::hooks::{self, HookDialect};
use crate::hosts::common::host_file::{HostFile, JSON, may_hold};
use crate::hosts::common::shape::Shape::{Number, Object, Text};
use crate::hosts::common::shape::optional;
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::{Node, Value};
use crate::text::phrase::lists;

const DROPS: Response = Response::drops("run[s] none of these hooks");

pub(super) const FILE: HostFile =
    HostFile::new(".github/hooks/**/*.json", Kind::Hooks, JSON, read).if_unparsed(DROPS);

pub(super) const AT_THE_TOP: HostFile = FILE.at(".github/hooks/*.json");

/// A folder of a hook's script may also hold that script's own files.
pub(super) const BELOW: HostFile = FILE
    .except(|path| !path.contains('/'))
    .counting_if(|source| may_hold(source, &["\"hooks\""]));

const GUARDS: &str = "preToolUse PreToolUse permissionRequest PermissionRequest";

const EVENTS: &str = "sessionStart sessionEnd userPromptSubmitted userPromptTransformed preToolUse preMcpToolCall postToolUse \
    postToolUseFailure errorOccurred agentStop subagentStart subagentStop preCompact permissionRequest notification \
    SessionStart SessionEnd UserPromptSubmit PreToolUse PreMcpToolCall PostToolUse PostToolUseFailure ErrorOccurred Stop \
    SubagentStart SubagentStop PreCompact PermissionRequest Notification";

pub(super) const DIALECT: HookDialect = HookDialect {
    twin,
    takes_groups: true,
    types: &["", "command", "http", "prompt"],
    commands: &["bash", "command", "powershell", "linux", "osx", "windows"],
    timeout: ("timeoutSec", 1.0),
    handler: &Object(&[
        optional("bash command powershell cwd url", Text),
        optional("timeoutSec", Number),
    ]),
    listless: Some(DROPS),
    refuses,
    ..HookDialect::new(EVENTS, GUARDS)
};

fn twin(event: &str) -> Option<&'static str> {
    match event {
        "Stop" => Some("agentStop"),
        "UserPromptSubmit" => Some("userPromptSubmitted"),
        _ if lists(EVENTS, event) => EVENTS
            .split(' ')
            .find(|name| name.eq_ignore_ascii_case(event)),
        _ => None,
    }
}

fn refuses(event: &str, handler: &Node) -> Option<&'static str> {
    match handler.text("type")? {
        "prompt" if !event.eq_ignore_ascii_case("sessionStart") => {
            Some("A `prompt` handler works only under `sessionStart`.")
        }
        "http" if lists(GUARDS, event) && handler.text("url")?.starts_with("http:") => {
            Some("This hook decides whether a tool may run, but its `url` is not `https`.")
        }
        _ => None,
    }
}

fn read(file: &mut FileReader<'_>) {
    // The directory may also hold what the hooks' scripts read.
    if file.tree.get("hooks").is_some()
        && let Some(version) = file
            .tree
            .get("version")
            .filter(|version| version.value != Value::Number("1".into()))
    {
        file.object(
            Ground::WrongValue,
            version.span,
            "`version` is not the number 1.",
            DROPS,
        )
        .about("version")
        .help("Write `1`, with no quotes.");
    }
    hooks::read_file(file, &DIALECT);
}

pub(super) fn read_in_vs_code(file: &mut FileReader<'_>) {
    hooks::read_file(
        file,
        &HookDialect {
            timeout: ("timeout", 1.0),
            ..DIALECT
        },
    );
}
