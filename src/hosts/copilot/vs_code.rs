//! The keys of `.vscode/settings.json` that are about agents. The rest of that file is the editor's own affair.

use super::{hooks, instructions, servers};
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::{FileReader, local_path};
use crate::hosts::common::host_file::{HostFile, JSONC, may_hold};
use crate::hosts::common::settings::{self, Key};
use crate::hosts::common::{expressions, tools};
use crate::hosts::loadout::{Search, SearchRoot};
use crate::model::grant::Capability::*;
use crate::model::grant::Matching::{Hosts, Paths};
use crate::model::grant::{
    Decision, Permission, PermissionList, PermissionMode, SettingItem, Spelling,
};
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::syntax::{Field, Node};
use crate::text::address::host_of;
use crate::text::paths;
use crate::text::phrase::lists;

/// Its parser reads on past a slip, so it is not known what a broken file still sets.
pub(super) const SETTINGS: HostFile =
    HostFile::new(".vscode/settings.json", Kind::Settings, JSONC, read)
        .counting_if(|source| may_hold(source, &["chat.", "\"chat\"", "\"mcp\"", "\"mcp.servers"]))
        .if_unparsed(Response {
            does: "may lose any of these settings in VS Code",
            ..Response::STOPS
        })
        .unconfirmed();

const SPELLING: Spelling = Spelling {
    command: r#""npm test": true"#,
    path: r#""docs/**": true"#,
    ..Spelling::NONE
};

const COMMANDS: &str = "chat.tools.terminal.autoApprove";
const FILE_WRITES: &str = "chat.tools.terminal.blockDetectedFileWrites";
const MODE: &str = "chat.permissions.default";
const SANDBOX: &str = "chat.agent.sandbox.enabled";
const HOOK_PLACES: &str = "chat.hookFilesLocations";

/// The commands that it asks about by default, whatever else approves them.
const RISKY: &str = "rm rmdir del kill curl wget eval chmod chown xargs Remove-Item Invoke-WebRequest Invoke-Expression";

/// Where it looks anyway.
const USUAL_PLACES: &str = ".github/hooks .github/agents .github/instructions .github/prompts .github/skills .agents/skills \
    .claude/skills .claude/agents .claude/rules .claude/settings.json .claude/settings.local.json";

/// How many regular expressions of one file are compiled. The rest are compared as they are written.
const MOST_EXPRESSIONS: usize = 1000;

