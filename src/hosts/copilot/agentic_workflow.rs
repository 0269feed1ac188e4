//! GitHub's agentic workflows: Markdown whose frontmatter `gh aw` compiles into a workflow. Also the steps that set up
//! the cloud agent's machine.

use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::settings::Key;
use crate::hosts::common::{servers, tools, workflow};
use crate::model::grant::Capability::*;
use crate::model::grant::Matching::Hosts;
use crate::model::grant::{
    Decision, Extent, Permission, PermissionList, ServerKind, SettingItem, Spelling,
};
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::syntax::frontmatter::{Closing, Delimiters, Opening};
use crate::syntax::yaml::Dialect;
use crate::syntax::{Node, one_or_many};
use crate::text::paths;
use crate::text::phrase::lists;

const DELIMITERS: Delimiters = Delimiters {
    skips_byte_order_mark: true,
    opening: Opening::Padded,
    closing: Closing::Padded,
};

pub(super) const FILE: HostFile = HostFile::new(
    ".github/workflows/**/*.md",
    Kind::Workflow,
    Syntax::Frontmatter(DELIMITERS, |block| block.parse(Dialect::LIBYAML)),
    read,
)
.counting_if(|source| DELIMITERS.find(&source.text).is_some())
.if_unparsed(Response::drops(
    "cannot run it, because it does not compile",
))
.unconfirmed();

pub(super) const SETUP_STEPS: HostFile = HostFile::new(
    ".github/workflows/copilot-setup-steps.yml",
    Kind::Workflow,
    Syntax::Yaml,
    |file| file.settings(SETUP),
)
.unconfirmed();

const SPELLING: Spelling = Spelling {
    command: r#"bash: ["npm test"]"#,
    ..Spelling::NONE
};

const SETUP: &[Key] = &[Key::allows("jobs.copilot-setup-steps.steps", RunSteps)
    .items_by(|it| workflow::step_items(it, it.get("jobs.copilot-setup-steps.steps")))];

const KEYS: &[Key] = &[
    Key::when("on.roles", BeStartedByAnyone, is_open),
    Key::allows("on.roles", BeStartedBy)
        .items_by(further_roles)
        .overruled_if(is_open)
        .implied_if(is_open),
    Key::allows("on.bots", BeStartedBy),
    Key::allows("on.pull_request.forks", BeStartedFromForks),
    Key::allows("permissions", UseTokenScopes).items_by(writing_scopes),
    Key::allows("tools", UseNamedTools).items_by(tools_but_the_shell),
    Key::allows("tools.github.toolsets", UseNamedTools).items_by(toolsets),
    Key::allows_only("tools.github.allowed", UseNamedTools),
    Key::when("network", ReachNetworkFromSandbox, |it| {
        it.get("network")
            .is_none_or(|it| !it.is_map() || !it.fields().is_empty())
    }),
    Key::when("tools.github.read-only", ChangeFiles, |it| {
        it.is_off("tools.github.read-only")
    }),
    Key::allows("network.allowed", ReachHostsFromSandbox)
        .matching(Hosts)
        .items_by(|it| names(it, "network.allowed", "defaults")),
    Key::allows("safe-outputs", WriteToRepository).items_by(outputs),
    Key::allows("imports", LoadFrom).items_by(|it| named_files(it, "imports")),
    Key::allows("skills", LoadFrom).items_by(|it| named_files(it, "skills")),
    Key::allows("steps", RunSteps).items_by(|it| workflow::step_items(it, it.get("steps"))),
    Key::when("strict", SkipStrictChecks, |it| it.is_off("strict")),
    Key::when("sandbox.agent", LeaveSandbox, |it| {
        it.is_off("sandbox.agent") || it.is_off("sandbox")
    }),
];

fn read(file: &mut FileReader<'_>) {
    let fields = file.fields();
    file.settings(KEYS);
    forget_prose(file);
    let mut entries = Vec::new();
    if let Some(shell) = file.tree.get("tools").and_then(|tools| tools.field("bash")) {
        // With no value it has a few commands that only read.
        for item in one_or_many(&shell.value) {
            let pattern = match item.as_text() {
                Some("true" | ":*") => "*".to_owned(),
                Some("false") | None => continue,
                Some(pattern) => pattern.replace(":*", " *"),
            };
            entries.push(tools::entry(
                Permission::limited("Bash", &pattern),
                item.as_text().unwrap_or_default(),
                file.at(item.span),
            ));
        }
    }
    let (key, effect) = ("tools.bash", Decision::Approve);
    file.grants.permissions.push(PermissionList {
        key,
        effect,
        spelling: &SPELLING,
        entries,
        location: fields.near(key),
    });
    if let Some(table) = fields.get("mcp-servers") {
        file.grants.servers = servers::read(file.source, table, ServerKind::Mcp, &file.commands());
    }
}

