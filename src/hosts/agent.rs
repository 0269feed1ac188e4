//! A subagent or a command: one Markdown file with frontmatter.

use std::sync::Arc;

use super::skill;
use crate::model::unit::Unit;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::mentions::{self, Anchor, Depth, Mention};
use crate::syntax::{Field, Node, Source};
use crate::text::paths;

const CLAUDE_KEYS: &[&str] = &[
    "name",
    "description",
    "tools",
    "disallowedTools",
    "model",
    "permissionMode",
    "maxTurns",
    "skills",
    "mcpServers",
    "hooks",
    "memory",
    "background",
    "effort",
    "isolation",
    "color",
    "initialPrompt",
];

const COPILOT_KEYS: &[&str] = &[
    "name",
    "description",
    "tools",
    "model",
    "target",
    "disable-model-invocation",
    "user-invocable",
    "infer",
    "mcp-servers",
    "metadata",
    "argument-hint",
    "handoffs",
];

/// The keys that Claude Code passes over in a plugin's agent.
pub(crate) const IGNORED_IN_PLUGINS: [&str; 3] = ["hooks", "mcpServers", "permissionMode"];

/// Which host reads the file, and as what. The path alone decides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    ClaudeAgent,
    CopilotAgent,
    Command,
}

/// What follows from where an agent or a command lives.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Seat {
    pub(crate) dialect: Dialect,
    /// The directory that the host loads it from.
    pub(crate) scope: String,
    pub(crate) home: Home,
}

/// The project or the plugin that a file configures.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Home {
    pub(crate) root: String,
    pub(crate) is_plugin: bool,
}

impl Home {
    pub(crate) fn project(root: &str) -> Self {
        Self {
            root: root.to_owned(),
            is_plugin: false,
        }
    }

    pub(crate) fn plugin(root: &str) -> Self {
        Self {
            root: root.to_owned(),
            is_plugin: true,
        }
    }
}

#[derive(Debug)]
pub(crate) struct Agent {
    /// It differs from the source's when the file is a link.
    pub(crate) path: String,
    pub(crate) entry: Arc<Source>,
    pub(crate) frontmatter: Frontmatter,
    pub(crate) seat: Seat,
}

impl Unit {
    /// A subagent or a command.
    pub(crate) fn agent(&self) -> Option<&Agent> {
        self.document()
    }
}

impl Agent {
    pub(crate) fn parse(path: &str, entry: Arc<Source>, seat: Seat) -> Self {
        Self {
            path: path.to_owned(),
            frontmatter: Frontmatter::parse(&entry),
            entry,
            seat,
        }
    }

    /// The frontmatter keys of its dialect.
    pub(crate) fn keys(&self) -> &'static [&'static str] {
        match self.seat.dialect {
            Dialect::ClaudeAgent => CLAUDE_KEYS,
            Dialect::CopilotAgent => COPILOT_KEYS,
            Dialect::Command => skill::KEYS,
        }
    }

    /// The field that the author meant as `key`, even if it is misspelt.
    pub(crate) fn meant(&self, key: &str) -> Option<&Field> {
        self.frontmatter.meant(key, self.keys())
    }

    pub(crate) fn is_plugin_agent(&self) -> bool {
        self.seat.dialect == Dialect::ClaudeAgent && self.seat.home.is_plugin
    }

    /// The fields that the host reads, which may be fewer than the author wrote.
    pub(crate) fn loaded(&self) -> Option<&Node> {
        // Claude Code is known to repair unquoted values only in skills and commands.
        let is_lost = self.is_plugin_agent() && !self.frontmatter.unquoted.is_empty();
        loaded(&self.frontmatter).filter(|_| !is_lost)
    }

    /// The field `key`, if the host acts on it.
    pub(crate) fn heeded(&self, key: &str) -> Option<&Field> {
        let is_ignored = self.is_plugin_agent() && IGNORED_IN_PLUGINS.contains(&key);
        self.loaded()?
            .field(key)
            .filter(|_| self.keys().contains(&key) && !is_ignored)
    }

    /// A `README.md` or the like, with no frontmatter, that stands beside the agents.
    pub(crate) fn is_documentation(&self) -> bool {
        let stem = self.file_stem();
        self.frontmatter.opening.is_none()
            && (stem.eq_ignore_ascii_case("readme") || !stem.contains(char::is_lowercase))
    }

    /// The paths in its body that a variable ties to its home.
    pub(crate) fn mentions(&self) -> Vec<Mention> {
        if self.seat.dialect == Dialect::CopilotAgent || !self.entry.text.contains("CLAUDE_") {
            return Vec::new();
        }
        let anchor = if self.seat.home.is_plugin {
            Anchor::Plugin
        } else {
            Anchor::Project
        };
        let mut found = mentions::find(&self.entry, self.frontmatter.body, Depth::Certain);
        found.retain(|mention| mention.anchor == Some(anchor));
        found
    }

    pub(crate) fn file_stem(&self) -> &str {
        let stem = paths::stem_and_extension(&self.path).0;
        stem.strip_suffix(".agent").unwrap_or(stem)
    }

    /// The name that it declares. A command has none.
    pub(crate) fn own_name(&self) -> Option<&str> {
        let name = self
            .meant("name")
            .filter(|_| self.seat.dialect != Dialect::Command)?;
        Some(name.value.as_text()?.trim()).filter(|name| !name.is_empty())
    }

    /// What the host calls it. A command in a subdirectory is `dir:file`.
    pub(crate) fn name(&self) -> String {
        match paths::below(&self.seat.scope, paths::parent(&self.path)) {
            Some(dir) if self.seat.dialect == Dialect::Command => {
                paths::join(dir, self.file_stem()).replace('/', ":")
            }
            _ => self.own_name().unwrap_or(self.file_stem()).to_owned(),
        }
    }
}

/// The fields of a block that stands where a host looks for it.
pub(crate) fn loaded(frontmatter: &Frontmatter) -> Option<&Node> {
    frontmatter
        .fields
        .as_ref()
        .filter(|_| frontmatter.preamble.is_none())
}