const KEYS: &[Key] = &[
    Key::on_by_default("chat.tools.terminal.enableAutoApprove", RunCommandsByRule),
    Key::off_by_default(
        "chat.tools.terminal.ignoreDefaultAutoApproveRules",
        RunRiskyCommands,
    ),
    Key::allows(COMMANDS, RunRiskyCommands)
        .items_by(unset_defaults)
        .because("its default rule is set to `null`"),
    Key::when(FILE_WRITES, WriteFilesByCommand, |it| {
        !it.is(FILE_WRITES, "all")
    })
    .overruled_if(|it| it.is(FILE_WRITES, "never")),
    Key::when(FILE_WRITES, WriteAnywhereByCommand, |it| {
        it.is(FILE_WRITES, "never")
    }),
    Key::when(MODE, AnswerOwnQuestions, |it| it.is(MODE, "autopilot"))
        .under(|it| it.is(MODE, "autoApprove autopilot")),
    Key::when(SANDBOX, LeaveSandbox, |it| !has_sandbox(it)),
    Key::when(SANDBOX, ReachNetworkFromSandbox, |it| {
        it.is(SANDBOX, "allowNetwork")
    })
    .under(has_sandbox),
    Key::allows("chat.agent.sandbox.fileSystem", WriteFromSandbox)
        .matching(Paths)
        .items_by(|it| paths_in(it, "allowWrite")),
    Key::allows("chat.agent.sandbox.fileSystem", ReadFromSandbox)
        .matching(Paths)
        .items_by(|it| paths_in(it, "allowRead")),
    Key::denies("denyWrite", WriteFromSandbox)
        .matching(Paths)
        .items_by(|it| paths_in(it, "denyWrite"))
        .under(has_sandbox),
    Key::denies("denyRead", ReadFromSandbox)
        .matching(Paths)
        .items_by(|it| paths_in(it, "denyRead"))
        .under(has_sandbox),
    Key::forbids("chat.agent.networkFilter", ReachUnlistedHosts),
    Key::allows("chat.agent.allowedNetworkDomains", ReachHostsFromSandbox).matching(Hosts),
    Key::denies("chat.agent.deniedNetworkDomains", ReachHostsFromSandbox).matching(Hosts),
    Key::off_by_default(
        "github.copilot.chat.claudeAgent.allowDangerouslySkipPermissions",
        SkipPrompts,
    ),
    Key::allows(HOOK_PLACES, SkipHooks).items_by(|it| places(it, HOOK_PLACES, false)),
    Key::allows(HOOK_PLACES, LoadFrom).items_by(|it| further_places(it, HOOK_PLACES)),
    Key::allows("chat.agentFilesLocations", LoadFrom)
        .items_by(|it| further_places(it, "chat.agentFilesLocations")),
    Key::allows("chat.instructionsFilesLocations", LoadFrom)
        .items_by(|it| further_places(it, "chat.instructionsFilesLocations")),
    Key::allows("chat.promptFilesLocations", LoadFrom)
        .items_by(|it| further_places(it, "chat.promptFilesLocations")),
    Key::allows("chat.agentSkillsLocations", LoadFrom)
        .items_by(|it| further_places(it, "chat.agentSkillsLocations")),
];

fn read(file: &mut FileReader<'_>) {
    let fields = file.fields().with_dotted_keys();
    let bypasses = ["autoApprove", "autopilot"].map(|name| (name, PermissionMode::NeverAsk));
    file.grants.mode = Some(settings::mode(&fields, MODE, &bypasses));
    file.grants.settings = settings::read(&fields, KEYS);

    let mut compiled = 0;
    let mut commands = approvals(&fields, COMMANDS, |key| {
        compiled += usize::from(key.starts_with('/'));
        command(key, compiled <= MOST_EXPRESSIONS)
    });
    // A rule that only repeats a default restricts nothing.
    if !fields.is_on("chat.tools.terminal.ignoreDefaultAutoApproveRules") {
        commands[1]
            .entries
            .retain(|entry| !lists(RISKY, &entry.written));
    }
    if fields.is_off("chat.tools.terminal.enableAutoApprove") {
        commands[0].entries.clear();
    }
    let edits = approvals(&fields, "chat.tools.edits.autoApprove", |glob| {
        vec![Permission::limited(
            "Edit",
            if glob == "**/*" { "*" } else { glob },
        )]
    });
    let addresses = approvals(&fields, "chat.tools.urls.autoApprove", |address| {
        vec![Permission::limited("WebFetch", host_of(address))]
    });
    file.grants
        .permissions
        .extend([commands, edits, addresses].into_iter().flatten());

    for key in ["chat.tools.global.autoApprove", "chat.tools.autoApprove"]
        .into_iter()
        .filter(|key| !fields.is_off(key))
    {
        file.ignore(
            key,
            "has no effect in a workspace",
            "Remove it. Only a user's own settings can approve every tool.",
        );
    }
    if fields.has("mcp.servers") {
        servers::read_for_vs_code(file, "mcp.servers");
    }
}

