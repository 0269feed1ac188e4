//! The keys of Codex's configuration that widen or narrow as lists and switches.

use super::profiles::{self, Profile};
use crate::hosts::common::fields::Fields;
use crate::hosts::common::settings::Key;
use crate::model::grant::Capability::*;
use crate::model::grant::Matching::{Hosts, Paths};
use crate::model::grant::SettingItem;

const INHERIT: &str = "shell_environment_policy.inherit";

pub(super) const SETTINGS: &[Key] = &[
    Key::when("approval_policy", RunSandboxedUnasked, |it| {
        !it.is("approval_policy", "untrusted")
    })
    .overruled_if(|it| it.is("approval_policy", "never")),
    Key::when("sandbox_mode", LeaveSandbox, |it| {
        it.is("sandbox_mode", "danger-full-access")
    })
    .implied_if(has_no_sandbox),
    Key::when("default_permissions", LeaveSandbox, |it| {
        Profile::of(it).base == ":danger-full-access"
    })
    .implied_if(has_no_sandbox),
    sandboxed(Key::when("sandbox_mode", WriteInWorkspace, |it| {
        !it.is("sandbox_mode", "read-only")
    }))
    .overruled_if(cannot_tell_writing),
    sandboxed(Key::when("default_permissions", WriteInWorkspace, |it| {
        Profile::of(it).base != ":read-only"
    }))
    .overruled_if(cannot_tell_writing),
    in_workspace(Key::off_by_default(
        "sandbox_workspace_write.network_access",
        ReachNetworkFromSandbox,
    ))
    .implied_if(|it| has_no_sandbox(it) || Profile::of(it).has_network()),
    in_workspace(
        Key::allows("sandbox_workspace_write.writable_roots", WriteFromSandbox).matching(Paths),
    ),
    sandboxed(Key::when("permissions", ReachNetworkFromSandbox, |it| {
        Profile::of(it).has_network()
    }))
    .because("its permissions profile has `network.enabled`")
    .implied_if(|it| {
        has_no_sandbox(it) || (may_write(it) && it.is_on("sandbox_workspace_write.network_access"))
    }),
    sandboxed(
        Key::allows("permissions", WriteFromSandbox)
            .matching(Paths)
            .items_by(|it| profiles::paths(it, "write")),
    ),
    sandboxed(
        Key::allows("permissions", ReadFromSandbox)
            .matching(Paths)
            .items_by(profiles::readable_outside),
    ),
    sandboxed(
        Key::denies("filesystem", ReadFromSandbox)
            .matching(Paths)
            .items_by(|it| profiles::paths(it, "deny none")),
    )
    .because("its permissions profile no longer denies that"),
    Key::when("features.network_proxy", ReachUnlistedHosts, |it| {
        !has_proxy(it)
    })
    .because("`features.network_proxy` is off"),
    proxied(
        Key::allows("network.domains", ReachHostsFromSandbox)
            .matching(Hosts)
            .items_by(profiles::allowed_domains),
    ),
    proxied(
        Key::denies("domains", ReachHostsFromSandbox)
            .matching(Hosts)
            .items_by(|it| profiles::network_rules(it, "domains", "deny")),
    )
    .because("`network.domains` no longer denies that"),
    proxied(
        Key::allows("unix_sockets", ConnectFromSandbox)
            .items_by(|it| profiles::network_rules(it, "unix_sockets", "allow")),
    ),
    proxied(Key::allows("features.network_proxy", OpenProxy).items_by(profiles::proxy_openings))
        .because("that switch is on"),
    searching(Key::when("web_search", SearchCachedWeb, |it| {
        search(it) != "disabled"
    }))
    .overruled_if(|it| search(it) != "cached"),
    searching(Key::when("web_search", SearchIndexedWeb, |it| {
        matches!(search(it), "indexed" | "live")
    }))
    .overruled_if(|it| search(it) == "live"),
    searching(Key::when("web_search", SearchLiveWeb, |it| {
        search(it) == "live"
    })),
    Key::when(INHERIT, InheritVariables, |it| !it.is(INHERIT, "none core")),
    Key::when(INHERIT, InheritCoreVariables, |it| !it.is(INHERIT, "none"))
        .overruled_if(|it| !it.is(INHERIT, "core")),
    Key::allows("shell_environment_policy.set", SetVariables).keeping_false(),
    Key::off_by_default(
        "shell_environment_policy.ignore_default_excludes",
        InheritSecrets,
    ),
    Key::allows_only("shell_environment_policy.include_only", InheritVariables).only_if(|it| {
        it.strings("shell_environment_policy.include_only")
            .next()
            .is_some()
    }),
    Key::denies("shell_environment_policy.exclude", InheritVariables),
    Key::when("features.hooks", RunHooks, runs_hooks),
    Key::when("features.hooks", SkipGuards, |it| !runs_hooks(it))
        .because("hooks are switched off in `features`"),
    Key::allows("plugins", LoadPlugins).items_by(enabled_plugins),
    Key::allows("marketplaces", UseMarketplaces),
];

fn has_no_sandbox(fields: &Fields<'_>) -> bool {
    fields.is("sandbox_mode", "danger-full-access")
        || Profile::of(fields).base == ":danger-full-access"
}

fn may_write(fields: &Fields<'_>) -> bool {
    !fields.is("sandbox_mode", "read-only") && Profile::of(fields).base != ":read-only"
}

/// Either key still forbids it, or the loss of the sandbox is the news.
fn cannot_tell_writing(fields: &Fields<'_>) -> bool {
    has_no_sandbox(fields) || !may_write(fields)
}

/// A detail of the sandbox says nothing while there is none, before or after.
const fn sandboxed(key: Key) -> Key {
    key.implied_if(has_no_sandbox).overruled_if(has_no_sandbox)
}

const fn in_workspace(key: Key) -> Key {
    sandboxed(key).only_if(may_write)
}

fn has_proxy(fields: &Fields<'_>) -> bool {
    fields.is_on("features.network_proxy") || fields.is_on("features.network_proxy.enabled")
}

/// Without the proxy, no rule for the network has any effect.
const fn proxied(key: Key) -> Key {
    key.only_if(has_proxy).under(has_proxy)
}

fn search<'a>(fields: &Fields<'a>) -> &'a str {
    let default = if has_no_sandbox(fields) {
        "live"
    } else {
        "cached"
    };
    fields.text("web_search").unwrap_or(default)
}

/// Live search comes with full access, and is then no news of its own.
const fn searching(key: Key) -> Key {
    key.under(has_no_sandbox)
}

fn runs_hooks(fields: &Fields<'_>) -> bool {
    fields
        .flag("features.hooks")
        .or(fields.flag("features.codex_hooks"))
        != Some(false)
}

fn enabled_plugins(fields: &Fields<'_>) -> Vec<SettingItem> {
    let enabled = fields
        .inside("plugins")
        .filter(|plugin| plugin.value.text("enabled") != Some("false"));
    enabled
        .map(|plugin| fields.item(plugin.key_span, &*plugin.key))
        .collect()
}
