//! What skills, commands and agents have in common.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::model::files::Files;
use crate::model::loadout::Root;
use crate::model::unit::Unit;
use crate::syntax::Source;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::mentions::{self, Anchor, Depth};
use crate::text::paths;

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

impl Prompt<'_> {
    /// The real paths of the files that its text names below `${CLAUDE_PLUGIN_ROOT}`, each once.
    pub(crate) fn plugin_files(&self, files: &dyn Files) -> BTreeSet<String> {
        if !self.root.is_plugin || !self.entry.text.contains("CLAUDE_PLUGIN_ROOT") {
            return BTreeSet::new();
        }
        let mentions = mentions::find(self.entry, self.frontmatter.body, Depth::Certain);
        let anchored = mentions
            .iter()
            .filter(|it| it.anchor == Some(Anchor::Plugin));
        anchored
            .filter_map(|it| files.file_at(&paths::join(&self.root.path, &it.path)).ok())
            .collect()
    }
}
