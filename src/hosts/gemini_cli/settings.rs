//! `.gemini/settings.json`. Gemini CLI does not start on bad syntax, and only warns of most bad values.

use std::sync::Arc;

use super::{hooks, permission};
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::server_table::{self, ServerDialect, TEXT_MAP};
use crate::hosts::common::servers::{ServerKeys, editor_variables};
use crate::hosts::common::settings::{self, Key};
use crate::hosts::common::shape::Shape::{Either, Object, OneOf, Text, Word};
use crate::hosts::common::shape::{Shape, TEXTS, optional};
use crate::hosts::common::tools;
use crate::model::files::Files;
use crate::model::grant::Capability::*;
use crate::model::grant::Matching::Paths;
use crate::model::grant::{Decision, PermissionMode, Trigger};
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::Node;
use crate::syntax::json::Leniency;

pub(super) const FILE: HostFile = HostFile::new(
    ".gemini/settings.json",
    Kind::Settings,
    Syntax::Json(Leniency::Comments),
    read,
)
.holding(&[Kind::Hooks, Kind::Mcp])
.if_unparsed(Response::STOPS);

const MODE: &str = "general.defaultApprovalMode";

const FATAL: Shape = Object(&[
    optional(
        "tools",
        Object(&[optional(
            "allowed",
            Either(&[TEXTS, Text], "a list of strings"),
        )]),
    ),
    optional("context", Object(&[optional("includeDirectories", TEXTS)])),
]);
const MODES: Shape = OneOf("default auto_edit plan yolo");
const RESTRICTIONS: Shape = Object(&[optional("tools", Object(&[optional("exclude", TEXTS)]))]);

pub(super) const SERVERS: ServerDialect = ServerDialect {
    keys: ServerKeys {
        addresses: &["httpUrl", "url"],
        naming: &[],
        expands: variables,
        ..ServerKeys::USUAL
    },
    shape: &Object(&[
        optional("command url httpUrl", Word),
        optional("args", TEXTS),
        optional("env", TEXT_MAP),
    ]),
    limits: &[
        Key::when("trust", UseServerUnasked, |server| {
            server.has("trust") && !server.is_off("trust")
        }),
        Key::allows_only("includeTools", UseNamedTools),
        Key::denies("excludeTools", UseNamedTools),
    ],
    ..ServerDialect::USUAL
};

const KEYS: &[Key] = &[
    Key::when("mcp.allowed", UseServers, |it| !it.has("mcp.allowed")),
    Key::allows("mcp.allowed", UseServersUnasked),
    Key::denies("mcp.excluded", UseServers),
    Key::when("tools.sandbox", LeaveSandbox, |it| !has_sandbox(it)),
    Key::forbids("security.toolSandboxing", LeaveSandbox).overruled_if(has_sandbox),
    Key::off_by_default("tools.sandboxNetworkAccess", ReachNetworkFromSandbox).under(has_sandbox),
    Key::allows("tools.sandboxAllowedPaths", WriteFromSandbox)
        .matching(Paths)
        .under(has_sandbox),
    Key::allows("context.includeDirectories", WorkInDirectories).matching(Paths),
    Key::when(
        "context.fileFiltering.respectGitIgnore",
        ReadIgnoredFiles,
        |it| it.is_off("context.fileFiltering.respectGitIgnore"),
    ),
    Key::when(
        "context.fileFiltering.respectGeminiIgnore",
        ReadIgnoredFiles,
        |it| it.is_off("context.fileFiltering.respectGeminiIgnore"),
    ),
    Key::forbids("security.disableYoloMode", SkipPrompts),
    Key::forbids("security.disableAlwaysAllow", ApproveForGood),
    Key::forbids("security.blockGitExtensions", InstallFromGit),
    Key::forbids("security.environmentVariableRedaction.enabled", SeeSecrets),
    Key::on_by_default("hooksConfig.enabled", RunHooks),
    Key::when("hooksConfig.enabled", SkipGuards, |it| {
        it.is_off("hooksConfig.enabled")
    }),
    Key::allows("hooksConfig.disabled", SkipHooks),
    Key::allows("hooks.disabled", SkipHooks),
    Key::allows("policyPaths", ObeyPolicies),
    Key::allows("adminPolicyPaths", ObeyPolicies),
];

const UNLISTED_TOOLS: &[Key] = &[Key::when("tools.core", UseUnlistedTools, |it| {
    !it.has("tools.core")
})];

const COMMANDS: [&str; 3] = [
    "tools.discoveryCommand",
    "tools.callCommand",
    "mcp.serverCommand",
];

fn has_sandbox(fields: &Fields<'_>) -> bool {
    fields.has("tools.sandbox")
        && !fields.is_off("tools.sandbox")
        && !fields.is_off("tools.sandbox.enabled")
}

/// `$NAME` counts as `${NAME}` does.
fn variables(text: &str) -> Vec<&str> {
    let is_in_a_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let bare = text
        .split('$')
        .skip(1)
        .filter_map(|rest| rest.split(|c| !is_in_a_name(c)).next());
    editor_variables(text)
        .into_iter()
        .chain(bare.filter(|name| !name.is_empty()))
        .collect()
}

/// The settings of the project in `dir`.
pub(super) fn of(files: &dyn Files, dir: &str) -> Option<Arc<Node>> {
    Some(FILE.peek_in(files, dir)?.1)
}

fn read(file: &mut FileReader<'_>) {
    let fields = file.fields();
    if file.expect(&FATAL, Response::STOPS) {
        file.expect(&RESTRICTIONS, Response::skips("exclude[s] no tool"));
    }
    // A variable may stand for any value.
    if let Some(mode) = fields
        .get(MODE)
        .filter(|mode| !mode.as_str().is_some_and(|mode| mode.contains('$')))
    {
        file.expect_in(mode, MODE, &MODES, Response::STOPS);
        if mode.as_str() == Some("yolo") {
            file.object(
                Ground::Ignored,
                mode.span,
                "`yolo` has no effect in a project.",
                Response::IGNORES,
            )
            .about(MODE)
            .help("Remove it. Only `--yolo` on the command line chooses that mode.");
        }
    }
    let mut mode = settings::mode(&fields, MODE, &[("plan", PermissionMode::Refuse)]);
    if mode
        .written
        .as_ref()
        .is_some_and(|written| written.contains("auto_edit"))
    {
        mode.mode = PermissionMode::AcceptEdits;
    }
    file.grants.mode = Some(mode);
    file.settings(UNLISTED_TOOLS);
    add_grants(file);
}

/// What settings grant wherever they are written.
pub(super) fn add_grants(file: &mut FileReader<'_>) {
    let (fields, commands) = (file.fields(), file.commands());
    let lists = [
        ("tools.allowed", Decision::Approve),
        ("tools.core", Decision::Approve),
        ("tools.confirmationRequired", Decision::Ask),
        ("tools.exclude", Decision::Deny),
    ];
    let unset = fields.unset();
    for (key, effect) in lists {
        let is_lost = effect == Decision::Deny && fields.text(key).is_some();
        let list = tools::items(
            if is_lost { &unset } else { &fields },
            key,
            effect,
            &permission::SPELLING,
            permission::parse,
        );
        file.grants.permissions.push(list);
    }
    file.settings(KEYS);
    for key in COMMANDS {
        let command = fields
            .get(key)
            .and_then(|node| commands.of_node(Trigger::Setting(key), file.source, node));
        file.grants.commands.extend(command);
    }
    server_table::read_at(file, "mcpServers", &SERVERS);
    if let Some(events) = fields.get("hooks") {
        hooks::read(file, events);
    }
}
