//! What skills, commands and agents have in common.

use std::sync::Arc;

use super::agent::Home;
use super::frontmatter::Frontmatter;
use super::unit::{Document, Unit};
use super::{Source, sections};

/// The Markdown file that a host loads for a unit.
#[derive(Debug)]
pub(crate) struct Prompt<'a> {
    pub(crate) entry: &'a Arc<Source>,
    pub(crate) frontmatter: &'a Frontmatter,
    pub(crate) home: Home,
}

impl Unit {
    pub(crate) fn prompt(&self) -> Option<Prompt<'_>> {
        match &self.document {
            Document::Skill(skill) if !skill.placement.is_sub_document => Some(Prompt {
                entry: &skill.entry,
                frontmatter: &skill.frontmatter,
                home: sections::home_of(skill),
            }),
            Document::Agent(agent) => Some(Prompt {
                entry: &agent.entry,
                frontmatter: &agent.frontmatter,
                home: agent.seat.home.clone(),
            }),
            _ => None,
        }
    }
}
