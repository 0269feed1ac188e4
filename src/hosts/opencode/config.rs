//! `opencode.json`, under its four names.

use std::sync::Arc;

use super::{instructions, permission, prompts};
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, JSONC};
use crate::hosts::common::programs;
use crate::hosts::common::server_table::{self, ServerDialect, TEXT_MAP};
use crate::hosts::common::servers::ServerKeys;
use crate::hosts::common::settings::Key;
use crate::hosts::common::shape::Shape::{Any, Flag, List, Map, Object, OneOf, Text};
use crate::hosts::common::shape::{self, OBJECT, Shape, TEXTS, optional, required};
use crate::hosts::loadout::{Search, SearchRoot};
use crate::model::files::Files;
use crate::model::grant::Capability::*;
use crate::model::grant::{SettingItem, Trigger};
use crate::model::objection::{Footing, Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::{Field, Node, Source, Span};
use crate::text::address::host_of;
use crate::text::paths;

pub(super) const FAILS: Response = Response {
    does: "fail[s] to load its whole configuration",
    ..Response::STOPS
};

pub(super) const PATHS: [&str; 4] = [
    "opencode.json",
    "opencode.jsonc",
    ".opencode/opencode.json",
    ".opencode/opencode.jsonc",
];

pub(super) const FILE: HostFile = HostFile::new(PATHS[0], Kind::Settings, JSONC, read)
    .holding(&[Kind::Mcp, Kind::Agent, Kind::Command, Kind::Plugin])
    .if_unparsed(FAILS);

const SHAPE: Shape = Object(&[
    optional("share", OneOf("manual auto disabled")),
    optional("plugin", List(&Any)),
    optional("instructions", TEXTS),
    optional("agent provider", Map(&OBJECT)),
    optional("command", Map(&Object(&[required("template", Text)]))),
    optional("model shell", Text),
]);

const SERVERS: ServerDialect = ServerDialect {
    keys: ServerKeys {
        maps: &["environment", "headers"],
        naming: &[],
        expands: substitutions,
        ..ServerKeys::USUAL
    },
    shape: &Object(&[
        required("type", OneOf("local remote")),
        optional("command", TEXTS),
        optional("url", Text),
        optional("environment headers", TEXT_MAP),
        optional("enabled", Flag),
    ]),
    malformed: FAILS,
    off: Some(("enabled", false)),
    takes_bare_switch: true,
    ..ServerDialect::USUAL
};

const KEYS: &[Key] = &[
    Key::allows("plugin", RunPackages).items_by(packages),
    Key::allows("provider", SendModelTraffic)
        .items_by(endpoints)
        .because("a provider has that `baseURL`"),
    Key::allows("provider", SendModelKey)
        .items_by(keys)
        .because("that provider has a new `apiKey`"),
    Key::when("share", ShareOnRequest, |it| !it.is("share", "disabled"))
        .overruled_if(|it| it.is("share", "auto")),
    Key::when("share", ShareEverything, |it| it.is("share", "auto")),
    Key::off_by_default("autoshare", ShareEverything).implied_if(|it| it.is("share", "auto")),
    Key::allows("instructions", FetchInstructions).items_by(|it| addresses(it, "instructions")),
    Key::allows("instructions", LoadFrom).items_by(instructions::outside),
    Key::allows("skills.urls", FetchInstructions),
];

/// The files of the project in `root` that parse.
pub(super) fn all(files: &dyn Files, root: &str) -> Vec<(Arc<Source>, Arc<Node>)> {
    let present = PATHS.iter().filter(|path| files.has(root, path));
    present
        .filter_map(|path| FILE.peek(files, &paths::join(root, path)))
        .collect()
}

fn read(file: &mut FileReader<'_>) {
    let fields = file.fields();
    expect(
        file,
        file.tree,
        "",
        &[&SHAPE, &permission::SHAPE, &permission::PLAIN_TOOLS],
    );
    if let Some(field) = file.tree.field("permissions") {
        file.object(
            Ground::UnknownKey,
            field.key_span,
            "`permissions` is a key of version 2.",
            FAILS,
        )
        .about("permissions")
        .help("Write `permission`, which both versions read.")
        .footing(Footing::Release);
    }
    follow_files(file);
    instructions::refer(file);
    file.settings(KEYS);
    file.grants.rulebook = Some(permission::rulebook(file, &fields, None));
    server_table::read_at(file, "mcp", &SERVERS);
    for server in fields
        .inside("mcp")
        .filter(|server| server.value.get("env").is_some())
    {
        file.ignore(
            &format!("mcp.{}.env", server.key),
            "is another host's key for variables",
            "Write `environment`.",
        );
    }
    programs(file);
    prompts::read_declared(file);
}

/// Objects to the first departure at each place. What a `{…}` stands for is known only when the host runs.
pub(super) fn expect(file: &mut FileReader<'_>, node: &Node, key: &str, shapes: &[&'static Shape]) {
    let mut mismatches: Vec<_> = shapes
        .iter()
        .flat_map(|shape| shape::check(node, shape))
        .collect();
    mismatches.sort_by_key(|mismatch| mismatch.span);
    mismatches.dedup_by_key(|mismatch| mismatch.span);
    for mismatch in mismatches {
        let written = file.source.slice(mismatch.span);
        if !written.starts_with("\"{") || substitutions(written).is_empty() {
            file.mismatch(&mismatch, key, FAILS);
        }
    }
}

