use crate::checks::stale::calls::is_a_call;
use crate::checks::stale::formats::invocations::{self, Form};
use crate::checks::stale::page::{self, Page};
use crate::checks::stale::plugin_names;
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::model::finding::Level;
use crate::model::unit::{Kind, Unit};
use crate::syntax::Span;
use crate::text::phrase::{code, lists, near_miss};

pub(super) const RULE: Rule = Rule::new(
    "stale/unknown-name",
    Level::Warning,
    include_str!("unknown_name.md"),
    Check::Unit(check),
);

/// Words that stand for any name.
const PLACEHOLDERS: &str =
    "agent bar cmd command example foo my name skill something x xx xxx your";

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let files = context.files;
    let Some((root, plugin, owner)) = plugin_names::plugin_of(files, unit) else {
        return;
    };
    let prefix = format!("{plugin}:");
    for source in page::texts(unit).filter(|source| source.text.contains(&prefix)) {
        let page = Page::new(source, &owner);
        let is_unknown = |written: &str| {
            written.strip_prefix(&prefix).is_some_and(|name| {
                !is_a_placeholder(name) && !plugin_names::has(files, root, name)
            })
        };
        for called in invocations::find(source, Span::new(0, page.body.end), is_unknown) {
            let name = &called.name[prefix.len()..];
            // What this change takes away is for `stale/name`.
            let was_taken = context
                .before
                .is_some_and(|before| plugin_names::has(before.change.base(), root, name));
            // With nothing to mark it, `docs:build` may be a script, a label or a server's tool.
            let before = page.before(called.span).to_lowercase();
            let is_ordered = ["use", "invoke"]
                .iter()
                .any(|verb| before.trim_end_matches([' ', '`', '*']).ends_with(verb));
            let is_marked =
                called.form != Form::Qualified || is_ordered && before.contains("skill");
            if !is_marked
                || was_taken
                || !is_a_call(&page, called)
                || page.is_not_meant(called.span)
            {
                continue;
            }
            let (noun, kinds): (_, &[_]) = match called.form {
                Form::Dispatch => ("agent", &[Kind::Agent]),
                Form::Described => ("skill or agent", &[Kind::Skill, Kind::Agent]),
                _ => ("skill or command", &[Kind::Skill, Kind::Command]),
            };
            let known: Vec<_> = kinds
                .iter()
                .map(|&kind| plugin_names::all(files, root, kind))
                .collect();
            let near = near_miss(
                name,
                known
                    .iter()
                    .flat_map(|names| names.iter().map(String::as_str)),
            );
            let near = near.map(|near| format!("{prefix}{near}"));
            let message = format!(
                "The plugin has no {noun} {}, so the agent cannot call it.",
                code(called.name)
            );
            report
                .at(source, called.span, message)
                .subject(name)
                .help("Correct the name, or add what it calls for.")
                .data("reference", called.name)
                .fix(near.map(|near| {
                    Fix::suggested(format!("Write {}", code(&near)), called.span, near)
                }));
        }
    }
}

fn is_a_placeholder(name: &str) -> bool {
    name.split(['-', '_'])
        .all(|word| lists(PLACEHOLDERS, &word.to_lowercase()))
        || !name.contains(char::is_lowercase)
}
