//! Kiro: its MCP servers, hooks and steering files. What is known of it is second-hand.

use super::common::file_reader::FileReader;
use super::common::guards::Matcher;
use super::common::hooks::{self, HookDialect};
use super::common::host_file::{HostFile, JSONC};
use super::common::server_table::{self, ServerDialect};
use super::common::settings::Key;
use super::profile::{Profile, SkillDirectories};
use crate::model::grant::Capability::{UseNamedTools, UseServerToolsUnasked};
use crate::model::unit::Kind;
use crate::syntax::Node;

pub(super) const PROFILE: Profile = Profile {
    directories: &[
        ".kiro/settings",
        ".kiro/agents",
        ".kiro/hooks",
        ".kiro/steering",
    ],
    files: &[
        HostFile::new(".kiro/settings/mcp.json", Kind::Mcp, JSONC, |file| {
            server_table::read_at(file, "mcpServers", &SERVERS)
        })
        .unconfirmed(),
        HOOKS,
        HOOKS.at(".kiro/hooks/*.kiro.hook"),
        HostFile::text(".kiro/steering/**/*.md", Kind::Instructions).unconfirmed(),
    ],
    unread: &[".kiro/agents"],
    installs: SkillDirectories::both(".kiro/skills"),
    ..Profile::new("kiro", "Kiro")
};

const HOOKS: HostFile =
    HostFile::new(".kiro/hooks/*.json", Kind::Hooks, JSONC, read_hooks).unconfirmed();

const SERVERS: ServerDialect = ServerDialect {
    off: Some(("disabled", true)),
    limits: &[
        Key::allows("autoApprove", UseServerToolsUnasked),
        Key::denies("disabledTools", UseNamedTools),
    ],
    ..ServerDialect::USUAL
};

const DIALECT: HookDialect = HookDialect::new("", "PreToolUse preToolUse");

/// A file lists hooks with a `trigger` and an `action`. An older one is a single hook, with a `when` and a `then`.
fn read_hooks(file: &mut FileReader<'_>) {
    let all = file
        .tree
        .get("hooks")
        .map_or(std::slice::from_ref(file.tree), Node::items);
    for hook in all
        .iter()
        .filter(|hook| hook.text("enabled") != Some("false"))
    {
        let event = hook
            .text("trigger")
            .or_else(|| hook.get("when")?.text("type"));
        if let Some(action) = hook.get("action").or(hook.get("then")) {
            hooks::add(
                file,
                &DIALECT,
                event.unwrap_or("its trigger"),
                action,
                &Matcher::of(hook),
            );
        }
    }
}
