//! Amp: its MCP servers and its instruction files. What is known of it is second-hand.

use super::common::file_reader::FileReader;
use super::common::host_file::{HostFile, JSONC};
use super::common::importing::{self, Importing};
use super::common::server_table::{self, ServerDialect};
use super::profile::{Profile, SkillDirectories};
use crate::model::unit::Kind;
use crate::text::phrase::code;

pub(super) const PROFILE: Profile = Profile {
    directories: &[".amp"],
    files: &[
        HostFile::new(".amp/settings.json", Kind::Mcp, JSONC, settings).unconfirmed(),
        HostFile::instructions("AGENTS.md", |file| {
            importing::follow(file, Importing::LOOSE)
        })
        .unconfirmed(),
    ],
    installs: SkillDirectories {
        home: ".config/agents/skills",
        project: ".agents/skills",
    },
    ..Profile::new("amp", "Amp")
};

const SERVERS: &str = "amp.mcpServers";

fn settings(file: &mut FileReader<'_>) {
    server_table::read_at(file, SERVERS, &ServerDialect::USUAL);
    if let Some(other) = file
        .tree
        .fields()
        .iter()
        .find(|field| field.key != SERVERS && field.key.starts_with("amp"))
    {
        file.leave_unread(&format!("skillwire has no check for {}", code(&other.key)));
    }
}
