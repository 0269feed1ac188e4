//! What `gh skill install` writes under a skill's `metadata`.

use std::sync::Arc;

use super::{Install, Installer, origin};
use crate::hosts::common::skill::Skill;
use crate::model::unit::Location;

pub(crate) const KEY_PREFIX: &str = "github-";

pub(crate) fn install(skill: &Skill) -> Option<Install> {
    let metadata = skill.frontmatter.get("metadata")?;
    let repository = metadata.get("github-repo")?;
    // An author may name the skill's home with that one key.
    ["github-tree-sha", "github-sha", "github-ref", "github-path"]
        .iter()
        .find_map(|key| metadata.get(key))?;
    let location = Location::Text(Arc::clone(&skill.entry), repository.span);
    let name = skill
        .frontmatter
        .get("name")
        .and_then(|name| name.as_text())
        .or(skill.dir_name());
    let mut install = Install::new(Installer::GhSkill, name.unwrap_or(&skill.path), location)
        .pinned_by(&skill.entry, metadata);
    // Older versions write the owner apart, and a commit.
    let repository = repository.as_text().unwrap_or_default();
    let owner = metadata
        .text("github-owner")
        .filter(|_| !repository.contains('/'));
    install.origin = Some(origin(&crate::text::paths::join(
        owner.unwrap_or_default(),
        repository,
    )));
    install.pin = install
        .pin
        .or_else(|| metadata.text("github-sha").map(str::to_ascii_lowercase));
    Some(install)
}