/// An import from the repository that declares nothing is only more of the prompt.
fn forget_prose(file: &mut FileReader<'_>) {
    const DECLARING: &str = "tools mcp-servers mcp-scripts network safe-outputs steps jobs permissions imports skills engine services";
    let (files, dir) = (file.files, file.dir());
    let is_prose = |item: &SettingItem| {
        let found = paths::normalise(dir, &item.label).and_then(|path| FILE.peek(files, &path));
        found.is_some_and(|(_, tree)| {
            !tree
                .fields()
                .iter()
                .any(|field| lists(DECLARING, &field.key))
        })
    };
    for setting in file
        .grants
        .settings
        .iter_mut()
        .filter(|it| it.key == "imports")
    {
        if let Extent::Allows(items) = &mut setting.extent {
            items.retain(|item| !is_prose(item));
        }
    }
}

fn is_open(fields: &Fields<'_>) -> bool {
    fields.strings("on.roles").any(|(_, role)| role == "all")
}

/// The strings at `key`, but for the `usual` ones.
fn names(fields: &Fields<'_>, key: &str, usual: &str) -> Vec<SettingItem> {
    let others = fields.strings(key).filter(|(_, name)| !lists(usual, name));
    others.map(|(span, name)| fields.item(span, name)).collect()
}

fn further_roles(fields: &Fields<'_>) -> Vec<SettingItem> {
    names(fields, "on.roles", "admin maintainer maintain write")
}

/// `copilot-requests` only pays for the model.
fn writing_scopes(fields: &Fields<'_>) -> Vec<SettingItem> {
    let scopes = fields
        .inside("permissions")
        .filter(|scope| scope.value.as_str() == Some("write") && scope.key != "copilot-requests");
    let scopes = scopes.map(|scope| fields.item(scope.key_span, format!("{}: write", scope.key)));
    scopes
        .chain(names(fields, "permissions", "read-all"))
        .collect()
}

/// The keys of the map at `key` that are not switched off, but for the `usual` ones.
fn keys(fields: &Fields<'_>, key: &str, usual: &str) -> Vec<SettingItem> {
    let set = fields
        .inside(key)
        .filter(|field| field.value.as_bool() != Some(false) && !lists(usual, &field.key));
    set.map(|field| fields.item(field.key_span, &*field.key))
        .collect()
}

/// Those beyond the default ones.
fn toolsets(fields: &Fields<'_>) -> Vec<SettingItem> {
    let mut sets = names(
        fields,
        "tools.github.toolsets",
        "default context repos issues pull_requests users",
    );
    for set in sets.iter_mut().filter(|set| set.label == "all") {
        (set.label, set.identity) = ("*".to_owned(), "*".to_owned());
    }
    sets
}

fn tools_but_the_shell(fields: &Fields<'_>) -> Vec<SettingItem> {
    keys(fields, "tools", "bash github timeout startup-timeout")
}

/// An output is named for what it does, and the table's other keys only adjust those.
fn outputs(fields: &Fields<'_>) -> Vec<SettingItem> {
    const VERBS: &str = "add assign close create dispatch hide link mark merge push remove reply resolve set submit unassign update upload jobs";
    let mut all = keys(fields, "safe-outputs", "");
    // A staged run only shows what it would do.
    all.retain(|output| {
        !fields.is_on("safe-outputs.staged")
            && output
                .label
                .split('-')
                .next()
                .is_some_and(|verb| lists(VERBS, verb))
    });
    all
}

/// The files at `key`, in any revision.
fn named_files(fields: &Fields<'_>, key: &str) -> Vec<SettingItem> {
    let path = |item: &Node| {
        let node = item.get("path").or(item.get("uses")).unwrap_or(item);
        Some(fields.item(node.span, node.as_str()?.split('@').next()?))
    };
    fields
        .get(key)
        .map_or(&[][..], one_or_many)
        .iter()
        .filter_map(path)
        .collect()
}
