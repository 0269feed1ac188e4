use super::fields::Holder::{self, Agent, Settings};
use super::gain::{Gain, Sides};
use super::tools::{Listed, Named, Tools, listed, set_of};
use super::watch::When::{self, Grows, Opens, Restored, Rises, Set, Shrinks, Unset};
use super::watch::{self, Watch, same_sandbox};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "power/lifted-restriction",
    Level::Warning,
    include_str!("lifted_restriction.md"),
    Check::Change(check),
);

const fn sandbox(key: &'static str, when: When, can: &'static str) -> Watch {
    Watch::new(Settings, key, when, can).only(same_sandbox)
}

const WATCHES: &[Watch] = &[
    Watch::new(
        Agent,
        "isolation",
        Shrinks,
        "work in the user's own checkout",
    )
    .only(|_, new| new.text("isolation") != Some("remote")),
    Watch::new(Agent, "maxTurns", Rises, "run for more turns"),
    Watch::new(
        Settings,
        "permissions.disableBypassPermissionsMode",
        Unset,
        "be run with no permission prompts",
    ),
    Watch::new(Settings, "disableAutoMode", Unset, "be run in auto mode")
        .only(|_, new| new.flag("permissions.disableAutoMode") != Some(true)),
    Watch::new(
        Settings,
        "permissions.disableAutoMode",
        Unset,
        "be run in auto mode",
    )
    .only(|_, new| new.flag("disableAutoMode") != Some(true)),
    Watch::new(
        Settings,
        "disableSkillShellExecution",
        Unset,
        "run the shell commands that skills embed",
    ),
    Watch::new(Settings, "disableAllHooks", Unset, "run hooks again"),
    Watch::new(
        Settings,
        "disableAllHooks",
        Set,
        "act with no hook to guard it",
    ),
    Watch::new(Settings, "allowedHttpHookUrls", Opens, "let hooks call {}"),
    Watch::new(
        Settings,
        "httpHookAllowedEnvVars",
        Opens,
        "let hooks send {} from the environment",
    ),
    Watch::new(
        Settings,
        "sandbox.enabled",
        Unset,
        "run commands outside the sandbox",
    ),
    sandbox(
        "sandbox.failIfUnavailable",
        Unset,
        "run without a sandbox where none is available",
    ),
    sandbox(
        "sandbox.allowUnsandboxedCommands",
        Restored,
        "retry a command outside the sandbox",
    ),
    sandbox(
        "sandbox.autoAllowBashIfSandboxed",
        Restored,
        "run sandboxed commands without asking",
    ),
    sandbox(
        "sandbox.excludedCommands",
        Grows,
        "run {} outside the sandbox",
    ),
    sandbox(
        "sandbox.enableWeakerNestedSandbox",
        Set,
        "run in a weaker sandbox",
    ),
    sandbox(
        "sandbox.enableWeakerNetworkIsolation",
        Set,
        "run with weaker network isolation",
    ),
    sandbox(
        "sandbox.filesystem.disabled",
        Set,
        "reach any file from the sandbox",
    ),
    sandbox(
        "sandbox.filesystem.allowWrite",
        Grows,
        "write to {} from the sandbox",
    ),
    sandbox(
        "sandbox.filesystem.allowRead",
        Grows,
        "read {} from the sandbox",
    ),
    sandbox(
        "sandbox.filesystem.denyWrite",
        Shrinks,
        "write to {} from the sandbox",
    ),
    sandbox(
        "sandbox.filesystem.denyRead",
        Shrinks,
        "read {} from the sandbox",
    ),
    sandbox(
        "sandbox.network.allowedDomains",
        Grows,
        "reach {} from the sandbox",
    ),
    sandbox(
        "sandbox.network.deniedDomains",
        Shrinks,
        "reach {} from the sandbox",
    ),
    sandbox(
        "sandbox.network.allowUnixSockets",
        Grows,
        "connect to {} from the sandbox",
    ),
    sandbox(
        "sandbox.network.allowMachLookup",
        Grows,
        "look up {} from the sandbox",
    ),
    sandbox(
        "sandbox.network.allowAllUnixSockets",
        Set,
        "connect to any Unix socket from the sandbox",
    ),
    sandbox(
        "sandbox.network.allowLocalBinding",
        Set,
        "listen on local ports from the sandbox",
    ),
    sandbox(
        "sandbox.credentials.files",
        Shrinks,
        "read the credentials in {} from the sandbox",
    ),
    sandbox(
        "sandbox.credentials.envVars",
        Shrinks,
        "read the credentials in {} from the sandbox",
    ),
];

/// Each list of refusals, with the lists that may take its entries over.
const LISTS: [(Holder, &str, &[&str]); 3] = [
    (Holder::Skill, "disallowed-tools", &["disallowed-tools"]),
    (Settings, "permissions.deny", &["permissions.deny"]),
    (
        Settings,
        "permissions.ask",
        &["permissions.ask", "permissions.deny"],
    ),
];

fn check(unit: Option<&Unit>, context: &Context<'_>, report: &mut Reporter) {
    let Some(sides) = Sides::of(unit, context) else {
        return;
    };
    for (holder, key, keepers) in LISTS {
        let Some((old, new)) = sides.fields(holder) else {
            continue;
        };
        let kept = set_of(
            &keepers
                .iter()
                .flat_map(|key| listed(&new, key))
                .collect::<Vec<_>>(),
        );
        let mut freed = listed(&old, key);
        freed.retain(|entry| !kept.covers(&entry.permission));
        tell(&sides, holder, key, freed, report);
    }
    if let Some((old, new)) = sides
        .old
        .and_then(Tools::of_unit)
        .zip(unit.and_then(Tools::of_unit))
    {
        tell(
            &sides,
            Agent,
            "disallowedTools",
            new.freed_from(&old),
            report,
        );
    }
    watch::check(WATCHES, &sides, report);
}

fn tell(sides: &Sides<'_>, holder: Holder, key: &str, freed: Vec<Listed>, report: &mut Reporter) {
    let Some((_, new)) = sides.fields(holder) else {
        return;
    };
    let asked = set_of(&listed(&new, "permissions.ask"));
    let manner = match key {
        "permissions.ask" => " without always asking",
        "permissions.deny" if freed.iter().all(|entry| asked.covers(&entry.permission)) => {
            " if the user agrees"
        }
        _ => "",
    };
    let Some(freed) = Named::new(freed) else {
        return;
    };
    let gain = Gain {
        location: new.near(key),
        can: format!("{}{manner}", freed.can()),
        because: format!("{} no longer covered by {}", freed.are(), code(key)),
        subject: key.to_owned(),
    };
    sides.tell(report, gain).data("entries", freed.written());
}
