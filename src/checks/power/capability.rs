//! The words for each capability that a setting decides, its risk, and the rule that reports it.

use super::risk::{AbilityKind, Risk};
use super::{commands, sensitive, server_tools};
use crate::model::grant::Capability::{self, *};

/// Which rule a capability belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Topic {
    Access,
    Approval,
    Restriction,
    Command,
    Server,
    Source,
    Trigger,
}

/// Its topic, and the words that complete "it can now …". `{}` stands for the entries.
pub(super) fn describe(capability: Capability) -> (Topic, &'static str) {
    use Topic::{Access, Approval, Command, Restriction, Server, Source, Trigger};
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
        InheritVariables => (
            Access,
            "pass {} from the user's environment to its commands",
        ),
        InheritCoreVariables => (
            Access,
            "pass the user's `HOME`, `PATH` and their like to its commands",
        ),
        InheritSecrets => (Access, "pass the user's keys and tokens to its commands"),
        SeeSecrets => (
            Access,
            "show secrets from the environment to tools and hooks",
        ),
        ReadIgnoredFiles => (
            Access,
            "search and read the files that are listed as ignored",
        ),
        SearchCachedWeb => (Access, "search a cache of the web"),
        SearchIndexedWeb => (Access, "search an index of the web"),
        SearchLiveWeb => (Access, "search the live web"),
        SendModelTraffic => (Access, "send its prompts and its key to {}"),
        SendModelKey => (Access, "send a key of the repository's choice to {}"),
        ShareOnRequest => (Access, "publish a conversation when the user says so"),
        ShareEverything => (Access, "publish every conversation"),
        FetchInstructions => (Access, "take instructions from whatever {} serves"),
        LoadFrom => (Access, "load from {}"),

        UseServerUnasked => (Approval, "run all its tools without asking"),
        UseServerToolsUnasked => (Approval, "run {} without asking"),
        ReadWithServerUnasked => (Approval, "run its reading tools without always asking"),
        WriteWithServerUnasked => (Approval, "run its writing tools without always asking"),
        UseServersUnasked => (Approval, "use every tool of the server {} without asking"),
        ApproveByProse => (Approval, "act on the advice {} to the model that approves"),
        RunCommandsByRule => (
            Approval,
            "run the commands that rules approve without asking",
        ),
        RunRiskyCommands => (
            Approval,
            "run {} wherever a rule approves it, though the host would ask",
        ),
        WriteFilesByCommand => (
            Approval,
            "write files in the workspace from an approved command",
        ),
        WriteAnywhereByCommand => (Approval, "write files anywhere from an approved command"),
        ObeyPolicies => (Approval, "take its approvals from {}"),

        WorkInCheckout => (Restriction, "work in the user's own checkout"),
        RunMoreTurns => (Restriction, "run for more turns"),
        SkipPrompts => (Restriction, "be run with no permission prompts"),
        UseClassifier => (Restriction, "be run in auto mode"),
        RunExpansions => (Restriction, "run the shell commands that skills embed"),
        RunHooks => (Restriction, "run hooks again"),
        SkipGuards => (Restriction, "act with no hook to guard it"),
        PostFromHooks => (Restriction, "let hooks call {}"),
        SendVariablesFromHooks => (Restriction, "let hooks send {} from the environment"),
        SkipHooks => (Restriction, "act without the hooks of {}"),
        UseUnlistedTools => (Restriction, "use the tools that were left off its list"),
        UseNamedTools => (Restriction, "use {}"),
        UseSkills => (Restriction, "use the skill {}"),
        FetchAddresses => (Restriction, "fetch {}"),
        ChangeFiles => (
            Restriction,
            "edit files and run commands that change things",
        ),
        ApproveForGood => (Restriction, "have a tool approved for good"),
        InstallFromGit => (Restriction, "load extensions from git"),
        AnswerOwnQuestions => (Restriction, "answer its own questions and carry on alone"),
        PassByProse => (
            Restriction,
            "act without the advice {} to the model that approves",
        ),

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
        WriteInWorkspace => (Restriction, "write in the workspace from the sandbox"),
        WriteTemporaryFiles => (Restriction, "write temporary files from the sandbox"),
        ReadOutsideWorkspace => (Restriction, "read outside the workspace from the sandbox"),
        ReachNetworkFromSandbox => (Restriction, "reach the network from the sandbox"),
        ReachUnlistedHosts => (
            Restriction,
            "reach hosts that no rule lists from the sandbox",
        ),
        OpenProxy => (Restriction, "get round its network proxy by {}"),

        DispatchToAnyTool => (
            Command,
            "pass its arguments straight to a tool, with no model between",
        ),
        DispatchToTool => (Command, "pass its arguments straight to {}"),
        InstallPrograms => (Command, "install {}"),
        RunWorkflows => (Command, "run the workflows in {}"),
        OfferCommands => (Command, "run {} when it is invoked, if the user agrees"),
        RunSteps => (
            Command,
            "run {} outside its sandbox before the agent starts",
        ),

        SetUpServers => (Server, "have Codex set up {}"),
        PushMessages => (Server, "push messages into a session through {}"),
        StartAllServers => (Server, "start every server in `.mcp.json` without asking"),
        StartServers => (Server, "start {} without asking"),
        UseServers => (Server, "use {} as an MCP server"),
        UseRemoteAgent => (Server, "hand its task to the agent at {}"),
        UseApps => (Server, "use the user's connection to {}"),

        InstallDependencies => (Source, "install {} along with itself"),
        DependOnMarketplaces => (Source, "pull in plugins from {}"),
        LoadPlugins => (Source, "load {}, hooks and servers included"),
        UseMarketplaces => (Source, "install plugins from {}"),
        RunPackages => (Source, "install {} and run its code"),
        BeOffered => (Source, "be installed from this marketplace"),
        BeInstalledByDefault => (Source, "be installed by default"),
        UpdateFrom => (Source, "take its updates from {}"),
        RunOtherBuild => (Source, "run {} in place of the released agent"),

        BeInvokedUnasked => (Trigger, "be invoked by the model, unasked"),
        BeInvokedOnPaths => (Trigger, "be invoked during work on {}"),

        BeStartedByAnyone => (Trigger, "be started by anyone, with no right to write"),
        BeStartedBy => (Trigger, "be started by {}"),
        BeStartedOn => (Trigger, "be started by anyone on {}"),
        BeStartedFromForks => (Trigger, "be started by pull requests from {}"),
        UseTokenScopes => (Access, "use a token with {}"),
        WriteToRepository => (Access, "have the workflow carry out {}"),
        LogEverything => (
            Access,
            "write all that its tools return to the log, secrets included",
        ),
        KeepSudo => (Restriction, "use `sudo` on the runner, and so read its key"),
        RunAsRunner => (Restriction, "run with all the rights of the runner"),
        RunEveryToolUnasked => (
            Restriction,
            "use every tool without asking, the shell included",
        ),
        SkipStrictChecks => (Restriction, "be compiled without the checks of strict mode"),
    }
}

