use std::sync::Arc;

use super::toll;
use crate::checks::{Check, Context, Diagnostic, Lost, Reporter, Rule, objections};
use crate::hosts::Host::{ClaudeCode, Codex};
use crate::hosts::codex::openai_yaml;
use crate::model::finding::Level;
use crate::model::objection::Ground;
use crate::model::unit::{Kind, Unit};
use crate::syntax::{BOM, Source, Span};
use crate::text::paths;

pub(super) const RULE: Rule = Rule::new(
    "plugin/not-utf8",
    Level::Error,
    include_str!("not_utf8.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    objections::report(unit, context, report, &[Ground::Encoding]);
    for file in unit.config().into_iter().flat_map(|config| config.files()) {
        match file.kind {
            _ if !file.source.is_utf16() => continue,
            Kind::Settings if file.source.text.starts_with(BOM) => tell(
                report,
                &file.source,
                "`claude-code` decodes it, though other programs may not.",
            )
            .level(Level::Note)
            .harms_no_host(),
            _ => tell(report, &file.source, toll::of_file(file))
                .loses(ClaudeCode, toll::lost_with(unit, file)),
        };
    }
    if let Some(source) = unit
        .skill()
        .and_then(openai_yaml::source)
        .filter(|source| source.is_utf16())
    {
        tell(report, source, "`codex` gets nothing from it.")
            .level(Level::Warning)
            .loses(Codex, Lost::Part);
    }
}

fn tell<'r>(report: &'r mut Reporter, source: &Arc<Source>, toll: &str) -> &'r mut Diagnostic {
    let first_line = Span::new(source.content().start, source.line(1).end);
    report
        .at(
            source,
            first_line,
            format!("The file is UTF-16, not UTF-8. {toll}"),
        )
        .subject(paths::name(&source.path))
        .help("Save the file as UTF-8.")
}
