use std::sync::Arc;

use super::declared::{Malformed, Refused, field_fault};
use super::own_file;
use crate::checks::{Check, Context, Fix, Reporter, Rule, objections};
use crate::hosts::Host::ClaudeCode;
use crate::hosts::claude_code::json_files::PLUGIN_FILE;
use crate::hosts::claude_code::schema::servers::ServerProblem;
use crate::hosts::claude_code::sections;
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{Field, Span};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "plugin/invalid-server",
    Level::Error,
    include_str!("invalid_server.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::report(unit, context, report, &[Ground::Server]);
    let files = unit.config().into_iter().flat_map(|config| config.files());
    // A plugin that the host refuses is no project for that, and its servers may stand bare.
    for file in files.filter(|file| !context.files.has(&file.root.path, PLUGIN_FILE)) {
        if let Some(servers) = sections::unwrapped_servers(file) {
            let message = "The servers are not inside `mcpServers`, so `claude-code` starts none of them in a project.";
            report
                .at(&file.source, servers[0].key_span, message)
                .skips(ClaudeCode, file.source.content())
                .help("Write `{\"mcpServers\": {…}}` around them.");
        }
    }
    for section in sections::of(unit) {
        // The host checks the servers that a manifest declares as a part of that manifest.
        let own = own_file(unit).filter(|file| Arc::ptr_eq(&file.source, section.source));
        let is_in_a_manifest =
            own.is_some_and(|file| matches!(file.kind, Kind::Plugin | Kind::Marketplace));
        let refused = Refused::of(unit, section.root.as_ref()).filter(|_| is_in_a_manifest);
        for (server, problem) in section.broken_servers() {
            let (what, help) = describe(server, &problem);
            let malformed = Malformed {
                what: format!("{} {what}", code(&server.key)),
                is_unknown: matches!(problem, ServerProblem::UnknownType(_)),
                refused,
                skips: ("skips the server", server.span()),
            };
            let is_json = unit.config().is_some();
            let url = server
                .value
                .field("url")
                .filter(|_| is_json && matches!(problem, ServerProblem::NoType));
            let fix = url.map(|url| {
                Fix::suggested(
                    "Set the type",
                    Span::point(url.key_span.start),
                    "\"type\": \"http\", ",
                )
            });
            malformed
                .tell(report, unit, section.source, server.key_span)
                .subject(&*server.key)
                .help(help)
                .fix(fix);
        }
    }
}

/// What is wrong, to follow the server's name, and what to do.
fn describe(server: &Field, problem: &ServerProblem<'_>) -> (String, String) {
    let (what, help) = match problem {
        ServerProblem::Field(defect) => return field_fault(defect),
        ServerProblem::NotAnObject(kind) => (
            format!("is {kind}, not a server"),
            "Make it an object with `command`, or `type` and `url`.",
        ),
        ServerProblem::Wrapper if server.key == "servers" => {
            ("is another host's key".to_owned(), "Write `mcpServers`.")
        }
        ServerProblem::Wrapper => (
            "stands inside another `mcpServers`".to_owned(),
            "Put the servers directly in the outer one.",
        ),
        ServerProblem::NoType => (
            "has a `url` but no `type`".to_owned(),
            "Set `type` to `http`, `sse` or `ws`.",
        ),
        ServerProblem::UnknownType(kind) => (
            format!("has the unknown type {}", code(kind)),
            "Write `stdio`, `http`, `sse` or `ws`.",
        ),
    };
    (what, help.to_owned())
}
