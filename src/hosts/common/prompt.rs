//! What skills, commands and agents have in common.

use std::sync::Arc;

use crate::model::loadout::Root;
use crate::model::unit::Unit;
use crate::syntax::Source;
use crate::syntax::frontmatter::Frontmatter;

/// The Markdown file that a host loads for a unit.
#[derive(Debug)]
pub(crate) struct Prompt<'a> {
    pub(crate) entry: &'a Arc<Source>,
    pub(crate) frontmatter: &'a Frontmatter,
    pub(crate) root: &'a Root,
}

impl Unit {
    pub(crate) fn prompt(&self) -> Option<Prompt<'_>> {
        if let Some(agent) = self.agent() {
            let root = &agent.location.root;
            return Some(Prompt {
                entry: &agent.entry,
                frontmatter: &agent.frontmatter,
                root,
            });
        }
        let skill = self
            .skill()
            .filter(|skill| !skill.placement.is_sub_document)?;
        Some(Prompt {
            entry: &skill.entry,
            frontmatter: &skill.frontmatter,
            root: &skill.placement.root,
        })
    }
}
