//! A project's settings. One value of the wrong form makes the host ignore all of the file, with no message.
//!
//! Each key here was given a wrong value, and the host then ignored the file. It forgives the keys that are not here.

use super::{Defect, Problem, RuleProblem, Toll, check};
use crate::hosts::common::shape::Shape::{
    Any, Count, Either, Flag, Fraction, List, Map, Number, Object, OneOf, Text,
};
use crate::hosts::common::shape::{OBJECT, Shape, TEXTS, optional, required};
use crate::syntax::Node;

const RULE_LISTS: &str = "allow ask deny";

const COMMAND: Shape = Object(&[
    required("type", OneOf("command")),
    required("command", Text),
    optional("padding", Number),
]);

const PERMISSIONS: Shape = Object(&[
    optional(RULE_LISTS, List(&Any)),
    optional("additionalDirectories", TEXTS),
    optional(
        "defaultMode",
        OneOf("default manual plan dontAsk acceptEdits auto bypassPermissions"),
    ),
    optional(
        "disableAutoMode disableBypassPermissionsMode",
        OneOf("disable"),
    ),
    optional(
        "blockReadsOutsideWorkingDirectories blockWritesOutsideWorkingDirectories \
         denyInsteadOfPrompting webFetchAllowRulesSkipAsk",
        Flag,
    ),
]);

const NETWORK: Shape = Object(&[
    optional(
        "allowAllUnixSockets allowLocalBinding allowManagedDomainsOnly strictAllowlist",
        Flag,
    ),
    optional(
        "allowMachLookup allowUnixSockets allowedDomains deniedDomains trustGitOverSsh",
        TEXTS,
    ),
    optional("httpProxyPort socksProxyPort", Number),
    optional("allowLocalPorts", List(&Number)),
    optional(
        "tlsTerminate",
        Object(&[
            optional("caCertPath caKeyPath", Text),
            optional("excludeDomains extraCaCertPaths", TEXTS),
            optional("onlyWhereNeeded", Flag),
        ]),
    ),
]);

const FILESYSTEM: Shape = Object(&[
    optional("allowManagedReadPathsOnly disabled", Flag),
    optional("allowRead allowWrite denyRead denyWrite", TEXTS),
]);

const CREDENTIALS: Shape = Object(&[
    optional(
        "files",
        List(&Object(&[
            required("path", Text),
            required("mode", OneOf("deny mask")),
        ])),
    ),
    optional(
        "envVars",
        List(&Object(&[
            required("name", Text),
            required("mode", OneOf("deny mask")),
        ])),
    ),
    optional("allowPlaintextInject", Flag),
]);

const SANDBOX: Shape = Object(&[
    optional(
        "allowAppleEvents allowManagedExcludedCommandsOnly allowNestedUserNamespaces \
         allowNewRepositories allowUnsandboxedCommands autoAllowBashIfSandboxed \
         enableWeakerNestedSandbox enableWeakerNetworkIsolation enabled failIfUnavailable",
        Flag,
    ),
    optional("excludedCommands", TEXTS),
    optional("network", NETWORK),
    optional("filesystem", FILESYSTEM),
    optional("credentials", CREDENTIALS),
    optional("ignoreViolations", Map(&TEXTS)),
    optional(
        "ripgrep",
        Object(&[required("command", Text), optional("args", TEXTS)]),
    ),
]);

const ATTRIBUTION: Shape = Object(&[optional("commit pr", Text), optional("sessionUrl", Flag)]);

const WORKTREE: Shape = Object(&[
    optional("sparsePaths symlinkDirectories", TEXTS),
    optional("baseRef", OneOf("fresh head")),
]);

const SPINNER: Shape = Object(&[
    required("mode", OneOf("append replace")),
    required("verbs", TEXTS),
]);

const AUTO_MODE: Shape = Object(&[
    optional("allow environment hard_deny soft_deny", TEXTS),
    optional("classifyAllShell", Flag),
]);

const VOICE: Shape = Object(&[
    optional("autoSubmit enabled", Flag),
    optional("mode", OneOf("hold tap")),
]);

