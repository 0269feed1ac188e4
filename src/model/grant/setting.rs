//! Settings whose widening is a plain matter of lists, numbers and switches.

use rustc_hash::FxHashSet;

use super::pattern::{covers_host, covers_path, covers_text};
use crate::model::unit::Location;

/// Items past this many cover only their equals, so that comparing two lists stays linear.
const MOST_PATTERNS: usize = 256;

/// One key of a file, whether or not the file sets it.
#[derive(Debug, Clone)]
pub(crate) struct Setting {
    pub(crate) key: &'static str,
    pub(crate) capability: Capability,
    pub(crate) extent: Extent,
    pub(crate) matching: Matching,
    pub(crate) written: Written,
    /// The key, or where it would stand.
    pub(crate) location: Location,
    /// Why it grants, as a clause, where the key's value does not say.
    pub(crate) cause: Option<&'static str>,
    /// The state of the switch that it belongs to, as a sandbox's details belong to the sandbox. When that
    /// switch is thrown, the switch is the only news.
    pub(crate) switch: bool,
    /// Whether another key of the file leaves it with no effect.
    pub(crate) is_overruled: bool,
    /// Whether another key of the file already grants all that it can.
    pub(crate) is_implied: bool,
}

impl Setting {
    /// The same key in a file that does not exist.
    pub(crate) fn unset(&self, location: &Location) -> Self {
        let extent = match self.extent {
            Extent::Allows(_) => Extent::Allows(Vec::new()),
            Extent::Denies(_) => Extent::Denies(Vec::new()),
            Extent::AllowsOnly(_) => Extent::AllowsOnly(None),
            Extent::AtMost(_) => Extent::AtMost(None),
            Extent::Switch { by_default, .. } => Extent::Switch {
                grants: by_default,
                by_default,
            },
        };
        Self {
            extent,
            written: Written::Absent,
            cause: None,
            location: location.clone(),
            switch: false,
            is_overruled: false,
            is_implied: false,
            ..*self
        }
    }
}

/// How much of its capability a setting grants.
#[derive(Debug, Clone)]
pub(crate) enum Extent {
    /// These, beside the default.
    Allows(Vec<SettingItem>),
    /// The default, but for these.
    Denies(Vec<SettingItem>),
    /// These alone. `None` is everything.
    AllowsOnly(Option<Vec<SettingItem>>),
    /// `None` is no limit.
    AtMost(Option<f64>),
    Switch {
        grants: bool,
        by_default: bool,
    },
}

/// One entry of a list or a map, or a key's one value.
#[derive(Debug, Clone)]
pub(crate) struct SettingItem {
    /// What a message calls it. It is never a map's value, which may be a secret.
    pub(crate) label: String,
    /// All that it says. A plain text is its own label.
    pub(crate) identity: String,
    pub(crate) location: Location,
}

/// How one item covers another that is not its equal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Matching {
    Never,
    Wildcards,
    Paths,
    /// Host names, where `**.` takes in the bare domain too, and ranges of addresses.
    Hosts,
}

impl Matching {
    /// The `items` that none of `others` covers.
    pub(crate) fn uncovered<'a>(
        self,
        items: &'a [SettingItem],
        others: &[SettingItem],
    ) -> Vec<&'a SettingItem> {
        let exact: FxHashSet<&str> = others.iter().map(|other| other.identity.as_str()).collect();
        let patterns = &others[..others.len().min(MOST_PATTERNS)];
        let is_covered = |item: &SettingItem| {
            exact.contains(item.identity.as_str())
                || patterns.iter().any(|pattern| self.covers(pattern, item))
        };
        items.iter().filter(|item| !is_covered(item)).collect()
    }

    fn covers(self, wide: &SettingItem, narrow: &SettingItem) -> bool {
        let is_plain_text = wide.label == wide.identity;
        match self {
            Self::Never => false,
            Self::Wildcards => is_plain_text && covers_text(&wide.identity, &narrow.identity),
            Self::Paths => is_plain_text && covers_path(&wide.identity, &narrow.identity),
            Self::Hosts => covers_host(&wide.identity, &narrow.identity),
        }
    }
}

/// What the file has under a key.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Written {
    Absent,
    Scalar(String),
    Collection,
}

/// What a setting decides. The power family has the words and the rule for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Capability {
    // What surrounds a session.
    ReceiveVariables,
    ReceiveKey,
    KeepMemory,
    PreloadSkills,
    StartUnprompted,
    WorkInDirectories,
    SetVariables,
    RunAsAgent,
    InheritVariables,
    InheritCoreVariables,
    InheritSecrets,
    SeeSecrets,
    ReadIgnoredFiles,
    SearchCachedWeb,
    SearchIndexedWeb,
    SearchLiveWeb,
    SendModelTraffic,
    SendModelKey,
    ShareOnRequest,
    ShareEverything,
    FetchInstructions,
    LoadFrom,

    // What nobody is asked about.
    UseServerUnasked,
    UseServerToolsUnasked,
    ReadWithServerUnasked,
    WriteWithServerUnasked,
    UseServersUnasked,
    ApproveByProse,
    RunCommandsByRule,
    RunRiskyCommands,
    WriteFilesByCommand,
    WriteAnywhereByCommand,
    ObeyPolicies,

    // Limits on an agent or a session.
    WorkInCheckout,
    RunMoreTurns,
    SkipPrompts,
    UseClassifier,
    RunExpansions,
    RunHooks,
    SkipGuards,
    PostFromHooks,
    SendVariablesFromHooks,
    SkipHooks,
    UseUnlistedTools,
    UseNamedTools,
    UseSkills,
    FetchAddresses,
    ChangeFiles,
    ApproveForGood,
    InstallFromGit,
    AnswerOwnQuestions,
    PassByProse,

    // The sandbox.
    LeaveSandbox,
    RunWithoutAvailableSandbox,
    RetryOutsideSandbox,
    RunSandboxedUnasked,
    RunOutsideSandbox,
    WeakenSandbox,
    WeakenNetworkIsolation,
    ReachAnyFileFromSandbox,
    WriteFromSandbox,
    ReadFromSandbox,
    ReachHostsFromSandbox,
    ConnectFromSandbox,
    ConnectAnywhereFromSandbox,
    LookUpFromSandbox,
    ListenFromSandbox,
    ReadCredentialsFromSandbox,
    WriteInWorkspace,
    WriteTemporaryFiles,
    ReadOutsideWorkspace,
    ReachNetworkFromSandbox,
    ReachUnlistedHosts,
    OpenProxy,

    // Code that runs with no model between.
    DispatchToAnyTool,
    DispatchToTool,
    InstallPrograms,
    RunWorkflows,
    OfferCommands,
    RunSteps,

    // Servers.
    SetUpServers,
    PushMessages,
    StartAllServers,
    StartServers,
    UseServers,
    UseRemoteAgent,
    UseApps,

    // Where plugins come from.
    InstallDependencies,
    DependOnMarketplaces,
    LoadPlugins,
    UseMarketplaces,
    RunPackages,
    BeOffered,
    BeInstalledByDefault,
    UpdateFrom,
    RunOtherBuild,

    // When the model invokes a unit.
    BeInvokedUnasked,
    BeInvokedOnPaths,

    // An agent in a workflow.
    BeStartedByAnyone,
    BeStartedBy,
    BeStartedOn,
    BeStartedFromForks,
    UseTokenScopes,
    WriteToRepository,
    LogEverything,
    KeepSudo,
    RunAsRunner,
    RunEveryToolUnasked,
    SkipStrictChecks,
}
