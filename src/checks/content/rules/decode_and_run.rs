use super::command_lines::{self, Line};
use super::{inert, quoted, subject};
use crate::checks::content::formats::shell;
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::common::skill::is_markdown;
use crate::model::finding::Level;
use crate::model::unit::Unit;

pub(super) const RULE: Rule = Rule::new(
    "content/decode-and-run",
    Level::Error,
    include_str!("decode_and_run.md"),
    Check::Unit(check),
)
.security(8.5);

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    for Line {
        source,
        span,
        text,
        runner,
        ..
    } in command_lines::matching(unit, shell::decode_and_run)
    {
        let decoded = shell::payload(&text).map(|(_, decoded)| decoded);
        let who = runner.as_deref().unwrap_or("This command");
        let message = match &decoded {
            Some(decoded) => format!(
                "{who} runs code that is encoded, so that a reviewer cannot read it: {}.",
                quoted(decoded)
            ),
            None if runner.is_some() => {
                format!("{who} decodes text and runs it, and nobody is asked first.")
            }
            None => continue,
        };
        // Skills about security quote such commands in their references, with a payload that leads nowhere.
        let is_reference = is_markdown(&source.path)
            && unit
                .sources
                .first()
                .is_some_and(|entry| entry.path != source.path);
        let is_quoted =
            runner.is_none() && is_reference && !decoded.as_deref().is_some_and(has_a_target);
        report
            .at(&source, span, message)
            .level(match decoded {
                _ if is_quoted => Level::Note,
                Some(_) => Level::Error,
                None => super::unattended_level(unit),
            })
            .subject(subject(&text))
            .help("Write the code out, so that it can be reviewed.")
            .data("decoded", decoded.as_deref().map(inert))
            .data("unattended", runner.is_some());
    }
}

fn has_a_target(code: &str) -> bool {
    let mut numbers = code.split(|c: char| !c.is_ascii_digit() && c != '.');
    code.contains("://")
        || code.contains("/dev/tcp/")
        || numbers.any(|word| word.parse::<std::net::Ipv4Addr>().is_ok())
}
