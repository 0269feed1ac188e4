use crate::checks::{Check, Context, Lost, Reporter, Rule};
use crate::hosts::Host::{ClaudeCode, Codex};
use crate::hosts::codex::openai_yaml;
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::Span;
use crate::text::paths;

pub(super) const RULE: Rule = Rule::new(
    "plugin/not-utf8",
    Level::Warning,
    include_str!("not_utf8.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, _: &Context<'_>, report: &mut Reporter) {
    let manifests = unit
        .config()
        .into_iter()
        .flat_map(|manifest| manifest.files())
        .map(|file| &file.source);
    let of_codex = unit.skill().and_then(openai_yaml::source);
    let host = if of_codex.is_some() {
        Codex
    } else {
        ClaudeCode
    };
    for source in manifests.chain(of_codex).filter(|source| source.is_utf16()) {
        let first_line = Span::new(source.content().start, source.line(1).end);
        report
            .at(
                source,
                first_line,
                "The file is UTF-16, so a host that reads it as UTF-8 gets nothing from it.",
            )
            .subject(paths::name(&source.path))
            .loses(host, Lost::Part)
            .help("Save the file as UTF-8.");
    }
}
