//! The keys of Claude Code's files that widen or narrow as plain lists and switches.

use crate::hosts::common::settings::Key;
use crate::model::grant::Capability::*;
use crate::model::grant::Matching::{Never, Paths};

/// Of a skill or a command. In a plugin, the host does not offer the model one that has no description.
pub(super) const SKILL: &[Key] = &[
    Key::forbids("disable-model-invocation", BeInvokedUnasked)
        .overruled_if(|fields| fields.is_unlisted),
    Key::allows_only("paths", BeInvokedOnPaths)
        .matching(Paths)
        .with_commas()
        .overruled_if(|fields| fields.is_unlisted || fields.is_on("disable-model-invocation")),
];

pub(super) const AGENT: &[Key] = &[
    // A remote machine is further from the checkout than a worktree is.
    Key::denies("isolation", WorkInCheckout)
        .overruled_if(|fields| fields.text("isolation") == Some("remote")),
    Key::at_most("maxTurns", RunMoreTurns),
    Key::allows("memory", KeepMemory),
    Key::allows("skills", PreloadSkills).with_commas(),
    Key::allows("initialPrompt", StartUnprompted).matching(Never),
];

pub(super) const PLUGIN: &[Key] = &[
    Key::allows("workflows", RunWorkflows),
    Key::allows("channels", PushMessages),
    Key::allows("dependencies", InstallDependencies),
];

pub(super) const MARKETPLACE: &[Key] = &[Key::allows(
    "allowCrossMarketplaceDependenciesOn",
    DependOnMarketplaces,
)];

pub(super) const SETTINGS: &[Key] = &[
    Key::allows("permissions.additionalDirectories", WorkInDirectories).matching(Paths),
    Key::allows("env", SetVariables).keeping_false(),
    Key::allows("agent", RunAsAgent),
    Key::forbids("permissions.disableBypassPermissionsMode", SkipPrompts),
    Key::forbids("disableAutoMode", UseClassifier)
        .overruled_if(|fields| fields.is_on("permissions.disableAutoMode")),
    Key::forbids("permissions.disableAutoMode", UseClassifier)
        .overruled_if(|fields| fields.is_on("disableAutoMode")),
    Key::forbids("disableSkillShellExecution", RunExpansions),
    Key::forbids("disableAllHooks", RunHooks),
    Key::off_by_default("disableAllHooks", SkipGuards),
    Key::allows_only("allowedHttpHookUrls", PostFromHooks),
    Key::allows_only("httpHookAllowedEnvVars", SendVariablesFromHooks),
    Key::off_by_default("enableAllProjectMcpServers", StartAllServers),
    Key::allows("enabledMcpjsonServers", StartServers)
        .implied_if(|fields| fields.is_on("enableAllProjectMcpServers")),
    Key::allows_only("allowedMcpServers", UseServers),
    Key::denies("disabledMcpjsonServers", UseServers),
    Key::denies("deniedMcpServers", UseServers),
    Key::allows("enabledPlugins", LoadPlugins),
    Key::allows("extraKnownMarketplaces", UseMarketplaces),
    Key::forbids("sandbox.enabled", LeaveSandbox),
    sandbox(Key::forbids(
        "sandbox.failIfUnavailable",
        RunWithoutAvailableSandbox,
    )),
    sandbox(Key::on_by_default(
        "sandbox.allowUnsandboxedCommands",
        RetryOutsideSandbox,
    )),
    sandbox(Key::on_by_default(
        "sandbox.autoAllowBashIfSandboxed",
        RunSandboxedUnasked,
    )),
    sandbox(Key::allows("sandbox.excludedCommands", RunOutsideSandbox)),
    sandbox(Key::off_by_default(
        "sandbox.enableWeakerNestedSandbox",
        WeakenSandbox,
    )),
    sandbox(Key::off_by_default(
        "sandbox.enableWeakerNetworkIsolation",
        WeakenNetworkIsolation,
    )),
    sandbox(Key::off_by_default(
        "sandbox.filesystem.disabled",
        ReachAnyFileFromSandbox,
    )),
    sandbox(Key::allows("sandbox.filesystem.allowWrite", WriteFromSandbox).matching(Paths)),
    sandbox(Key::allows("sandbox.filesystem.allowRead", ReadFromSandbox).matching(Paths)),
    sandbox(Key::denies("sandbox.filesystem.denyWrite", WriteFromSandbox).matching(Paths)),
    sandbox(Key::denies("sandbox.filesystem.denyRead", ReadFromSandbox).matching(Paths)),
    sandbox(Key::allows(
        "sandbox.network.allowedDomains",
        ReachHostsFromSandbox,
    )),
    sandbox(Key::denies(
        "sandbox.network.deniedDomains",
        ReachHostsFromSandbox,
    )),
    sandbox(Key::allows(
        "sandbox.network.allowUnixSockets",
        ConnectFromSandbox,
    )),
    sandbox(Key::allows(
        "sandbox.network.allowMachLookup",
        LookUpFromSandbox,
    )),
    sandbox(Key::off_by_default(
        "sandbox.network.allowAllUnixSockets",
        ConnectAnywhereFromSandbox,
    )),
    sandbox(Key::off_by_default(
        "sandbox.network.allowLocalBinding",
        ListenFromSandbox,
    )),
    sandbox(Key::denies(
        "sandbox.credentials.files",
        ReadCredentialsFromSandbox,
    )),
    sandbox(Key::denies(
        "sandbox.credentials.envVars",
        ReadCredentialsFromSandbox,
    )),
];

/// The settings whose value is a command, or a map with one.
pub(super) const COMMANDS: [&str; 8] = [
    "statusLine",
    "subagentStatusLine",
    "fileSuggestion",
    "apiKeyHelper",
    "awsAuthRefresh",
    "awsCredentialExport",
    "gcpAuthRefresh",
    "otelHeadersHelper",
];

const fn sandbox(key: Key) -> Key {
    key.under(|fields| fields.is_on("sandbox.enabled"))
}