const SETTINGS: Shape = Object(&[
    optional("permissions", PERMISSIONS),
    optional("sandbox", SANDBOX),
    optional("fileSuggestion statusLine", COMMAND),
    optional(
        "attribution",
        Either(&[Flag, ATTRIBUTION], "an object or `false`"),
    ),
    optional("worktree", WORKTREE),
    optional("spinnerVerbs", SPINNER),
    optional(
        "enabledPlugins",
        Map(&Either(&[Flag, TEXTS], "`true` or `false`")),
    ),
    optional(
        "skillOverrides",
        Map(&OneOf("on name-only user-invocable-only off")),
    ),
    optional("autoMode", AUTO_MODE),
    optional("voice", VOICE),
    optional("env", OBJECT),
    optional("modelOverrides", Map(&Text)),
    optional("pluginConfigs", Map(&OBJECT)),
    optional("remote", Object(&[optional("defaultEnvironmentId", Text)])),
    optional(
        "allowedChannelPlugins",
        List(&Object(&[required("marketplace plugin", Text)])),
    ),
    optional(
        "sshConfigs",
        List(&Object(&[required("id name sshHost", Text)])),
    ),
    optional(
        "allowedMarketplaces blockedMarketplaces strictKnownMarketplaces",
        List(&Object(&[required("source", Text)])),
    ),
    optional(
        "forceLoginOrgUUID",
        Either(&[Text, TEXTS], "a string or a list of strings"),
    ),
    optional("timeFormat", Text),
    optional(
        "disabledMcpjsonServers enabledMcpjsonServers",
        Either(&[Text, TEXTS], "a list of strings"),
    ),
    optional("cleanupPeriodDays skillListingMaxDescChars", Count(1)),
    optional("desktopSessionCleanupPeriodDays", Count(0)),
    optional("feedbackSurveyRate skillListingBudgetFraction", Fraction),
    optional("autoUpdatesChannel", OneOf("latest stable rc")),
    optional("daemonColdStart", OneOf("transient ask")),
    optional("defaultShell", OneOf("bash powershell")),
    optional("defaultView", OneOf("chat transcript")),
    optional(
        "disableAutoMode disableDeepLinkRegistration",
        OneOf("disable"),
    ),
    optional("feedbackDrafts", OneOf("notify quiet off")),
    optional(
        "managedSourcesBehavior parentSettingsBehavior",
        OneOf("first-wins merge"),
    ),
    optional("tui", OneOf("default fullscreen")),
    optional(
        "workflowSizeGuideline",
        OneOf("unrestricted small medium large"),
    ),
    optional(
        "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements fallbackModel \
         httpHookAllowedEnvVars pluginSuggestionMarketplaces",
        TEXTS,
    ),
    optional(
        "$schema advisorModel agent apiKeyHelper attributionProject autoMemoryDirectory \
         awsAuthRefresh awsCredentialExport claudeMd customHeadersHelper downloadsMirrorUrl \
         gcpAuthRefresh language minimumVersion model otelHeadersHelper outputStyle \
         plansDirectory pluginTrustMessage prUrlTemplate processWrapper proxyAuthHelper \
         requiredMaximumVersion requiredMinimumVersion timeZone",
        Text,
    ),
    optional(
        "agentPushNotifEnabled allowAllClaudeAiMcps allowClaudeInChromeWithManagedMcp \
         allowManagedHooksOnly allowManagedMcpServersOnly allowManagedPermissionRulesOnly \
         allowNestedModelAccessUnderForceLogin alwaysThinkingEnabled autoCompactEnabled \
         autoContinueAtUsageLimit autoDreamEnabled autoMemoryEnabled autoScrollEnabled \
         autoUploadSessions bashEditDiffEnabled channelsEnabled disableAgentView disableAllHooks \
         disableArtifact disableBundledSkills disableClaudeAiConnectors \
         disableCommandPluginSources disableRemoteControl disableReplyCheck disableSideloadFlags \
         disableSkillShellExecution disableWindowsBashCommandSplit disableWorkflows \
         emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows \
         enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled \
         forceRemoteSettingsRefresh idleCompaction includeCoAuthoredBy includeGitInstructions \
         inputNeededNotifEnabled isolatePeerMachines precomputeCompactionEnabled \
         prefersReducedMotion promptSuggestionEnabled remoteControlAtStartup respectGitignore \
         respondToBashCommands showClearContextOnPlanAccept showMessageTimestamps \
         showThinkingSummaries showTurnDuration skipAutoPermissionPrompt \
         skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled \
         switchModelsOnFlag syncClaudeAiPlugins syncClaudeAiSkills syntaxHighlightingDisabled \
         terminalProgressBarEnabled terminalTitleFromRename todoFeatureEnabled \
         useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled \
         workflowKeywordTriggerEnabled wslInheritsWindowsSettings",
        Flag,
    ),
]);

pub(super) fn defects(settings: &Node) -> Vec<Defect> {
    let mut defects = check(settings, &SETTINGS, Toll::File);
    for list in RULE_LISTS.split(' ') {
        let rules = settings
            .at(&["permissions", list])
            .map_or(&[][..], Node::items);
        for rule in rules {
            if let Some(problem) = rule
                .as_str()
                .map_or(Some(RuleProblem::NotText), rule_problem)
            {
                let key = format!("permissions.{list}");
                defects.push(Defect::new(
                    &key,
                    rule.span,
                    Problem::Rule(problem),
                    Toll::Value,
                ));
            }
        }
    }
    defects
}

/// Why one permission rule of a settings file does nothing. The host neither splits nor trims it.
fn rule_problem(rule: &str) -> Option<RuleProblem> {
    let (tool, limit) = match rule.split_once('(') {
        None => (rule, None),
        Some((tool, rest)) => match rest.strip_suffix(')') {
            None | Some("") => return Some(RuleProblem::Brackets),
            limit => (tool, limit),
        },
    };
    if tool.contains([' ', ',']) || limit.is_some_and(holds_another_rule) {
        return Some(RuleProblem::Several);
    }
    if tool.starts_with(|c: char| c.is_ascii_lowercase()) && !tool.contains('_') {
        return Some(RuleProblem::LowerCase);
    }
    let lacks_domain =
        tool == "WebFetch" && limit.is_some_and(|it| it != "*" && !it.starts_with("domain:"));
    lacks_domain.then_some(RuleProblem::NoDomain)
}

/// As in `Bash(rm *), Bash(sudo *)`, where the host takes all between the outer brackets for one pattern.
fn holds_another_rule(limit: &str) -> bool {
    let Some((before, after)) = limit.split_once(')') else {
        return false;
    };
    let next = after.trim_start_matches([',', ' ']).split_once('(');
    let is_tool =
        |name: &str| name.starts_with(char::is_uppercase) && name.chars().all(char::is_alphabetic);
    !before.contains('(') && next.is_some_and(|(name, _)| is_tool(name))
}
