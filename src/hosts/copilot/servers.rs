//! The MCP and language servers of Copilot's CLI, and the MCP servers of VS Code.

use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, JSON, JSONC};
use crate::hosts::common::server_table::{self, ServerDialect, TEXT_MAP};
use crate::hosts::common::settings::Key;
use crate::hosts::common::shape::Shape::{Object, Word};
use crate::hosts::common::shape::{TEXTS, optional};
use crate::model::grant::Capability::*;
use crate::model::grant::Matching::{Hosts, Paths};
use crate::model::grant::ServerKind;
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::text::paths;

const DROPS: Response = Response::drops("start[s] none of these servers");

pub(super) const IN_PLUGIN: HostFile =
    HostFile::new(".mcp.json", Kind::Mcp, JSON, read).if_unparsed(DROPS);
pub(super) const SHARED: HostFile = IN_PLUGIN.visited();
pub(super) const OWN: HostFile =
    HostFile::new(".github/mcp.json", Kind::Mcp, JSON, read_unless_hidden).if_unparsed(DROPS);
pub(super) const LANGUAGE: HostFile =
    HostFile::new(".github/lsp.json", Kind::Lsp, JSON, read_language_servers).if_unparsed(DROPS);
pub(super) const OF_VS_CODE: HostFile =
    HostFile::new(".vscode/mcp.json", Kind::Mcp, JSONC, read_in_vs_code).if_unparsed(DROPS);

pub(super) const IN_CLI: ServerDialect = ServerDialect {
    shape: &Object(&[
        optional("command url", Word),
        optional("args tools", TEXTS),
        optional("env headers", TEXT_MAP),
    ]),
    limits: &[Key::allows_only("tools", UseNamedTools)
        .only_if(|server| !server.strings("tools").any(|(_, tool)| tool == "*"))
        .because("its list of `tools` now allows more")],
    ..ServerDialect::USUAL
};

pub(super) const FOR_LANGUAGES: ServerDialect = ServerDialect {
    kind: ServerKind::Language,
    ..ServerDialect::USUAL
};

/// The sandbox confines a server, and its tools are then used without asking. So each way widens something.
const IN_VS_CODE: ServerDialect = ServerDialect {
    limits: &[
        Key::off_by_default("sandboxEnabled", UseServerUnasked),
        Key::forbids("sandboxEnabled", LeaveSandbox),
    ],
    ..ServerDialect::USUAL
};

const SANDBOX: &[Key] = &[
    Key::allows("sandbox.filesystem.allowWrite", WriteFromSandbox).matching(Paths),
    Key::denies("sandbox.filesystem.denyWrite", WriteFromSandbox).matching(Paths),
    Key::denies("sandbox.filesystem.denyRead", ReadFromSandbox).matching(Paths),
    Key::allows("sandbox.network.allowedDomains", ReachHostsFromSandbox).matching(Hosts),
    Key::denies("sandbox.network.deniedDomains", ReachHostsFromSandbox).matching(Hosts),
];

fn read(file: &mut FileReader<'_>) {
    server_table::read_file(file, &IN_CLI);
}

fn read_unless_hidden(file: &mut FileReader<'_>) {
    let rival = paths::join(file.root(), SHARED.path);
    if file.files.exists(&rival) {
        let response = Response::drops("read[s] only that one");
        file.object(
            Ground::Ignored,
            file.top(),
            "`.mcp.json` hides this file.",
            response,
        )
        .help("Move these servers there.");
    }
    file.unit.named_paths.push(rival);
    read(file);
}

fn read_language_servers(file: &mut FileReader<'_>) {
    server_table::read(
        file,
        file.tree.get("lspServers").unwrap_or(file.tree),
        &FOR_LANGUAGES,
    );
}

fn read_in_vs_code(file: &mut FileReader<'_>) {
    read_for_vs_code(file, "servers");
    file.settings(SANDBOX);
}

pub(super) fn read_for_vs_code(file: &mut FileReader<'_>, key: &str) {
    file.as_untested(|file| server_table::read_at(file, key, &IN_VS_CODE));
}
