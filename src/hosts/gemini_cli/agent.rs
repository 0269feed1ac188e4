//! Gemini CLI's agents. It checks their frontmatter strictly, and drops one for any key or tool that it does not know.

use super::{frontmatter, permission, settings};
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::settings::Key;
use crate::hosts::common::shape::Shape::{Any, Closed, Count, Number, OneOf, Text, Word};
use crate::hosts::common::shape::{OBJECT, Shape, TEXTS, optional, required};
use crate::hosts::common::{server_table, tools};
use crate::model::grant::Capability::{RunMoreTurns, UseRemoteAgent};
use crate::model::grant::Decision;
use crate::model::objection::{Footing, Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::yaml::Dialect;
use crate::text::phrase::{code, short_list};

const DROPS: Response = Response::drops("drop[s] the agent");

const SYNTAX: Syntax = Syntax::Frontmatter(frontmatter::DELIMITERS, |block| {
    block.parse(Dialect::JS_YAML)
});

pub(super) const FILE: HostFile = HostFile::new(".gemini/agents/*.md", Kind::Agent, SYNTAX, read)
    .except(|name| name.starts_with('_'))
    .if_unparsed(DROPS);

pub(super) const TOO_DEEP: HostFile = HostFile::new(
    ".gemini/agents/**/*.md",
    Kind::Agent,
    Syntax::LooseFrontmatter,
    too_deep,
)
.except(|path| !path.contains('/'))
.stray();

const LOCAL: Shape = Closed(&[
    required("name description", Word),
    optional("kind", OneOf("local")),
    optional("display_name model", Text),
    optional("tools", TEXTS),
    optional("mcp_servers", OBJECT),
    optional("temperature", Number),
    optional("max_turns timeout_mins", Count(1)),
]);

const REMOTE: Shape = Closed(&[
    required("name", Word),
    optional("kind", OneOf("remote")),
    optional(
        "description display_name agent_card_url agent_card_json",
        Text,
    ),
    optional("auth", Any),
]);

const KEYS: &[Key] = &[
    Key::at_most("max_turns", RunMoreTurns),
    Key::allows("agent_card_url", UseRemoteAgent),
];

fn too_deep(file: &mut FileReader<'_>) {
    file.pass_over("it lies in a subdirectory");
    if file.tree.get("name").is_some() {
        file.object(
            Ground::Ignored,
            file.top(),
            "The agent lies in a subdirectory.",
            DROPS,
        )
        .help("Move it to `.gemini/agents`.");
    }
}

fn read(file: &mut FileReader<'_>) {
    let fields = file.fields();
    if file.body.is_none() {
        if file.is_documentation() {
            return file.pass_over("it has no frontmatter");
        }
        file.object(
            Ground::NoFrontmatter,
            file.top(),
            "The file has no frontmatter.",
            DROPS,
        )
        .help("Start it with `name` and `description` between two lines of `---`.");
        return;
    }
    // One file may list several remote agents.
    if !file.tree.items().is_empty() {
        return file.leave_unread("it lists several remote agents");
    }
    let is_remote = fields.is("kind", "remote")
        || fields.has("agent_card_url")
        || fields.has("agent_card_json");
    file.expect(if is_remote { &REMOTE } else { &LOCAL }, DROPS);
    check_names(file);
    file.settings(KEYS);
    if is_remote {
        return;
    }
    let listed = tools::items(
        &fields,
        "tools",
        Decision::Approve,
        &permission::SPELLING,
        permission::parse,
    );
    file.grants.tools = Some(tools::toolset(&fields, listed));
    if let Some(table) = fields.get("mcp_servers") {
        server_table::read(file, table, &settings::SERVERS);
    }
}

fn check_names(file: &mut FileReader<'_>) {
    let fields = file.fields();
    let is_taken = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "_-".contains(c);
    file.check_name(
        |name| !name.chars().all(is_taken),
        "is not a name for an agent",
        DROPS,
        "Use only small letters, digits, `-` and `_`.",
    );
    let unknown: Vec<_> = fields
        .strings("tools")
        .filter(|(_, name)| !permission::is_for_agents(name))
        .collect();
    if let Some((span, _)) = unknown.first().filter(|_| fields.text("tools").is_none()) {
        let names = short_list(unknown.iter().map(|(_, name)| code(name)), 3);
        file.object(
            Ground::WrongValue,
            *span,
            format!("The host does not know {names} as a tool."),
            DROPS,
        )
        .about("tools")
        .help(
            "Use the host's own names, such as `read_file`, `grep_search` and `run_shell_command`.",
        )
        .footing(Footing::Release);
    }
}
