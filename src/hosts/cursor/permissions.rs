//! What Cursor runs without asking: `cli.json` for its CLI, and `permissions.json` for its editor.

use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, JSONC};
use crate::hosts::common::settings::Key;
use crate::hosts::common::tools;
use crate::model::grant::Capability::{ApproveByProse, PassByProse};
use crate::model::grant::Matching::Never;
use crate::model::grant::{Decision, Permission, Spelling};
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::text::phrase::code;

pub(super) const OF_CLI: HostFile = HostFile::new(".cursor/cli.json", Kind::Settings, JSONC, cli);
pub(super) const OF_EDITOR: HostFile =
    HostFile::new(".cursor/permissions.json", Kind::Settings, JSONC, editor);

const IN_CLI: Spelling = Spelling {
    command: "Shell(npm:test*)",
    path: "Write(docs/**)",
    site: "WebFetch(example.org)",
    ..Spelling::NONE
};
const IN_EDITOR: Spelling = Spelling {
    command: "npm test",
    ..Spelling::NONE
};

const PROSE: &[Key] = &[
    Key::allows("autoRun.allow_instructions", ApproveByProse).matching(Never),
    Key::denies("autoRun.block_instructions", PassByProse).matching(Never),
];

fn cli(file: &mut FileReader<'_>) {
    for (key, effect) in [
        ("permissions.allow", Decision::Approve),
        ("permissions.deny", Decision::Deny),
    ] {
        file.grants
            .permissions
            .push(tools::items(&file.fields(), key, effect, &IN_CLI, rule));
    }
    for key in ["approvalMode", "sandbox"] {
        file.ignore(
            key,
            "has no effect in a project",
            "Remove it. Only `permissions` counts here.",
        );
    }
}

fn editor(file: &mut FileReader<'_>) {
    let fields = file.fields();
    file.grants.permissions = vec![
        tools::items(
            &fields,
            "terminalAllowlist",
            Decision::Approve,
            &IN_EDITOR,
            |entry| vec![command(entry)],
        ),
        tools::items(
            &fields,
            "mcpAllowlist",
            Decision::Approve,
            &IN_EDITOR,
            |entry| server_tool(entry).into_iter().collect(),
        ),
    ];
    file.settings(PROSE);
    for (span, entry) in fields
        .strings("mcpAllowlist")
        .filter(|(_, entry)| !entry.contains(':'))
    {
        file.object(
            Ground::Ignored,
            span,
            format!("{} names no tool.", code(entry)),
            Response::IGNORES,
        )
        .about(entry)
        .help("Write `server:tool`, or `server:*` for all its tools.");
    }
}

fn rule(entry: &str) -> Vec<Permission> {
    let (tool, limit) = tools::tool_and_limit(entry);
    let path = if limit == "**/*" { "*" } else { limit };
    let permission = match tool {
        "Shell" => Some(command(limit)),
        "Read" => Some(Permission::limited("Read", path)),
        "Write" => Some(Permission::limited("Edit", path)),
        "WebFetch" => Some(Permission::limited(tool, &limit.to_lowercase())),
        "Mcp" => server_tool(limit).or_else(|| server_tool(&format!("{limit}:*"))),
        _ => None,
    };
    permission.into_iter().collect()
}

/// The words that a command starts with, and after a colon a pattern for its arguments. In `npm run test:unit` the
/// colon is a part of the words.
fn command(entry: &str) -> Permission {
    match entry.split_once(':') {
        Some((program, arguments)) if !program.contains(' ') || arguments == "*" => {
            Permission::limited("Bash", &format!("{program} {arguments}"))
        }
        _ if entry.ends_with('*') => Permission::limited("Bash", entry),
        _ => tools::command_prefix(entry),
    }
}

fn server_tool(entry: &str) -> Option<Permission> {
    let (server, tool) = entry.split_once(':')?;
    Some(Permission::whole(
        &format!("mcp__{server}__{tool}").to_lowercase(),
    ))
}
