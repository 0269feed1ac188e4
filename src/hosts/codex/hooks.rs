//! Codex's hooks. It parses a file of them whole, so one malformed handler costs them all.

use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::hooks::{self, HookDialect};
use crate::hosts::common::host_file::{HostFile, JSON};
use crate::hosts::common::shape::Shape::{Any, Closed, Count, Flag, Object, OneOf, Text};
use crate::hosts::common::shape::{Shape, optional, required};
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::syntax::Node;

const DROPS: Response = Response::drops("run[s] none of these hooks");

pub(super) const FILE: HostFile =
    HostFile::new(".codex/hooks.json", Kind::Hooks, JSON, read).if_unparsed(DROPS);

const EVENTS: &str = "PreToolUse PermissionRequest PostToolUse UserPromptSubmit Stop SessionStart SessionEnd SubagentStart \
    SubagentStop PreCompact PostCompact PreModelRequest PostModelRequest Interrupt";

pub(super) const DIALECT: HookDialect = HookDialect {
    takes_groups: true,
    takes_handlers: false,
    types: &["command", "mcp_tool"],
    commands: &["command", "commandWindows"],
    handler: &Object(&[
        required("type", OneOf("command mcp_tool prompt agent")),
        optional("command commandWindows", Text),
        optional("timeout", Count(0)),
        optional("async", Flag),
    ]),
    malformed: DROPS,
    listless: Some(DROPS),
    ..HookDialect::new(EVENTS, "PreToolUse PermissionRequest")
};

fn read(file: &mut FileReader<'_>) {
    const TOP: Shape = Closed(&[optional("hooks", Any), optional("description", Text)]);
    file.expect(&TOP, DROPS);
    if let Some(events) = file.tree.get("hooks") {
        hooks::read(file, events, &DIALECT);
    }
}

pub(super) fn read_in_config(file: &mut FileReader<'_>, events: &Node) {
    let dialect = HookDialect {
        malformed: Response::STOPS,
        listless: Some(Response::STOPS),
        ..DIALECT
    };
    hooks::read(file, events, &dialect);
}
