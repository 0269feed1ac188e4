//! Skills, agents and commands that name something which the change removes or alters.

use std::collections::BTreeSet;

use super::load;
use super::plugin::runs_a_change;
use crate::checks::finder::{Affected, Touched};
use crate::hosts::permission;
use crate::model::pair::Pair;
use crate::model::unit::{Kind, Unit};
use crate::syntax::Source;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::paths;

pub(super) const KINDS: &[Kind] = &[Kind::Skill, Kind::Agent, Kind::Command];

/// The fields of an agent that decide what a skill can do in it.
const TOOL_KEYS: [&str; 2] = ["tools", "disallowedTools"];

pub(super) fn affected<'a>(touched: &'a Touched<'a>) -> Option<Affected<'a>> {
    let altered = |kind| -> BTreeSet<&str> {
        let pairs = touched.pairs.iter().filter(|pair| is_altered(pair));
        pairs
            .filter_map(|pair| pair.base.as_ref())
            .filter(|unit| unit.id.kind == kind)
            .flat_map(names)
            .collect()
    };
    let (agents, skills) = (altered(Kind::Agent), altered(Kind::Skill));
    let removes = !touched.gone.is_empty();
    if agents.is_empty() && skills.is_empty() && !removes && touched.beyond_skill_text.is_empty() {
        return None;
    }
    Some(Box::new(move |unit| {
        let (id, head, is_skill) = (unit.id, unit.head, unit.id.kind == Kind::Skill);
        // A skill's sources hold no script from outside it, so an edit elsewhere is nothing to it.
        if is_skill && agents.is_empty() && !removes {
            return false;
        }
        let Some(entry) = unit.entry() else {
            return false;
        };
        let (key, targets) = if id.kind == Kind::Agent {
            ("skills", &skills)
        } else {
            ("agent", &agents)
        };
        let runs_something = || {
            ["hooks", "mcpServers"]
                .iter()
                .any(|key| may_have(entry, key))
        };
        names_one_of(entry, key, targets)
            || (runs_something() && runs_a_change(touched, &load(head, id)))
            || (removes
                && !is_skill
                && entry.text.contains("CLAUDE_")
                && loses_a_file(touched, &load(head, id)))
    }))
}

/// Whether a unit goes, moves, takes another name, or is an agent whose tools change.
fn is_altered(pair: &Pair) -> bool {
    let (Some(old), Some(new)) = (&pair.base, &pair.head) else {
        return true;
    };
    let tools = |unit: &Unit| {
        let agent = unit.agent()?;
        Some(TOOL_KEYS.map(|key| {
            agent
                .heeded(key)
                .map(|field| agent.entry.slice(field.span()).to_owned())
        }))
    };
    old.id != new.id || old.name != new.name || tools(old) != tools(new)
}

fn names(unit: &Unit) -> impl Iterator<Item = &str> {
    unit.name
        .as_deref()
        .into_iter()
        .chain(unit.skill().and_then(|skill| skill.dir_name()))
}

/// A quick test of the frontmatter that spares most files a parse.
fn may_have(entry: &Source, key: &str) -> bool {
    entry
        .text
        .split("\n---")
        .next()
        .is_some_and(|top| top.contains(key))
}

fn names_one_of(entry: &Source, key: &str, targets: &BTreeSet<&str>) -> bool {
    if targets.is_empty() || !may_have(entry, key) {
        return false;
    }
    let frontmatter = Frontmatter::parse(entry);
    let named = frontmatter
        .get(key)
        .map(|node| permission::entries(entry, node))
        .unwrap_or_default();
    named.iter().any(|(_, name)| {
        name.rsplit(':')
            .next()
            .is_some_and(|name| targets.contains(name))
    })
}

fn loses_a_file(touched: &Touched<'_>, unit: &Unit) -> bool {
    let Some(agent) = unit.agent() else {
        return false;
    };
    agent.mentions().iter().any(|mention| {
        let path = paths::join(&agent.seat.home.root, &mention.path);
        touched.reaches(&path) && !touched.change.head().exists(&path)
    })
}
