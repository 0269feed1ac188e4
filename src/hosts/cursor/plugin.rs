//! Cursor's plugins and its marketplace. A path in a manifest takes the place of the default.

use super::{hooks, prompts};
use crate::hosts::common::catalogue;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, JSONC};
use crate::hosts::common::importing::{self, Importing};
use crate::hosts::common::plugin_layout::{self, Component, PluginLayout};
use crate::hosts::common::server_table::{self, ServerDialect};
use crate::hosts::common::shape::Shape::{Any, List, Object, Word};
use crate::hosts::common::shape::{Shape, required};
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::text::paths;
use crate::text::phrase::lists;

const DROPS: Response = Response::drops("drop[s] the plugin");
const REJECTS: Response = Response::drops("reject[s] the marketplace");

pub(super) const MARKETPLACE: HostFile = HostFile::new(
    ".cursor-plugin/marketplace.json",
    Kind::Marketplace,
    JSONC,
    marketplace,
)
.if_unparsed(REJECTS);

const RULES: HostFile = HostFile::instructions("rules/**/*", |file| {
    importing::follow(file, Importing::LOOSE)
})
.except(|path| !paths::extension(path).is_some_and(|ending| lists("md mdc markdown", ending)));

pub(super) static LAYOUT: PluginLayout = PluginLayout {
    manifests: &[
        HostFile::new(".cursor-plugin/plugin.json", Kind::Plugin, JSONC, manifest)
            .holding(&[Kind::Hooks, Kind::Mcp])
            .if_unparsed(DROPS),
    ],
    components: &[
        Component::replaced_by("rules", &[RULES]),
        Component::replaced_by("agents", &[prompts::AGENTS.at("agents/*.md")]),
        Component::replaced_by(
            "commands",
            &[HostFile::text("commands/*.md", Kind::Command)],
        ),
        Component::replaced_by("hooks", &[hooks::IN_PLUGIN]),
        Component::replaced_by(
            "mcpServers",
            &[HostFile::new("mcp.json", Kind::Mcp, JSONC, |file| {
                server_table::read_file(file, &ServerDialect::USUAL)
            })],
        ),
    ],
    names_skills: true,
    needs_dot: false,
};

const MANIFEST_SHAPE: Shape = Object(&[required("name", Word)]);

const MARKETPLACE_SHAPE: Shape = Object(&[
    required("name", Word),
    required(
        "plugins",
        List(&Object(&[required("name", Word), required("source", Any)])),
    ),
]);

fn manifest(file: &mut FileReader<'_>) {
    file.expect(&MANIFEST_SHAPE, DROPS);
    let is_refused = |c: char| c.is_uppercase() || c.is_whitespace();
    file.check_name(
        |name| name.trim().contains(is_refused),
        "has a capital or a space",
        DROPS,
        "Use small letters, digits and `-`. `displayName` can have the rest.",
    );
    plugin_layout::check_paths(file, &LAYOUT);
    for node in plugin_layout::inline(file, "hooks") {
        hooks::read_in_plugin(file, node.get("hooks").unwrap_or(node));
    }
    plugin_layout::read_inline_servers(file, "mcpServers", &ServerDialect::USUAL);
}

fn marketplace(file: &mut FileReader<'_>) {
    file.expect(&MARKETPLACE_SHAPE, REJECTS);
    catalogue::read(file);
}
