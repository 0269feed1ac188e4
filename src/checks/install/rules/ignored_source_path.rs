use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::Host;
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};
use crate::syntax::Node;
use crate::text::paths;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "install/ignored-source-path",
    Level::Warning,
    include_str!("ignored_source_path.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(config) = unit.config().filter(|it| it.file.kind == Kind::Marketplace) else {
        return;
    };
    for plugin in config
        .file
        .plugins()
        .iter()
        .filter(|_| context.run.config.is_for(Host::ClaudeCode))
    {
        let Some(source) = plugin.node.get("source") else {
            continue;
        };
        let Some((kind, path)) = source.get("source").zip(source.field("path")) else {
            continue;
        };
        let inside = path.value.as_str().and_then(|it| paths::normalise("", it));
        let Some((kind_name @ ("github" | "url"), inside)) =
            kind.as_str().zip(inside.filter(|it| !it.is_empty()))
        else {
            continue;
        };
        let name = plugin.name().unwrap_or_default();
        let message = format!(
            "A source of type {} takes no `path`, so `claude-code` installs the top of that repository as {}, and not {}.",
            code(kind_name),
            code(name),
            code(&inside)
        );
        report
            .at(&config.file.source, path.span(), message)
            .subject(name)
            .help("Make it a source of type `git-subdir`, with the repository in `url`.")
            .data("plugin", name)
            .data("hosts", [Host::ClaudeCode.name()])
            .fix(fix(source, kind));
    }
}

fn fix(source: &Node, kind: &Node) -> Option<Fix> {
    let fix = Fix::safe("Use `git-subdir`", kind.span, "\"git-subdir\"");
    match (source.field("url"), source.field("repo")) {
        (Some(_), None) => Some(fix),
        (None, Some(repo)) => Some(fix.and(repo.key_span, "\"url\"")),
        _ => None,
    }
}
