//! Cline: its MCP servers and its rules.

use super::common::host_file::{HostFile, JSONC};
use super::common::server_table::{self, ServerDialect};
use super::common::settings::Key;
use super::profile::Profile;
use crate::model::grant::Capability::UseServerToolsUnasked;
use crate::model::unit::Kind;

pub(super) const PROFILE: Profile = Profile {
    directories: &[".cline"],
    files: &[
        HostFile::new(".cline/mcp.json", Kind::Mcp, JSONC, |file| {
            server_table::read_at(file, "mcpServers", &SERVERS)
        }),
        HostFile::text(".clinerules/**/*", Kind::Instructions)
            .except(|path| path.starts_with("hooks/")),
    ],
    unread: &[".cline/plugins", ".clinerules/hooks"],
    ..Profile::new("cline", "Cline")
};

const SERVERS: ServerDialect = ServerDialect {
    off: Some(("disabled", true)),
    limits: &[Key::allows("autoApprove", UseServerToolsUnasked)],
    ..ServerDialect::USUAL
};
