//! A project's settings. One value of the wrong form makes the host ignore all of the file, with no message.
//!
//! Each key here was given a wrong value, and the host then ignored the file. It forgives the keys that are not here.

use super::shape::Shape::{Any, Either, Flag, List, Map, Number, Object, OneOf, Positive, Text};
use super::shape::{self, OBJECT, Shape, TEXTS, optional, required};
use super::{Defect, Problem, RuleProblem, Toll};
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
    optional("tlsTerminate", OBJECT),
]);

const FILESYSTEM: Shape = Object(&[
    optional("allowManagedReadPathsOnly disabled", Flag),
    optional("allowRead allowWrite denyRead denyWrite", TEXTS),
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
    optional("credentials ignoreViolations ripgrep", OBJECT),
]);

const ATTRIBUTION: Shape = Object(&[optional("commit pr", Text), optional("sessionUrl", Flag)]);

const WORKTREE: Shape = Object(&[
    optional("sparsePaths symlinkDirectories", TEXTS),
    optional("baseRef", OneOf("fresh head")),
]);

const SPINNER: Shape = Object(&[
    optional("mode", OneOf("append replace")),
    optional("verbs", TEXTS),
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
    optional(
        "autoMode env modelOverrides pluginConfigs remote voice",
        OBJECT,
    ),
    optional(
        "allowedChannelPlugins allowedMarketplaces blockedMarketplaces sshConfigs strictKnownMarketplaces",
        List(&Any),
    ),
    optional(
        "disabledMcpjsonServers enabledMcpjsonServers",
        Either(&[Text, TEXTS], "a list of strings"),
    ),
    optional(
        "cleanupPeriodDays skillListingBudgetFraction skillListingMaxDescChars",
        Positive,
    ),
    optional("desktopSessionCleanupPeriodDays feedbackSurveyRate", Number),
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
    let mut defects = shape::check(settings, &SETTINGS, Toll::File);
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

/// Why the host skips one permission rule of a settings file.
pub(in crate::hosts::claude_code) fn rule_problem(rule: &str) -> Option<RuleProblem> {
    let (tool, limit) = match rule.trim().split_once('(') {
        None => (rule, None),
        Some((tool, rest)) => match rest.strip_suffix(')') {
            None | Some("") => return Some(RuleProblem::Brackets),
            limit => (tool, limit),
        },
    };
    if tool.starts_with(|c: char| c.is_ascii_lowercase()) && !tool.contains('_') {
        return Some(RuleProblem::LowerCase);
    }
    let lacks_domain =
        tool == "WebFetch" && limit.is_some_and(|it| it != "*" && !it.starts_with("domain:"));
    lacks_domain.then_some(RuleProblem::NoDomain)
}
