//! Codex's plugins, and its marketplace. It installs a plugin of Claude Code's or Cursor's that this one lists.

use super::{hooks, servers};
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::{FileReader, local_path};
use crate::hosts::common::host_file::{HostFile, JSON};
use crate::hosts::common::plugin_layout::{self, Component, PluginLayout};
use crate::hosts::common::settings::{self, Key};
use crate::hosts::common::shape::Shape::{Any, List, Object, OneOf, Text, Word};
use crate::hosts::common::shape::{Shape, optional, required};
use crate::hosts::common::{self, catalogue, server_table};
use crate::model::grant::Capability::{BeInstalledByDefault, BeOffered, UseApps};
use crate::model::grant::Grants;
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::Node;
use crate::text::paths;
use crate::text::phrase::code;

const DROPS: Response = Response::drops("drop[s] the plugin");
const REJECTS: Response = Response::drops("reject[s] the marketplace");
const SKIPS: Response = Response::skips("fail[s] to install the plugin");

const MANIFEST: HostFile = HostFile::new(".codex-plugin/plugin.json", Kind::Plugin, JSON, manifest)
    .holding(&[Kind::Hooks, Kind::Mcp])
    .if_unparsed(DROPS);

pub(super) const MARKETPLACE: HostFile = HostFile::new(
    ".agents/plugins/marketplace.json",
    Kind::Marketplace,
    JSON,
    marketplace,
)
.if_unparsed(REJECTS);

pub(super) static LAYOUT: PluginLayout = PluginLayout {
    manifests: &[
        MANIFEST,
        MANIFEST.at(".claude-plugin/plugin.json").visited(),
        MANIFEST.at(".cursor-plugin/plugin.json").visited(),
    ],
    components: &[
        Component {
            is_wrapped: true,
            ..Component::replaced_by("hooks", &[hooks::FILE.at("hooks/hooks.json")])
        },
        Component::replaced_by(
            "mcpServers",
            &[HostFile::new(".mcp.json", Kind::Mcp, JSON, |file| {
                server_table::read_file(file, &servers::IN_PLUGIN)
            })],
        ),
        Component::replaced_by(
            "apps",
            &[HostFile::new(".app.json", Kind::Settings, JSON, |file| {
                file.settings(APPS)
            })],
        ),
    ],
    names_skills: true,
    needs_dot: true,
};

const APPS: &[Key] = &[Key::allows("apps", UseApps)];

const MANIFEST_SHAPE: Shape = Object(&[optional("name version description", Text)]);

const INSTALLATION: &str = "policy.installation";

const MARKETPLACE_SHAPE: Shape = Object(&[
    required("name", Word),
    required(
        "plugins",
        List(&Object(&[
            required("name", Word),
            required("source", Any),
            optional(
                "policy",
                Object(&[optional(
                    "installation",
                    OneOf("NOT_AVAILABLE AVAILABLE INSTALLED_BY_DEFAULT"),
                )]),
            ),
        ])),
    ),
]);

const ENTRY: &[Key] = &[
    Key::when(INSTALLATION, BeOffered, |it| {
        !it.is(INSTALLATION, "NOT_AVAILABLE")
    })
    .overruled_if(is_installed),
    Key::when(INSTALLATION, BeInstalledByDefault, is_installed),
];

fn is_installed(entry: &Fields<'_>) -> bool {
    entry.is(INSTALLATION, "INSTALLED_BY_DEFAULT")
}

fn manifest(file: &mut FileReader<'_>) {
    file.expect(&MANIFEST_SHAPE, DROPS);
    plugin_layout::check_paths(file, &LAYOUT);
    for node in plugin_layout::inline(file, "hooks") {
        match (node.get("hooks"), node.fields().first()) {
            (Some(events), _) => common::hooks::read(file, events, &hooks::DIALECT),
            (None, Some(event)) => {
                file.object(
                    Ground::Hook,
                    event.key_span,
                    "These hooks are not inside a second `hooks`.",
                    Response::skips("run[s] none of them"),
                )
                .help(r#"Write `"hooks": {"hooks": {…}}`."#);
            }
            (None, None) => {}
        }
    }
    plugin_layout::read_inline_servers(file, "mcpServers", &servers::IN_PLUGIN);
}

fn marketplace(file: &mut FileReader<'_>) {
    file.expect(&MARKETPLACE_SHAPE, REJECTS);
    catalogue::read(file);
    for entry in catalogue::entries(file.tree) {
        let name = entry.text("name").unwrap_or_default();
        let fields = file.fields().of_part(entry, common::hooks::start(entry));
        let grants = Grants {
            settings: settings::read(&fields, ENTRY),
            ..Grants::none(fields.top())
        };
        file.part("plugin", name, name, grants);
        if let Some(source) = catalogue::local_source(entry) {
            check_source(file, name, source);
        }
    }
}

fn check_source(file: &mut FileReader<'_>, name: &str, source: &Node) {
    let written = source.as_str().unwrap_or_default();
    if !written.starts_with("./") && written != "." {
        file.object(
            Ground::Path,
            source.span,
            format!("The source {} does not start with `./`.", code(written)),
            SKIPS,
        )
        .about(name)
        .help("Put `./` before it.");
    } else if let Some(dir) = local_path(file.root(), written)
        && file.files.has(&dir, "plugin.json")
        && !plugin_layout::has_manifest(file.files, file.host, &dir)
    {
        file.unit.named_paths.push(paths::join(&dir, "plugin.json"));
        file.object(
            Ground::Path,
            source.span,
            "The `plugin.json` there has no `$schema`, so it is not read as a manifest.",
            SKIPS,
        )
        .about(name)
        .help("Add the `$schema` of Agent Plugins, or move the file to `.codex-plugin`.");
    } else if let Some(dir) = local_path(file.root(), written)
        && let Some((path, own)) = plugin_layout::declared_name(file.files, file.host, &dir)
    {
        file.unit.named_paths.push(path);
        if own != name {
            file.object(
                Ground::Name,
                source.span,
                format!(
                    "The plugin there calls itself {}, not {}.",
                    code(&own),
                    code(name)
                ),
                SKIPS,
            )
            .about(name)
            .help("Give the entry and the manifest the same name.");
        }
    }
}
