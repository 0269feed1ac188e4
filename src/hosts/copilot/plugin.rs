//! Copilot's plugins and its marketplace. It is lenient about a manifest, and strict about a marketplace.

use super::{agent, hooks, servers};
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, JSON};
use crate::hosts::common::plugin_layout::{self, Component, PluginLayout};
use crate::hosts::common::shape::Shape::{Any, List, Object, Word};
use crate::hosts::common::shape::{Shape, required};
use crate::hosts::common::{self, catalogue};
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::text::paths;

const REJECTS: Response = Response::drops("reject[s] the marketplace");

const MANIFEST: HostFile = HostFile::new(".plugin/plugin.json", Kind::Plugin, JSON, manifest)
    .holding(&[Kind::Hooks, Kind::Mcp])
    .if_unparsed(Response::skips("fail[s] to install the plugin by itself, and from a marketplace loads only its default parts"));

pub(super) const MARKETPLACE: HostFile = HostFile::new(
    ".github/plugin/marketplace.json",
    Kind::Marketplace,
    JSON,
    marketplace,
)
.if_unparsed(REJECTS);

pub(super) static LAYOUT: PluginLayout = PluginLayout {
    manifests: &[
        MANIFEST,
        MANIFEST.at("plugin.json"),
        MANIFEST.at(".github/plugin/plugin.json"),
        MANIFEST.at(".claude-plugin/plugin.json").visited(),
    ],
    components: &[
        Component::replaced_by("agents", &[agent::IN_DIRECTORY]),
        Component::replaced_by(
            "commands",
            &[HostFile::text("commands/*.md", Kind::Command)],
        ),
        Component::replaced_by(
            "hooks",
            &[
                hooks::FILE.at("hooks.json"),
                hooks::FILE.at("hooks/hooks.json"),
            ],
        ),
        Component::added_by(
            "mcpServers",
            &[
                servers::IN_PLUGIN,
                servers::IN_PLUGIN.at(".github/mcp.json"),
            ],
        ),
        Component::replaced_by(
            "lspServers",
            &[servers::LANGUAGE.at("lsp.json"), servers::LANGUAGE],
        ),
    ],
    names_skills: true,
    needs_dot: false,
};

const MARKETPLACE_SHAPE: Shape = Object(&[
    required("name", Word),
    required("owner", Any),
    required(
        "plugins",
        List(&Object(&[required("name", Word), required("source", Any)])),
    ),
]);

fn manifest(file: &mut FileReader<'_>) {
    plugin_layout::check_paths(file, &LAYOUT);
    for node in plugin_layout::inline(file, "hooks") {
        common::hooks::read(file, node.get("hooks").unwrap_or(node), &hooks::DIALECT);
    }
    plugin_layout::read_inline_servers(file, "lspServers", &servers::FOR_LANGUAGES);
    let Some(field) = file
        .tree
        .field("mcpServers")
        .filter(|field| field.value.is_map())
    else {
        return;
    };
    let rival = paths::join(file.root(), servers::IN_PLUGIN.path);
    if file.files.exists(&rival) {
        file.object(
            Ground::Ignored,
            field.key_span,
            "`.mcp.json` hides the servers of the manifest.",
            Response::skips("start[s] only those of that file"),
        )
        .about("mcpServers")
        .help("Keep the servers in one of the two.");
    } else {
        plugin_layout::read_inline_servers(file, "mcpServers", &servers::IN_CLI);
    }
    file.unit.named_paths.push(rival);
}

fn marketplace(file: &mut FileReader<'_>) {
    file.expect(&MARKETPLACE_SHAPE, REJECTS);
    catalogue::read(file);
}
