use rustc_hash::FxHashMap;

use crate::checks::stale::formats::invocations::{self, Form};
use crate::checks::stale::page::{self, Page};
use crate::checks::stale::plugin_names;
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::{Host, Hosts};
use crate::model::finding::Level;
use crate::model::loadout::Root;
use crate::model::unit::{Kind, Unit};
use crate::syntax::Span;
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "stale/unprefixed-agent",
    Level::Warning,
    include_str!("unprefixed_agent.md"),
    Check::Unit(check),
);

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let files = context.files;
    let Some((root, plugin, owner)) = plugin_names::plugin_of(files, unit) else {
        return;
    };
    for source in page::texts(unit).filter(|source| source.text.contains("subagent_type")) {
        let page = Page::new(source, &owner);
        let agents = plugin_names::all(files, root, Kind::Agent);
        let full_names: FxHashMap<_, _> = agents
            .iter()
            .map(|name| (name.rsplit(':').next().unwrap_or(name), name))
            .collect();
        let is_own = |name: &str| full_names.contains_key(name) && !invocations::is_built_in(name);
        for called in invocations::find(source, Span::new(0, page.body.end), is_own) {
            // A project that has the agent too may be where the plugin's files are meant to be copied.
            let is_a_projects = || {
                plugin_names::all(files, &Root::project(&root.path), Kind::Agent)
                    .contains(called.name)
            };
            if called.form != Form::Dispatch || page.is_not_meant(called.span) || is_a_projects() {
                continue;
            }
            let right = format!("{plugin}:{}", full_names[called.name]);
            let message = format!(
                "Claude Code knows this plugin's agent only as {}, so a call for {} finds none.",
                code(&right),
                code(called.name)
            );
            // Another host may know it by the bare name.
            let is_anothers = |name: &str| name.ends_with("-plugin") && name != ".claude-plugin";
            let is_only_claudes = !files
                .list(&root.path)
                .iter()
                .any(|it| is_anothers(&it.name));
            let title = format!("Write {}", code(&right));
            report
                .at(source, called.span, message)
                .subject(called.name)
                .help(format!("{title}."))
                .data("hosts", Hosts::of(&[Host::ClaudeCode]).names())
                .data("reference", called.name)
                .fix(Fix::safe(title, called.span, right).only_if(is_only_claudes));
        }
    }
}
