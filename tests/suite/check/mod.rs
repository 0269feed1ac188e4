//! `skillwire check`: its modes, its scope, and the `skill/` family.

mod audiences;
mod configuration;
mod corpus;
mod errors;
mod excludes;
mod fixes;
mod floods;
mod frontmatter;
mod input;
mod modes;
mod properties;
mod reference_levels;
mod references;
mod repositories;
mod saved;
mod scale;
mod status;

use crate::support::{Repo, Run};

const PDF: &str = "skills/pdf/SKILL.md";
const COLON: &str = "---\nname: pdf\ndescription: Use when: a form is due.\n---\nBody.\n";

/// A full scan of a directory with these files.
fn scan(files: &[(&str, &str)]) -> Run {
    let repo = Repo::without_git();
    for (path, content) in files {
        repo.write(path, content);
    }
    repo.check(&[])
}
