//! OpenCode's agents and commands, as Markdown files or in its configuration.

use super::config::{self, FAILS};
use super::{frontmatter, permission};
use crate::hosts::claude_code::expansion;
use crate::hosts::common::fields::Fields;
use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::settings::{self, Key};
use crate::hosts::common::shape::Shape::{Count, Flag, Number, Object, OneOf, Text};
use crate::hosts::common::shape::{Shape, optional};
use crate::model::grant::Capability::RunMoreTurns;
use crate::model::grant::{Command, Grants, Trigger};
use crate::model::objection::{Ground, Response};
use crate::model::unit::Kind;
use crate::syntax::limits::ORDERED_RULES;
use crate::syntax::{Node, Span};
use crate::text::phrase::{code, lists};

const SYNTAX: Syntax = Syntax::Frontmatter(frontmatter::DELIMITERS, frontmatter::parse);

pub(super) const AGENTS: HostFile =
    HostFile::new(".opencode/agents/**/*.md", Kind::Agent, SYNTAX, agent).if_unparsed(
        Response::skips("load[s] the agent with no fields, and so without its limits"),
    );

pub(super) const COMMANDS: HostFile =
    HostFile::new(".opencode/commands/**/*.md", Kind::Command, SYNTAX, command)
        .if_unparsed(Response::skips("load[s] the command with no fields"));

/// The agents that are there without an entry, so that the going of an entry lifts its rules.
const BUILT_IN: [&str; 4] = ["build", "plan", "general", "explore"];

const THEME_COLOURS: &str = "primary secondary accent success warning error info";

const AGENT: Shape = Object(&[
    optional("model variant prompt description color", Text),
    optional("temperature top_p", Number),
    optional("steps maxSteps", Count(1)),
    optional("disable hidden", Flag),
    optional("mode", OneOf("primary subagent all")),
]);

const COMMAND: Shape = Object(&[
    optional("description agent model", Text),
    optional("subtask", Flag),
]);

const KEYS: &[Key] = &[Key::at_most("steps", RunMoreTurns)];

fn agent(file: &mut FileReader<'_>) {
    if file.tree.get("name").is_none() {
        file.name_by_path("/");
    }
    let name = file.unit.name.clone().unwrap_or_default();
    let configurations = config::all(file.files, file.root());
    let stays = BUILT_IN.contains(&&*name)
        || configurations
            .iter()
            .any(|(_, tree)| tree.at(&["agent", &name]).is_some());
    match of_agent(file, file.tree, "", &name, file.top()) {
        Some(grants) => {
            file.grants = Grants {
                adjusts: stays.then_some(name),
                ..grants
            }
        }
        None => file.pass_over("`disable` is set"),
    }
}

/// `None` if it is switched off.
fn of_agent(
    file: &mut FileReader<'_>,
    node: &Node,
    key: &str,
    name: &str,
    top: Span,
) -> Option<Grants> {
    config::expect(
        file,
        node,
        key,
        &[&AGENT, &permission::SHAPE, &permission::PLAIN_TOOLS],
    );
    let fields: Fields<'_> = file.fields().of_part(node, top);
    let is_hexadecimal = |colour: &str| {
        colour
            .strip_prefix('#')
            .is_some_and(|it| it.len() == 6 && it.chars().all(|c| c.is_ascii_hexdigit()))
    };
    if let Some((span, colour)) = fields
        .strings("color")
        .find(|(_, it)| !is_hexadecimal(it) && !lists(THEME_COLOURS, it))
    {
        file.object(
            Ground::WrongValue,
            span,
            format!("`color` cannot be {}.", code(colour)),
            FAILS,
        )
        .about(format!("{key} color"))
        .help(r##"Write `"#RRGGBB"` in quotes, or a colour of the theme such as `primary`."##);
    }
    (!fields.is_on("disable")).then(|| Grants {
        rulebook: Some(permission::rulebook(file, &fields, Some(name))),
        settings: settings::read(&fields, KEYS),
        ..Grants::none(fields.top())
    })
}

fn command(file: &mut FileReader<'_>) {
    file.name_by_path("/");
    config::expect(file, file.tree, "", &[&COMMAND]);
    let body = file
        .source
        .slice(file.body.unwrap_or(file.source.content()));
    file.grants.commands = expansions(file, body, |line| Span::of(line, &file.source.text));
}

/// Each `` !`command` `` runs unasked, even where `bash` is denied.
fn expansions(file: &FileReader<'_>, template: &str, place: impl Fn(&str) -> Span) -> Vec<Command> {
    let commands = file.commands();
    let lines = expansion::enclosed(template, "!`", "`", |_| true);
    lines
        .map(|line| {
            commands.of_line(
                Trigger::Expansion,
                file.source,
                place(line),
                line.replace("\r\n", "\n"),
            )
        })
        .collect()
}

/// Makes a part of each agent and each command that the configuration declares.
pub(super) fn read_declared(file: &mut FileReader<'_>) {
    let fields = file.fields();
    let agents: Vec<_> = fields
        .inside("agent")
        .filter(|agent| agent.value.is_map())
        .collect();
    if agents.len() > ORDERED_RULES {
        return file.refuse_past_limit(
            file.top(),
            format!("it has more than the limit of {ORDERED_RULES} agents"),
        );
    }
    for agent in agents {
        if let Some(grants) = of_agent(
            file,
            &agent.value,
            &format!("agent.{}", agent.key),
            &agent.key,
            agent.key_span,
        ) {
            file.part("agent", &agent.key, &agent.key, grants);
        }
    }
    let declares = |name: &&str| {
        fields
            .get("agent")
            .is_some_and(|agents| agents.get(name).is_some())
    };
    for name in BUILT_IN.into_iter().filter(|name| !declares(name)) {
        if let Some(grants) = of_agent(file, &Node::EMPTY_MAP, "", name, file.top()) {
            file.part("agent", name, name, grants);
        }
    }
    for command in fields.inside("command") {
        config::expect(
            file,
            &command.value,
            &format!("command.{}", command.key),
            &[&COMMAND],
        );
        let Some(template) = command.value.get("template") else {
            continue;
        };
        let commands = expansions(file, template.as_str().unwrap_or_default(), |_| {
            template.span
        });
        file.part(
            "command",
            &command.key,
            &command.key,
            Grants {
                commands,
                ..Grants::none(file.at(command.key_span))
            },
        );
    }
}
