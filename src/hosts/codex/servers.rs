//! Codex's MCP servers. Nothing in their values is expanded, and keys of their own name the user's variables.

use crate::hosts::common::fields::Fields;
use crate::hosts::common::server_table::{self, ServerDialect, TEXT_MAP};
use crate::hosts::common::servers::ServerKeys;
use crate::hosts::common::settings::Key;
use crate::hosts::common::shape::Shape::{Any, Flag, List, Map, Number, Object, OneOf, Text};
use crate::hosts::common::shape::{Shape, TEXTS, optional};
use crate::model::grant::Capability::*;
use crate::model::grant::SettingItem;
use crate::model::objection::Response;

const DEFAULT_MODE: &str = "default_tools_approval_mode";
const MODE: Shape = OneOf("auto prompt writes approve");

pub(super) const IN_CONFIG: ServerDialect = ServerDialect {
    keys: ServerKeys {
        maps: &["env", "http_headers", "headers"],
        naming: &["env_vars", "bearer_token_env_var", "env_http_headers"],
        expands: |_| Vec::new(),
        ..ServerKeys::USUAL
    },
    shape: &Object(&[
        optional("command cwd url bearer_token_env_var", Text),
        optional("args enabled_tools disabled_tools", TEXTS),
        optional("env http_headers env_http_headers", TEXT_MAP),
        optional("env_vars", List(&Any)),
        optional("enabled required", Flag),
        optional("startup_timeout_sec tool_timeout_sec", Number),
        optional(DEFAULT_MODE, MODE),
        optional("tools", Map(&Object(&[optional("approval_mode", MODE)]))),
    ]),
    refuses,
    malformed: Response::STOPS,
    off: Some(("enabled", false)),
    limits: &[
        Key::when(DEFAULT_MODE, UseServerUnasked, approves_all),
        Key::when(DEFAULT_MODE, WriteWithServerUnasked, |it| {
            !it.is(DEFAULT_MODE, "prompt writes")
        })
        .overruled_if(approves_all),
        Key::when(DEFAULT_MODE, ReadWithServerUnasked, |it| {
            !it.is(DEFAULT_MODE, "prompt")
        })
        .overruled_if(|it| !it.is(DEFAULT_MODE, "writes")),
        Key::allows("tools", UseServerToolsUnasked)
            .items_by(|it| tools_in(it, "approve"))
            .implied_if(approves_all),
        Key::denies("tools", UseNamedTools)
            .items_by(|it| tools_in(it, "prompt writes"))
            .overruled_if(|it| it.is(DEFAULT_MODE, "prompt"))
            .because("its `approval_mode` no longer asks first"),
        Key::allows_only("enabled_tools", UseNamedTools),
        Key::denies("disabled_tools", UseNamedTools),
    ],
    ..ServerDialect::USUAL
};

pub(super) const IN_PLUGIN: ServerDialect = ServerDialect {
    malformed: server_table::SKIPS,
    ..IN_CONFIG
};

fn refuses(server: &Fields<'_>) -> Option<&'static str> {
    let is_local_too = ["command", "args", "env"].iter().any(|key| server.has(key));
    (server.has("url") && is_local_too).then_some("has both a `url` and keys of a local server")
}

fn approves_all(server: &Fields<'_>) -> bool {
    server.is(DEFAULT_MODE, "approve")
}

fn tools_in(server: &Fields<'_>, modes: &str) -> Vec<SettingItem> {
    let tools = server.inside("tools").filter(|tool| {
        server
            .of_part(&tool.value, tool.key_span)
            .is("approval_mode", modes)
    });
    tools
        .map(|tool| server.item(tool.key_span, &*tool.key))
        .collect()
}