/// What follows each `{env:` and `{file:`.
fn substitutions(text: &str) -> Vec<&str> {
    ["{env:", "{file:"]
        .iter()
        .flat_map(|opening| enclosed(text, opening))
        .collect()
}

fn enclosed<'t>(text: &'t str, opening: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(opening)
        .skip(1)
        .filter_map(|rest| Some(rest.split_once('}')?.0))
}

/// The host puts a file's text in the place of `{file:path}`, on any line that is no comment.
fn follow_files(file: &mut FileReader<'_>) {
    let source = file.source;
    let lines = source
        .lines()
        .filter(|(_, line)| !line.trim_start().starts_with("//"));
    for written in lines.flat_map(|(_, line)| enclosed(line, "{file:")) {
        if let Some(path) = file.refer(Span::of(written, &source.text), written, file.dir(), FAILS)
        {
            file.attach(&path);
        }
    }
    for (span, plugin) in file
        .fields()
        .strings("plugin")
        .filter(|(_, plugin)| plugin.starts_with('.'))
    {
        file.refer(
            span,
            plugin,
            file.dir(),
            Response::skips("load[s] no such plugin"),
        );
    }
}

/// Adds the code of the plugins that lie in the repository.
pub(super) fn search_plugins(search: &mut Search<'_>, origin: &SearchRoot) {
    const CODE: HostFile = programs::extensions("plugin/*");
    let root = &origin.place.real;
    for (source, tree) in all(search.files(), root) {
        let dir = paths::below(root, paths::parent(&source.path)).unwrap_or_default();
        let listed = tree
            .get("plugin")
            .map_or(&[][..], Node::items)
            .iter()
            .filter_map(Node::as_str);
        for path in listed
            .filter(|it| it.starts_with('.'))
            .filter_map(|it| paths::normalise(dir, it))
        {
            search.host_files_at(origin, &path, &CODE);
        }
    }
}

fn programs(file: &mut FileReader<'_>) {
    let (fields, commands) = (file.fields(), file.commands());
    for key in ["formatter", "lsp"] {
        let enabled = fields
            .inside(key)
            .filter(|it| it.value.text("disabled") != Some("true"));
        let found = enabled.filter_map(|it| {
            commands.of_list(Trigger::Setting(key), file.source, it.value.get("command")?)
        });
        file.grants.commands.extend(found);
    }
    let is_a_usual_shell = |shell: &&Node| {
        shell.as_str().is_some_and(|path| {
            !path.starts_with('.')
                && matches!(paths::name(path), "sh" | "bash" | "zsh" | "fish" | "pwsh")
                && (!path.contains('/') || path.starts_with('/'))
        })
    };
    let shell = fields.get("shell").filter(|shell| !is_a_usual_shell(shell));
    file.grants.commands.extend(
        shell.and_then(|shell| commands.of_node(Trigger::Setting("shell"), file.source, shell)),
    );
}

/// Another release of a package is the same package.
fn packages(fields: &Fields<'_>) -> Vec<SettingItem> {
    let item = |plugin: &Node| {
        let written = plugin.items().first().unwrap_or(plugin).as_str()?;
        let name = match written.rsplit_once('@') {
            Some((name, release)) if !name.is_empty() && !release.contains([':', '/']) => name,
            _ => written,
        };
        Some(fields.item(plugin.span, name))
    };
    fields
        .get("plugin")
        .map_or(&[][..], Node::items)
        .iter()
        .filter_map(item)
        .collect()
}

fn endpoints(fields: &Fields<'_>) -> Vec<SettingItem> {
    let addresses = fields
        .inside("provider")
        .filter_map(|provider| provider.value.at(&["options", "baseURL"]));
    addresses
        .filter_map(|address| Some(fields.item(address.span, host_of(address.as_str()?))))
        .collect()
}

fn keys(fields: &Fields<'_>) -> Vec<SettingItem> {
    let item = |provider: &Field| {
        let key = provider.value.get("options")?.field("apiKey")?;
        let identity = format!("{}\0{}", provider.key, key.value.as_text()?);
        Some(SettingItem {
            identity,
            ..fields.item(key.key_span, &*provider.key)
        })
    };
    fields.inside("provider").filter_map(item).collect()
}

fn addresses(fields: &Fields<'_>, key: &str) -> Vec<SettingItem> {
    let remote = fields
        .strings(key)
        .filter(|(_, entry)| entry.contains("://"));
    remote
        .map(|(span, address)| fields.item(span, address))
        .collect()
}
