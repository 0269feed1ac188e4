//! Codex's `agents/openai.yaml`, which lies inside a skill and is no subagent.

use std::sync::Arc;

use crate::hosts::common::skill::Skill;
use crate::syntax::{Node, Source, SyntaxError, yaml};
use crate::text::paths;

pub(super) const FILE: &str = "agents/openai.yaml";

#[derive(Debug)]
pub(crate) struct OpenAi<'a> {
    pub(crate) source: &'a Arc<Source>,
    /// `None` if the file is empty.
    pub(crate) tree: Result<Option<Node>, SyntaxError>,
}

pub(crate) fn source(skill: &Skill) -> Option<&Arc<Source>> {
    skill
        .bundled
        .iter()
        .find(|source| paths::below(skill.dir(), &source.path) == Some(FILE))
}

pub(crate) fn of(skill: &Skill) -> Option<OpenAi<'_>> {
    let source = source(skill)?;
    Some(OpenAi {
        source,
        tree: parse(source),
    })
}

/// `None` if the file is empty.
pub(super) fn parse(source: &Source) -> Result<Option<Node>, SyntaxError> {
    let documents = yaml::parse(source)?;
    Ok(documents.into_iter().next().filter(|tree| !tree.is_null()))
}
