//! A step that uses `anthropics/claude-code-action`, or the base action that it is built on.

use super::{config, hooks, permission};
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::HostFile;
use crate::hosts::common::servers;
use crate::hosts::common::settings::{self, Key};
use crate::hosts::common::step_inputs::{self, entries};
use crate::hosts::common::workflow;
use crate::model::grant::Capability::*;
use crate::model::grant::{Decision, Grants, ModeSetting, PermissionMode, ServerKind, SettingItem};
use crate::syntax::one_or_many;

const ACTION: &str = "anthropics/claude-code";

pub(super) const WORKFLOW: HostFile = workflow::file(
    ".github/workflows/*.yml",
    |file| workflow::each_step(file, ACTION, step),
    |source| workflow::uses(source, ACTION),
);

const SKIP_PROMPTS: &str = "--dangerously-skip-permissions";

const OPTIONS: &[(&str, &str)] = &[
    ("--allowed-tools", "--allowedTools"),
    ("--disallowed-tools", "--disallowedTools"),
    ("--permission-mode", "--permission-mode"),
    ("--mcp-config", "--mcp-config"),
    ("--settings", "--settings"),
    ("--add-dir", "--add-dir"),
    ("--tools", "--tools"),
    ("--plugin-dir", "--plugin-dir"),
    (SKIP_PROMPTS, SKIP_PROMPTS),
];

const INPUTS: &[Key] = &[
    Key::when("allowed_non_write_users", BeStartedByAnyone, is_open),
    Key::allows("allowed_non_write_users", BeStartedBy)
        .items_by(outsiders)
        .overruled_if(is_open)
        .implied_if(is_open),
    Key::allows("on", BeStartedOn)
        .because("it is among the workflow's events, and no `if` limits who can trigger it")
        .only_if(is_open)
        .under(is_open),
    Key::allows("allowed_bots", BeStartedBy).items_by(bots),
    Key::allows("additional_permissions", UseTokenScopes).items_by(scopes),
    Key::allows("plugins", LoadPlugins).items_by(|inputs| entries(inputs, "plugins")),
    Key::allows("plugin_marketplaces", UseMarketplaces)
        .items_by(|inputs| entries(inputs, "plugin_marketplaces")),
    Key::allows("path_to_claude_code_executable", RunOtherBuild),
    Key::off_by_default("show_full_output", LogEverything),
];

const ARGUMENTS: &[Key] = &[
    Key::allows("--plugin-dir", LoadPlugins),
    Key::allows("--add-dir", WorkInDirectories),
    Key::allows_only("--tools", UseNamedTools).with_commas(),
];

/// A token that may write may also read.
fn scopes(inputs: &Fields<'_>) -> Vec<SettingItem> {
    let mut scopes = entries(inputs, "additional_permissions");
    for scope in &mut scopes {
        scope.identity = scope.label.replace(' ', "");
    }
    let reading = scopes
        .iter()
        .filter(|it| it.identity.ends_with(":write"))
        .map(|it| SettingItem {
            label: it.label.replace("write", "read"),
            identity: it.identity.replace(":write", ":read"),
            ..it.clone()
        });
    [scopes.clone(), reading.collect()].concat()
}

/// The action lets them in only with a token of the workflow's own.
fn outsiders(inputs: &Fields<'_>) -> Vec<SettingItem> {
    let mut users = entries(inputs, "allowed_non_write_users");
    users.retain(|_| inputs.has("github_token"));
    users
}

fn is_open(inputs: &Fields<'_>) -> bool {
    outsiders(inputs).iter().any(|user| user.label == "*")
}

/// The action takes a bot's name in any case, with or without its suffix.
fn bots(inputs: &Fields<'_>) -> Vec<SettingItem> {
    let mut bots = entries(inputs, "allowed_bots");
    for bot in &mut bots {
        bot.label = bot.label.trim_end_matches("[bot]").to_lowercase();
        bot.identity.clone_from(&bot.label);
    }
    bots
}

fn step(file: &mut FileReader<'_>, inputs: &Fields<'_>) -> Grants {
    let options = step_inputs::options(file, inputs, "claude_args", OPTIONS);
    let top = step_inputs::near(inputs, "claude_args");
    let arguments = inputs.of_part(&options, top);
    let commands = file.commands();
    let mut grants = Grants::none(inputs.top());

    // A step with no settings has them all the same, unset, so that their going is seen.
    let document = inputs
        .get("settings")
        .or(arguments.get("--settings"))
        .and_then(|input| step_inputs::document(file, input));
    let own = document.as_ref().map_or(inputs.unset(), |(source, tree)| {
        Fields::of_file(source, Some(tree))
    });
    config::add_settings(&mut grants, &own, &commands);
    grants.hooks.extend(
        own.get("hooks")
            .into_iter()
            .flat_map(|events| hooks::read(own.source, events, &commands)),
    );

    let configurations = inputs
        .get("mcp_config")
        .into_iter()
        .chain(arguments.get("--mcp-config"));
    for input in configurations.flat_map(one_or_many) {
        if let Some((source, tree)) = step_inputs::document(file, input)
            && let Some(table) = tree.get("mcpServers")
        {
            grants
                .servers
                .extend(servers::read(&source, table, ServerKind::Mcp, &commands));
        }
    }
    grants.permissions.extend([
        permission::list(&arguments, "--allowedTools", Decision::Approve),
        permission::list(&arguments, "--disallowedTools", Decision::Deny),
        permission::list(inputs, "allowed_tools", Decision::Approve),
        permission::list(inputs, "disallowed_tools", Decision::Deny),
    ]);
    let given = mode(&arguments);
    if given.written.is_some()
        || grants
            .mode
            .as_ref()
            .is_some_and(|mode| mode.written.is_none())
    {
        grants.mode = Some(given);
    }
    grants.settings.extend(settings::read(inputs, INPUTS));
    grants
        .settings
        .extend(settings::read(&arguments, ARGUMENTS));
    grants
}

fn mode(arguments: &Fields<'_>) -> ModeSetting {
    match arguments.has(SKIP_PROMPTS) {
        true => ModeSetting {
            key: "claude_args",
            mode: PermissionMode::NeverAsk,
            written: Some(SKIP_PROMPTS.to_owned()),
            location: arguments.near(SKIP_PROMPTS),
        },
        false => permission::mode(arguments, "--permission-mode", true),
    }
}
