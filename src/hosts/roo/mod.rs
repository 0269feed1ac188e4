//! Roo Code: its MCP servers and its rules.

use super::common::host_file::{HostFile, JSONC};
use super::common::server_table::{self, ServerDialect};
use super::common::settings::Key;
use super::profile::{Profile, SkillDirectories};
use crate::model::grant::Capability::{UseNamedTools, UseServerToolsUnasked};
use crate::model::unit::Kind;

pub(super) const PROFILE: Profile = Profile {
    directories: &[".roo"],
    files: &[
        HostFile::new(".roo/mcp.json", Kind::Mcp, JSONC, |file| {
            server_table::read_at(file, "mcpServers", &SERVERS)
        }),
        // Each mode has rules of its own, as in `rules-code`.
        HostFile::text(".roo/**/*.md", Kind::Instructions)
            .except(|path| !path.starts_with("rules"))
            .unconfirmed(),
        HostFile::text(".roo/rules/**/*", Kind::Instructions).unconfirmed(),
        HostFile::text(".roorules", Kind::Instructions).unconfirmed(),
    ],
    unread: &[".roomodes"],
    installs: SkillDirectories::both(".roo/skills"),
    ..Profile::new("roo", "Roo")
};

const SERVERS: ServerDialect = ServerDialect {
    off: Some(("disabled", true)),
    limits: &[
        Key::allows("alwaysAllow", UseServerToolsUnasked),
        Key::denies("disabledTools", UseNamedTools),
    ],
    ..ServerDialect::USUAL
};
