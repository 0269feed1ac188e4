use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::sections;
use crate::hosts::common::agent::Dialect;
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Field, Span, Value};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/invalid-server",
    Level::Error,
    include_str!("invalid_server.md"),
    Check::Unit(check),
);

const REMOTE_TYPES: [&str; 4] = ["http", "streamable-http", "sse", "ws"];

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    if unit
        .agent()
        .is_some_and(|agent| agent.location.dialect == Dialect::CopilotAgent)
    {
        return;
    }
    for section in sections::of(unit)
        .iter()
        .filter(|section| section.kind == Kind::Mcp)
    {
        for server in section.servers() {
            let Some((what, help)) = fault(server) else {
                continue;
            };
            let url = server
                .value
                .field("url")
                .filter(|_| server.value.get("type").is_none() && unit.config().is_some());
            report
                .at(
                    section.source,
                    server.key_span,
                    format!(
                        "{} {what}, so `claude-code` skips the server.",
                        code(&server.key)
                    ),
                )
                .subject(&*server.key)
                .skips(ClaudeCode, server.span())
                .help(help)
                .fix(url.map(|url| {
                    Fix::suggested(
                        "Set the type",
                        Span::point(url.key_span.start),
                        "\"type\": \"http\", ",
                    )
                }));
        }
    }
}

fn fault(server: &Field) -> Option<(&'static str, &'static str)> {
    let node = &server.value;
    let has = |key| {
        node.get(key)
            .is_some_and(|value| value.as_str().is_some_and(|text| !text.trim().is_empty()))
    };
    match node.text("type") {
        None if has("url") && !has("command") => Some((
            "has a `url` but no `type`",
            "Set `type` to `http`, `sse` or `ws`.",
        )),
        None if &*server.key == "servers" => Some(("is another host's key", "Write `mcpServers`.")),
        None | Some("stdio") if !has("command") => Some((
            "has no `command`",
            "Set `command` to the program, or `type` and `url`.",
        )),
        Some(kind) if REMOTE_TYPES.contains(&kind) && !has("url") => {
            Some(("has no `url`", "Set `url`."))
        }
        _ if node
            .get("args")
            .is_some_and(|args| !matches!(args.value, Value::List(_))) =>
        {
            Some((
                "has `args` that are not a list",
                "Write each argument as one string of a list.",
            ))
        }
        _ => None,
    }
}
