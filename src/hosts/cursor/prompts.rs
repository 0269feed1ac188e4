//! Cursor's agents and rules.

use crate::hosts::common::file_reader::FileReader;
use crate::hosts::common::host_file::{HostFile, Syntax};
use crate::hosts::common::importing::{self, Importing};
use crate::hosts::common::instructions;
use crate::hosts::common::settings::Key;
use crate::model::grant::Capability::ChangeFiles;
use crate::model::unit::Kind;

pub(super) const AGENTS: HostFile = HostFile::new(
    ".cursor/agents/*.md",
    Kind::Agent,
    Syntax::LooseFrontmatter,
    agent,
);

pub(super) const RULES: HostFile = HostFile::instructions(".cursor/rules/**/*.mdc", |file| {
    importing::follow(file, Importing::LOOSE)
});

pub(super) const MISNAMED_RULES: HostFile =
    HostFile::instructions(".cursor/rules/**/*.md", |file| {
        instructions::misnamed(file, ".mdc")
    })
    .stray();

/// An agent has every tool, and this is its only limit.
const KEYS: &[Key] = &[Key::forbids("readonly", ChangeFiles)];

fn agent(file: &mut FileReader<'_>) {
    if file.is_documentation() {
        return file.pass_over("it has no frontmatter");
    }
    file.settings(KEYS);
    if !file.entry.root.is_plugin {
        file.ignore(
            "tools",
            "limits nothing here",
            "Set `readonly: true` to keep the agent from changing things.",
        );
    }
}
