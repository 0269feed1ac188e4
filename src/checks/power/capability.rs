//! The words for each capability that a setting decides, its risk, and the rule that reports it.

use super::risk::{AbilityKind, Risk};
use super::sensitive;
use crate::model::grant::Capability::{self, *};

/// Which rule a capability belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Access,
    Restriction,
    Command,
    Server,
    Source,
    Trigger,
}

/// Its topic, and the words that complete "it can now …". `{}` stands for the entries.
pub(super) fn describe(capability: Capability) -> (Topic, &'static str) {
    use Topic::{Access, Command, Restriction, Server, Source, Trigger};
    match capability {
        ReceiveVariables => (Access, "be given {} from the environment"),
        ReceiveKey => (Access, "be given the user's key as {}"),
        KeepMemory => (
            Access,
            "read and edit files, and keep what it learns in {} memory",
        ),
        PreloadSkills => (Access, "start with {} loaded"),
        StartUnprompted => (Access, "start on {} before the user says anything"),
        WorkInDirectories => (Access, "work in {}"),
        SetVariables => (
            Access,
            "set {} for itself and for every command that it runs",
        ),
        RunAsAgent => (Access, "run each session as the agent {}"),

        WorkInCheckout => (Restriction, "work in the user's own checkout"),
        RunMoreTurns => (Restriction, "run for more turns"),
        SkipPrompts => (Restriction, "be run with no permission prompts"),
        UseClassifier => (Restriction, "be run in auto mode"),
        RunExpansions => (Restriction, "run the shell commands that skills embed"),
        RunHooks => (Restriction, "run hooks again"),
        SkipGuards => (Restriction, "act with no hook to guard it"),
        PostFromHooks => (Restriction, "let hooks call {}"),
        SendVariablesFromHooks => (Restriction, "let hooks send {} from the environment"),

        LeaveSandbox => (Restriction, "run commands outside the sandbox"),
        RunWithoutAvailableSandbox => {
            (Restriction, "run without a sandbox where none is available")
        }
        RetryOutsideSandbox => (Restriction, "retry a command outside the sandbox"),
        RunSandboxedUnasked => (Restriction, "run sandboxed commands without asking"),
        RunOutsideSandbox => (Restriction, "run {} outside the sandbox"),
        WeakenSandbox => (Restriction, "run in a weaker sandbox"),
        WeakenNetworkIsolation => (Restriction, "run with weaker network isolation"),
        ReachAnyFileFromSandbox => (Restriction, "reach any file from the sandbox"),
        WriteFromSandbox => (Restriction, "write to {} from the sandbox"),
        ReadFromSandbox => (Restriction, "read {} from the sandbox"),
        ReachHostsFromSandbox => (Restriction, "reach {} from the sandbox"),
        ConnectFromSandbox => (Restriction, "connect to {} from the sandbox"),
        ConnectAnywhereFromSandbox => (Restriction, "connect to any Unix socket from the sandbox"),
        LookUpFromSandbox => (Restriction, "look up {} from the sandbox"),
        ListenFromSandbox => (Restriction, "listen on local ports from the sandbox"),
        ReadCredentialsFromSandbox => (Restriction, "read the credentials in {} from the sandbox"),

        DispatchToAnyTool => (
            Command,
            "pass its arguments straight to a tool, with no model between",
        ),
        DispatchToTool => (Command, "pass its arguments straight to {}"),
        InstallPrograms => (Command, "install {}"),
        RunWorkflows => (Command, "run the workflows in {}"),

        SetUpServers => (Server, "have Codex set up {}"),
        PushMessages => (Server, "push messages into a session through {}"),
        StartAllServers => (Server, "start every server in `.mcp.json` without asking"),
        StartServers => (Server, "start {} without asking"),
        UseServers => (Server, "use {} as an MCP server"),

        InstallDependencies => (Source, "install {} along with itself"),
        DependOnMarketplaces => (Source, "pull in plugins from {}"),
        LoadPlugins => (Source, "load {}, hooks and servers included"),
        UseMarketplaces => (Source, "install plugins from {}"),

        BeInvokedUnasked => (Trigger, "be invoked by the model, unasked"),
        BeInvokedOnPaths => (Trigger, "be invoked during work on {}"),
    }
}

/// What kind of gain it is, and its risk for one `entry`, which is `*` where the setting has none.
pub(super) fn assess(capability: Capability, entry: &str) -> (AbilityKind, Risk) {
    use AbilityKind as Kind;
    use Risk::{High, Low, Medium};
    match capability {
        WorkInDirectories | ReadFromSandbox | WriteFromSandbox
            if sensitive::holds_credentials(entry) =>
        {
            (Kind::Secret, High)
        }
        ReceiveVariables if sensitive::is_secret_name(entry) => (Kind::Secret, High),
        ReceiveKey | ReadCredentialsFromSandbox | SendVariablesFromHooks => (Kind::Secret, High),
        ReceiveVariables => (Kind::Environment, Medium),
        SetVariables => (Kind::Environment, sensitive::risk_of_setting(entry)),
        WorkInDirectories => (Kind::Edit, sensitive::risk_of_path(entry)),
        KeepMemory | WorkInCheckout => (Kind::Edit, Medium),
        PreloadSkills | RunMoreTurns => (Kind::Session, Low),
        StartUnprompted | RunAsAgent => (Kind::Session, Medium),

        SkipPrompts | UseClassifier => (Kind::Mode, Medium),
        SkipGuards => (Kind::Guard, High),
        RunHooks => (Kind::Hook, Medium),
        RunExpansions | InstallPrograms | RunWorkflows => (Kind::Command, Medium),
        DispatchToAnyTool | DispatchToTool => (Kind::Command, High),

        LeaveSandbox
        | RunWithoutAvailableSandbox
        | RunOutsideSandbox
        | ReachAnyFileFromSandbox
        | ConnectAnywhereFromSandbox => (Kind::Sandbox, High),
        RetryOutsideSandbox
        | RunSandboxedUnasked
        | WeakenSandbox
        | WeakenNetworkIsolation
        | WriteFromSandbox
        | ReadFromSandbox
        | ConnectFromSandbox
        | LookUpFromSandbox
        | ListenFromSandbox => (Kind::Sandbox, Medium),
        PostFromHooks | ReachHostsFromSandbox => (Kind::Network, Medium),

        StartAllServers => (Kind::Server, High),
        SetUpServers | PushMessages | StartServers | UseServers => (Kind::Server, Medium),
        InstallDependencies | DependOnMarketplaces | LoadPlugins | UseMarketplaces => {
            (Kind::Source, Medium)
        }

        BeInvokedUnasked => (Kind::Trigger, Medium),
        // The model could invoke it already, and most skills name no paths at all.
        BeInvokedOnPaths => (Kind::Trigger, Low),
    }
}

/// Whether it is worth a comment in a skill, an agent or a plugin that is new, where most settings are simply
/// what the unit is.
pub(super) fn is_notable_when_new(capability: Capability) -> bool {
    matches!(
        capability,
        DispatchToAnyTool
            | SetUpServers
            | PushMessages
            | InstallDependencies
            | DependOnMarketplaces
    )
}