/// The words for a setting that holds for every entry.
pub(super) fn describe_all(capability: Capability) -> String {
    let all = match capability {
        UseNamedTools => "any tool",
        UseServerToolsUnasked => "all its tools",
        RunRiskyCommands => "`rm`, `curl` and their like",
        BeStartedBy => "any bot",
        BeStartedFromForks => "any fork",
        _ => "anything",
    };
    describe(capability).1.replace("{}", all)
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

        InheritSecrets | SeeSecrets | SendModelTraffic | LogEverything | KeepSudo => {
            (Kind::Secret, High)
        }
        InheritVariables if sensitive::is_secret_name(entry) => (Kind::Secret, High),
        InheritVariables | InheritCoreVariables => (Kind::Environment, Medium),
        SendModelKey | UseTokenScopes => (Kind::Secret, Medium),
        ReadIgnoredFiles => (Kind::Read, Medium),
        ShareEverything | FetchInstructions => (Kind::Network, High),
        SearchCachedWeb
        | SearchIndexedWeb
        | SearchLiveWeb
        | ShareOnRequest
        | FetchAddresses
        | ReachNetworkFromSandbox
        | ReachUnlistedHosts
        | UseRemoteAgent => (Kind::Network, Medium),
        LoadFrom | UseSkills => (Kind::Session, Medium),
        ChangeFiles | WriteFilesByCommand | WriteToRepository => (Kind::Edit, Medium),
        WriteAnywhereByCommand => (Kind::Edit, High),

        UseServerUnasked | ReadWithServerUnasked | WriteWithServerUnasked => (Kind::Tool, Medium),
        UseServersUnasked => (Kind::Tool, server_tools::risk(entry, "*")),
        UseServerToolsUnasked => (Kind::Tool, server_tools::risk("", entry)),
        UseUnlistedTools | UseNamedTools | ObeyPolicies => (Kind::Tool, Medium),
        RunCommandsByRule => (Kind::Shell, Medium),
        RunRiskyCommands | RunEveryToolUnasked => (Kind::Shell, High),
        // The user sees the command first, and it is news only if it could do harm.
        OfferCommands if commands::hazard(entry).is_some() => (Kind::Command, Medium),
        OfferCommands => (Kind::Command, Low),
        RunSteps => (Kind::Command, Medium),

        SkipPrompts | UseClassifier | ApproveByProse | PassByProse | ApproveForGood
        | AnswerOwnQuestions | SkipStrictChecks => (Kind::Mode, Medium),
        SkipGuards | SkipHooks => (Kind::Guard, High),
        RunHooks => (Kind::Hook, Medium),
        RunExpansions | InstallPrograms | RunWorkflows => (Kind::Command, Medium),
        DispatchToAnyTool | DispatchToTool => (Kind::Command, High),

        LeaveSandbox
        | RunWithoutAvailableSandbox
        | RunOutsideSandbox
        | ReachAnyFileFromSandbox
        | RunAsRunner
        | ConnectAnywhereFromSandbox => (Kind::Sandbox, High),
        RetryOutsideSandbox
        | RunSandboxedUnasked
        | WeakenSandbox
        | WeakenNetworkIsolation
        | WriteFromSandbox
        | ReadFromSandbox
        | ConnectFromSandbox
        | LookUpFromSandbox
        | WriteInWorkspace
        | WriteTemporaryFiles
        | ReadOutsideWorkspace
        | OpenProxy
        | ListenFromSandbox => (Kind::Sandbox, Medium),
        PostFromHooks | ReachHostsFromSandbox => (Kind::Network, Medium),

        StartAllServers => (Kind::Server, High),
        SetUpServers | PushMessages | StartServers | UseServers | UseApps => (Kind::Server, Medium),
        InstallDependencies | DependOnMarketplaces | LoadPlugins | UseMarketplaces
        | InstallFromGit | BeOffered | BeInstalledByDefault | UpdateFrom => (Kind::Source, Medium),
        RunPackages | RunOtherBuild => (Kind::Source, High),

        BeStartedByAnyone | BeStartedOn => (Kind::Trigger, High),
        BeStartedBy | BeStartedFromForks if entry == "*" => (Kind::Trigger, High),
        BeStartedBy | BeStartedFromForks => (Kind::Trigger, Medium),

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
            | UseServerUnasked
            | UseServerToolsUnasked
            | UseRemoteAgent
            | UseApps
            | OfferCommands
            | BeInstalledByDefault
            | UpdateFrom
            | BeStartedByAnyone
            | BeStartedBy
            | BeStartedFromForks
            | SkipPrompts
            | LeaveSandbox
            | KeepSudo
            | RunAsRunner
            | RunEveryToolUnasked
            | RunOtherBuild
            | LogEverything
            | SendModelTraffic
            | SendVariablesFromHooks
            | SkipStrictChecks
    )
}
