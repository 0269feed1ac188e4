use std::sync::Arc;

use crate::checks::stale::formats::arguments::Parser;
use crate::checks::stale::owner::Owner;
use crate::checks::stale::page::{self, Page};
use crate::checks::stale::searches::flag::{self, Passed};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::text::paths;
use crate::text::phrase::{code, near_miss};

pub(super) const RULE: Rule = Rule::new(
    "stale/unknown-flag",
    Level::Warning,
    include_str!("unknown_flag.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(owner) = Owner::of_unit(unit).filter(|_| may_have_a_script(unit)) else {
        return;
    };
    for source in page::texts(unit).filter(|source| flag::may_pass_one(&source.text)) {
        let page = Page::new(source, &owner);
        for Passed { script, flag, span } in flag::passed(&page, context.files) {
            let parser = parser(context.files, &script);
            let Some(parser) = Option::as_ref(&parser).filter(|parser| !parser.accepts(&flag))
            else {
                continue;
            };
            // What this change takes away is for `stale/flag`.
            let was_taken = context.before.is_some_and(|before| {
                Option::as_ref(&self::parser(before.change.base(), &script))
                    .is_some_and(|old| old.accepts(&flag))
            });
            if was_taken || page.is_not_meant(span) {
                continue;
            }
            let name = paths::name(&script);
            let message = format!(
                "{} has no flag {}, so this command stops with a usage error.",
                code(name),
                code(&flag)
            );
            let near = near_miss(&flag, parser.flags.keys().map(String::as_str));
            report
                .at(source, span, message)
                .subject(format!("{name} {flag}"))
                .help("Pass a flag that the script declares, or add this one to it.")
                .data("script", script.as_str())
                .data("flag", flag.as_str())
                .fix(near.map(|near| Fix::suggested(format!("Write {}", code(near)), span, near)));
        }
    }
}

/// Most skills have no script, and then their pages need no parse.
fn may_have_a_script(unit: &Unit) -> bool {
    let leads_out = |text: &str| {
        ["CLAUDE_PLUGIN_ROOT", "skills/", "../"]
            .iter()
            .any(|it| text.contains(it))
    };
    unit.skill().is_none_or(|skill| {
        !skill.scripts.is_empty() || skill.placement.root.is_plugin || leads_out(&skill.entry.text)
    })
}

fn parser(files: &dyn Files, path: &str) -> Arc<Option<Parser>> {
    files
        .memo()
        .of(path, || Parser::read(files.text(path).ok()?))
}