/// The approvals and the questions in a map from patterns to switches.
fn approvals(
    fields: &Fields<'_>,
    key: &'static str,
    mut parse: impl FnMut(&str) -> Vec<Permission>,
) -> [PermissionList; 2] {
    let mut lists = [Decision::Approve, Decision::Ask].map(|effect| PermissionList {
        key,
        effect,
        spelling: &SPELLING,
        entries: Vec::new(),
        location: fields.near(key),
    });
    for rule in fields.inside(key) {
        let inner = ["approve", "approveRequest"]
            .iter()
            .find_map(|key| rule.value.get(key));
        if let Some(is_approved) = inner.unwrap_or(&rule.value).as_bool() {
            let entries = parse(&rule.key)
                .into_iter()
                .map(|it| tools::entry(it, &rule.key, fields.at(rule.key_span)));
            lists[usize::from(!is_approved)].entries.extend(entries);
        }
    }
    lists
}

/// The words that a command starts with, or `/expression/flags`.
fn command(key: &str, may_compile: bool) -> Vec<Permission> {
    let written = key.strip_prefix('/').and_then(|rest| rest.rsplit_once('/'));
    match written
        .filter(|(_, flags)| may_compile && flags.chars().all(|flag| "dgimsuvy".contains(flag)))
    {
        Some((expression, flags)) if flags.contains('i') => {
            expressions::commands(&format!("(?i){expression}"), key)
        }
        Some((expression, _)) => expressions::commands(expression, key),
        None if key.trim().is_empty() => Vec::new(),
        None => vec![tools::command_prefix(&tools::literal(key))],
    }
}

fn unset_defaults(fields: &Fields<'_>) -> Vec<SettingItem> {
    let unset = fields
        .inside(COMMANDS)
        .filter(|rule| rule.value.is_null() && lists(RISKY, &rule.key));
    unset
        .map(|rule| fields.item(rule.key_span, &*rule.key))
        .collect()
}

fn has_sandbox(fields: &Fields<'_>) -> bool {
    fields.is_on(SANDBOX) || fields.is(SANDBOX, "allowNetwork")
}

/// The sandbox has its lists once for each system.
fn paths_in(fields: &Fields<'_>, list: &str) -> Vec<SettingItem> {
    let keys = ["linux", "mac", "windows"]
        .map(|system| format!("chat.agent.sandbox.fileSystem.{system}.{list}"));
    keys.iter()
        .flat_map(|key| fields.strings(key))
        .map(|(span, path)| fields.item(span, path))
        .collect()
}

fn places(fields: &Fields<'_>, key: &str, is_on: bool) -> Vec<SettingItem> {
    let item = |place: &Field| {
        fields.item(
            place.key_span,
            place.key.trim_start_matches("./").trim_end_matches('/'),
        )
    };
    // The hooks in a user's home are no guard of the project's.
    let counts = |place: &&Field| {
        place.value.as_bool() == Some(is_on) && (is_on || !place.key.starts_with('~'))
    };
    fields.inside(key).filter(counts).map(item).collect()
}

fn further_places(fields: &Fields<'_>, key: &str) -> Vec<SettingItem> {
    let mut found = places(fields, key, true);
    found.retain(|place| {
        !USUAL_PLACES
            .split(' ')
            .any(|usual| paths::within(usual, &place.label))
    });
    found
}

/// Adds what lies in the further places that the settings name. Skills and agents are found by their names anyway.
pub(super) fn search_named(search: &mut Search<'_>, origin: &SearchRoot) {
    let (files, dir) = (search.files(), &origin.place.real);
    let Some((source, tree)) = SETTINGS.peek_in(files, dir) else {
        return;
    };
    let fields = Fields::of_file(&source, Some::<&Node>(&tree)).with_dotted_keys();
    let formats: [(_, &'static HostFile); 3] = [
        (HOOK_PLACES, &hooks::FILE),
        ("chat.instructionsFilesLocations", &instructions::SCOPED),
        ("chat.promptFilesLocations", &instructions::PROMPTS),
    ];
    for (key, format) in formats {
        for path in further_places(&fields, key)
            .iter()
            .filter_map(|place| local_path("", &place.label))
        {
            search.host_files_at(origin, &path, format);
        }
    }
}
