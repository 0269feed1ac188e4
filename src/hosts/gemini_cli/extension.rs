//! A Gemini CLI extension: a directory, mostly the top of a repository, with a `gemini-extension.json`.

use super::{agent, command, hooks, permission, policy, settings};
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, JSON};
use crate::hosts::common::plugin_layout::{Component, PluginLayout};
use crate::hosts::common::server_table::{self, ServerDialect};
use crate::hosts::common::settings::Key;
use crate::hosts::common::shape::Shape::{Object, Word};
use crate::hosts::common::shape::{Shape, required};
use crate::hosts::common::tools;
use crate::model::grant::Capability::{ReceiveVariables, UpdateFrom};
use crate::model::grant::Decision;
use crate::model::objection::Response;
use crate::model::unit::Kind;
use crate::syntax::Node;

const DROPS: Response = Response::drops("drop[s] the extension");

pub(super) const MANIFEST: HostFile =
    HostFile::new("gemini-extension.json", Kind::Plugin, JSON, read)
        .holding(&[Kind::Mcp])
        .if_unparsed(DROPS);

pub(super) static LAYOUT: PluginLayout = PluginLayout {
    manifests: &[MANIFEST],
    components: &[
        Component::fixed(&[
            HostFile::new("hooks/hooks.json", Kind::Hooks, JSON, read_hooks),
            agent::FILE.at("agents/*.md"),
            command::FILE.at("commands/**/*.toml"),
            policy::FILE.at("policies/*.toml"),
        ]),
        Component::replaced_by("contextFileName", &[super::instructions::FILE]),
    ],
    names_skills: false,
    needs_dot: false,
};

const SHAPE: Shape = Object(&[required("name version", Word)]);

/// An extension cannot have its own server trusted.
const SERVERS: ServerDialect = ServerDialect {
    limits: settings::SERVERS.limits.split_at(1).1,
    ..settings::SERVERS
};

const KEYS: &[Key] = &[
    Key::allows("migratedTo", UpdateFrom),
    Key::allows("settings", ReceiveVariables).items_by(|fields| {
        let names = fields
            .get("settings")
            .map_or(&[][..], Node::items)
            .iter()
            .filter_map(|it| it.get("envVar"));
        names
            .filter_map(|name| Some(fields.item(name.span, name.as_str()?)))
            .collect()
    }),
];

fn read(file: &mut FileReader<'_>) {
    let fields = file.fields();
    file.expect(&SHAPE, DROPS);
    let is_taken = |c: char| c.is_ascii_alphanumeric() || c == '-';
    file.check_name(
        |name| !name.chars().all(is_taken),
        "is not a name for an extension",
        DROPS,
        "Use only letters, digits and `-`.",
    );
    for (span, written) in fields.strings("contextFileName") {
        file.refer(
            span,
            written,
            file.root(),
            Response::skips("load[s] the extension without its instructions"),
        );
    }
    file.grants.permissions.push(tools::items(
        &fields,
        "excludeTools",
        Decision::Deny,
        &permission::SPELLING,
        permission::parse,
    ));
    file.settings(KEYS);
    server_table::read_at(file, "mcpServers", &SERVERS);
}

fn read_hooks(file: &mut FileReader<'_>) {
    if let Some(events) = file.tree.get("hooks") {
        hooks::read(file, events);
    }
}
