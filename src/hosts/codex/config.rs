//! `.codex/config.toml`. One value that Codex does not take keeps it from starting.

use super::{agent, hooks, keys, layers, profiles, servers};
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::shape::Shape::{Any, Count, Either, Flag, Map, Object, OneOf, Text};
use crate::hosts::common::shape::{OBJECT, Shape, TEXTS, optional, required};
use crate::hosts::common::{server_table, settings};
use crate::model::files::Files;
use crate::model::grant::{Grants, ModeSetting, PermissionMode};
use crate::model::objection::{Footing, Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::{Node, Value};
use crate::text::paths;

pub(super) const FILE: HostFile =
    HostFile::new(".codex/config.toml", Kind::Settings, Syntax::Toml, read)
        .holding(&[Kind::Hooks, Kind::Mcp])
        .if_unparsed(Response::STOPS);

/// What only the user's own configuration can set.
const NOT_IN_A_PROJECT: &str = "openai_base_url chatgpt_base_url model_provider model_providers notify profile profiles \
    otel apps_mcp_product_sku experimental_realtime_ws_base_url";

const GRANULAR: Shape = Object(&[required(
    "granular",
    Object(&[required("sandbox_approval rules mcp_elicitations", Flag)]),
)]);

pub(super) const SHAPE: Shape = Object(&[
    optional(
        "approval_policy",
        Either(
            &[OneOf("on-request never on-failure untrusted"), GRANULAR],
            "a string or a `granular` table",
        ),
    ),
    optional(
        "approvals_reviewer",
        OneOf("user auto_review guardian_subagent"),
    ),
    optional(
        "sandbox_mode",
        OneOf("read-only workspace-write danger-full-access"),
    ),
    optional("web_search", OneOf("disabled cached indexed live")),
    optional(
        "sandbox_workspace_write",
        Object(&[
            optional(
                "network_access exclude_tmpdir_env_var exclude_slash_tmp",
                Flag,
            ),
            optional("writable_roots", TEXTS),
        ]),
    ),
    optional(
        "shell_environment_policy",
        Object(&[
            optional("inherit", OneOf("all core none")),
            optional("ignore_default_excludes", Flag),
            optional("exclude include_only", TEXTS),
            optional("set", Map(&Text)),
        ]),
    ),
    optional(
        "features",
        Map(&Either(&[Flag, OBJECT], "`true` or `false`")),
    ),
    optional("permissions", Map(&profiles::SHAPE)),
    optional(
        "agents",
        Map(&Either(
            &[Object(&[optional("config_file description", Text)]), Any],
            "a table",
        )),
    ),
    optional(
        "model default_permissions developer_instructions model_instructions_file",
        Text,
    ),
    optional("project_doc_max_bytes", Count(0)),
    optional("project_doc_fallback_filenames", TEXTS),
]);

fn read(file: &mut FileReader<'_>) {
    let fields = file.fields();
    file.expect(&SHAPE, Response::STOPS);
    profiles::check(file);
    if let Some((span, _)) = fields
        .strings("approval_policy")
        .find(|(_, policy)| *policy == "untrusted")
    {
        file.object(
            Ground::WrongValue,
            span,
            "`approval_policy` can no longer be `untrusted`.",
            Response::STOPS,
        )
        .about("approval_policy")
        .help("Write `on-request`.")
        .footing(Footing::Release);
    }
    for key in NOT_IN_A_PROJECT.split(' ') {
        file.ignore(
            key,
            "has no effect in a project",
            "Remove it. Each user can set it in `~/.codex/config.toml`.",
        );
    }
    for key in ["writable_roots", "network_access"] {
        file.ignore(
            key,
            "is outside its table",
            "Move it under `[sandbox_workspace_write]`.",
        );
    }
    for (span, written) in fields.strings("model_instructions_file") {
        file.refer(span, written, file.dir(), Response::STOPS);
    }
    agent::refer_to_declared(file);

    match layers::above(file) {
        Some(above) => read_over(file, &above),
        None => {
            file.grants = settings_in(&fields);
            server_table::read_at(file, "mcp_servers", &servers::IN_CONFIG);
        }
    }
    if let Some(events) = fields.get("hooks") {
        hooks::read_in_config(file, events);
    }
}

fn settings_in(fields: &Fields<'_>) -> Grants {
    Grants {
        mode: Some(mode(fields)),
        settings: settings::read(fields, keys::SETTINGS),
        ..Grants::none(fields.top())
    }
}

fn read_over(file: &mut FileReader<'_>, above: &Node) {
    let merged = layers::over(file.tree, above);
    let [whole, inherited] =
        [&merged, above].map(|tree| settings_in(&file.fields().of_part(tree, file.top())));
    file.grants = Grants {
        inherited: Some(Box::new(inherited)),
        ..whole
    };
    // The servers that the file does not name are no part of it.
    let count = file
        .tree
        .get("mcp_servers")
        .map_or(0, |own| own.fields().len());
    if let Some(table) = merged.get("mcp_servers") {
        let named = Node {
            span: table.span,
            value: Value::Map(table.fields()[..count].to_vec()),
        };
        server_table::read(file, &named, &servers::IN_CONFIG);
    }
}

pub(super) fn mode(fields: &Fields<'_>) -> ModeSetting {
    let policy = settings::mode(
        fields,
        "approval_policy",
        &[("never", PermissionMode::TrustSandbox)],
    );
    let models = ["auto_review", "guardian_subagent"].map(|name| (name, PermissionMode::Classify));
    let reviewer = settings::mode(fields, "approvals_reviewer", &models);
    if reviewer.mode > policy.mode {
        reviewer
    } else {
        policy
    }
}

/// The value below `keys` in the nearest configuration at or above `dir` that has one.
pub(super) fn nearest(files: &dyn Files, dir: &str, keys: &[&str]) -> Option<Node> {
    paths::upwards(dir).find_map(|dir| FILE.peek_in(files, dir)?.1.at(keys).cloned())
}
