//! What skills, commands and agents have in common.

use std::sync::Arc;

use super::agent::Home;
use super::claude_code::sections;
use crate::model::unit::Unit;
use crate::syntax::Source;
use crate::syntax::frontmatter::Frontmatter;

/// The Markdown file that a host loads for a unit.
#[derive(Debug)]
pub(crate) struct Prompt<'a> {
    pub(crate) entry: &'a Arc<Source>,
    pub(crate) frontmatter: &'a Frontmatter,
    pub(crate) home: Home,
}

impl Unit {
    pub(crate) fn prompt(&self) -> Option<Prompt<'_>> {
        match (self.skill(), self.agent()) {
            (Some(skill), _) if !skill.placement.is_sub_document => Some(Prompt {
                entry: &skill.entry,
                frontmatter: &skill.frontmatter,
                home: sections::home_of(skill),
            }),
            (_, Some(agent)) => Some(Prompt {
                entry: &agent.entry,
                frontmatter: &agent.frontmatter,
                home: agent.seat.home.clone(),
            }),
            _ => None,
        }
    }
}
