use std::sync::Arc;

use crate::checks::pages::Pages;
use crate::checks::{Check, Context, Reporter, Rule, dead_paths};
use crate::hosts::claude_code::names;
use crate::hosts::common::agent::Dialect;
use crate::hosts::common::tools;
use crate::model::files::Files;
use crate::model::finding::Level;
use crate::model::loadout::Root;
use crate::model::unit::Unit;
use crate::syntax::{Node, Source};
use crate::text::phrase::code;

pub(super) const RULE: Rule = Rule::new(
    "agent/broken-reference",
    Level::Error,
    include_str!("broken_reference.md"),
    Check::Unit(check),
);

/// Each name costs a search of the agents or skills beside it.
const MOST_NAMES: usize = 256;

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    if let Some(agent) = unit.agent() {
        dead_paths::report(&Pages::of_agent(agent), context, report);
    }
    let Some(prompt) = unit.prompt() else { return };
    let Some(fields) = &prompt.frontmatter.fields else {
        return;
    };
    let (kind, key, exists): (_, _, Lookup) = match unit.agent().map(|agent| agent.location.dialect)
    {
        Some(Dialect::ClaudeAgent) => ("skill", "skills", |files, root, name| {
            names::has_skill_named(files, root, name)
        }),
        None | Some(Dialect::Command) if fields.text("context") == Some("fork") => {
            ("agent", "agent", |files, root, name| {
                names::agent_named(files, root, name).is_some()
            })
        }
        _ => return,
    };
    if let Some(node) = fields.get(key) {
        Names {
            entry: prompt.entry,
            root: prompt.root,
            node,
            kind,
            exists,
        }
        .check(context, report);
    }
}

type Lookup = fn(&dyn Files, &Root, &str) -> bool;

/// A field that names other units.
struct Names<'a> {
    entry: &'a Arc<Source>,
    root: &'a Root,
    node: &'a Node,
    kind: &'static str,
    exists: Lookup,
}

impl Names<'_> {
    /// A name that the repository never had may be the user's own, or another plugin's.
    fn check(&self, context: &Context<'_>, report: &mut Reporter) {
        let Some(before) = context.before else { return };
        let old_root = before.unit.and_then(Unit::prompt).map(|old| old.root);
        let old_root = old_root.unwrap_or(self.root);
        for (span, name) in tools::entries(self.entry, self.node)
            .into_iter()
            .take(MOST_NAMES)
        {
            if (self.exists)(context.files, self.root, name)
                || !(self.exists)(before.change.base(), old_root, name)
            {
                continue;
            }
            let (kind, named) = (self.kind, code(name));
            let outcome = if kind == "skill" {
                "this agent still preloads"
            } else {
                "this file still runs in"
            };
            // Once it has moved away, the target may still be installed beside it.
            let level = if old_root == self.root {
                Level::Error
            } else {
                Level::Warning
            };
            report
                .at(
                    self.entry,
                    span,
                    format!("After this change there is no {kind} {named} here, which {outcome}."),
                )
                .level(level)
                .subject(name)
                .help(format!("Write the {kind}'s new name, or restore it."))
                .data("reference", name);
        }
    }
}
