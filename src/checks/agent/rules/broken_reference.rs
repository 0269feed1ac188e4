use std::cell::OnceCell;
use std::sync::Arc;

use crate::checks::prose::{Intent, Passage};
use crate::checks::{Check, Context, Reporter, Rule};
use crate::hosts::claude_code::{names, plugins};
use crate::hosts::common::agent::{Agent, Dialect};
use crate::hosts::common::tools;
use crate::model::files::{Files, ReadError};
use crate::model::finding::Level;
use crate::model::loadout::Root;
use crate::model::unit::Unit;
use crate::syntax::mentions::Form;
use crate::syntax::outline::Outline;
use crate::syntax::{Node, Source};
use crate::text::paths;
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
        files(agent, context, report);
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

fn files(agent: &Agent, context: &Context<'_>, report: &mut Reporter) {
    let outline = OnceCell::new();
    for mention in agent.mentions() {
        let target = paths::join(&agent.location.root.path, &mention.path);
        if context.files.resolve(&target) != Err(ReadError::Missing) {
            continue;
        }
        let outline = outline.get_or_init(|| Outline::of(&agent.entry, agent.frontmatter.body));
        let intent = Passage::around(&agent.entry, outline, &mention).intent();
        if matches!(intent, Intent::Output | Intent::Record) {
            continue;
        }
        let is_lost = context
            .before
            .is_some_and(|before| before.change.base().exists(&target));
        let is_certain = agent.location.root.is_plugin
            && intent != Intent::Example
            && mention.form != Form::Fenced
            && paths::extension(&target).is_some()
            && !plugins::is_generated(&mention.path);
        let named = code(&mention.path);
        let (level, message) = match (is_lost, is_certain) {
            (true, _) => (
                intent.level(true),
                format!("This change removes {named}, which this file still names."),
            ),
            (_, true) => (
                Level::Warning,
                format!("The plugin has no {named}, so the agent cannot find it."),
            ),
            _ => continue,
        };
        report
            .at(&agent.entry, mention.span, message)
            .level(level)
            .subject(&mention.path)
            .help("Correct the path, or add the file.")
            .data("reference", mention.path.as_str());
    }
}
