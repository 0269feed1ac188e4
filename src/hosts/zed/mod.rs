//! Zed: its MCP servers, and the one instruction file that it reads.

use super::common::file_reader::FileReader;
use super::common::host_file::{HostFile, JSONC, may_hold};
use super::common::instructions;
use super::common::server_table::{self, ServerDialect};
use super::profile::Profile;
use crate::model::unit::Kind;
use crate::syntax::{Node, Value};
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const PROFILE: Profile = Profile {
    files: &[
        HostFile::new(".zed/settings.json", Kind::Mcp, JSONC, settings)
            .counting_if(|source| may_hold(source, &["context_servers", "\"agent", "\"lsp\""]))
            .unconfirmed(),
        HostFile::instructions(NAMES[0], rules),
        others(1),
        others(2),
        others(3),
        others(4),
        HostFile::instructions(NAMES[5], rules),
        others(6),
        others(7),
        others(8),
    ],
    ..Profile::new("zed", "Zed")
};

/// It reads only the first of these.
const NAMES: [&str; 9] = [
    ".rules",
    ".cursorrules",
    ".windsurfrules",
    ".clinerules",
    ".github/copilot-instructions.md",
    "AGENT.md",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
];

const SERVERS: ServerDialect = ServerDialect {
    off: Some(("enabled", false)),
    ..ServerDialect::USUAL
};

const fn others(place: usize) -> HostFile {
    HostFile::instructions(NAMES[place], rules).visited()
}

fn rules(file: &mut FileReader<'_>) {
    if !file.root().is_empty() {
        return file.pass_over("it reads only the top of a project");
    }
    let own = paths::below(file.root(), &file.entry.place.seen);
    let rivals: Vec<_> = NAMES
        .into_iter()
        .take_while(|name| Some(*name) != own)
        .collect();
    // A host's own file is meant for that host alone, and only the one for all is missed.
    let is_missed = own == Some("AGENTS.md")
        && [".zed", NAMES[0]]
            .iter()
            .any(|path| file.files.exists(path));
    instructions::give_way(file, &rivals, is_missed);
}

fn settings(file: &mut FileReader<'_>) {
    let mut servers = file
        .tree
        .get("context_servers")
        .cloned()
        .unwrap_or(Node::EMPTY_MAP);
    if let Value::Map(all) = &mut servers.value {
        for server in all.iter_mut() {
            lift_older_form(&mut server.value);
        }
        // The others only adjust a server that an extension brings.
        all.retain(|server| {
            server
                .value
                .get("command")
                .or(server.value.get("url"))
                .is_some()
        });
    }
    server_table::read(file, &servers, &SERVERS);
    if let Some(other) = file
        .tree
        .fields()
        .iter()
        .find(|field| field.key == "lsp" || field.key.starts_with("agent"))
    {
        file.leave_unread(&format!("skillwire has no check for {}", code(&other.key)));
    }
}

/// Older releases have `"command": {"path": …, "args": …}`.
fn lift_older_form(server: &mut Node) {
    if let Some(inner) = server.get("command").filter(|command| command.is_map()) {
        let mut fields = inner.fields().to_vec();
        fields
            .iter_mut()
            .filter(|field| field.key == "path")
            .for_each(|field| field.key = "command".into());
        server.value = Value::Map(fields);
    }
}
