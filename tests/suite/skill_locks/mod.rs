//! Installed skills against their lock files and other pins.

mod apm;
mod pins;
mod skills_lock;

use sha2::{Digest, Sha256};

use crate::support::{Repo, Run, skill, text};

const PDF: &str = ".agents/skills/pdf/SKILL.md";
const OLD: &str = "3c048aa5d1f6b7e29c40d8a1b5f3e6c7d9a02b14";
const NEW: &str = "9e1b77c0a4d2f8135be6a90c7d3f41e2b8c5d6a0";

fn sha256(content: impl AsRef<[u8]>) -> String {
    Sha256::digest(content)
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// The new `drift/` findings as `level rule path:line`.
fn found(run: &Run) -> Vec<String> {
    run.new_findings()
        .into_iter()
        .filter(|finding| finding.contains(" drift/"))
        .collect()
}

fn gap_kinds(run: &Run) -> Vec<String> {
    run.list("gaps")
        .iter()
        .map(|gap| format!("{} {}", text(&gap["kind"]), text(&gap["path"])))
        .collect()
}
