//! A subagent or a command: one Markdown file with frontmatter.

use std::sync::Arc;

use super::fields::Fields;
use super::verdict::{Reader, Verdict};
use crate::hosts::loadout::LoadoutEntry;
use crate::model::files::Files;
use crate::model::loadout::{Outcome, Root};
use crate::model::unit::{Location, Problem, Unit};
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::mentions::{self, Anchor, Depth, Mention};
use crate::syntax::{Field, Node, Source, Span};
use crate::text::paths;

/// The keys that Claude Code passes over in a plugin's agent.
pub(crate) const IGNORED_IN_PLUGINS: [&str; 3] = ["hooks", "mcpServers", "permissionMode"];

/// Which host reads the file, and as what.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    ClaudeAgent,
    CopilotAgent,
    Command,
}

/// A host's way with one kind of agent or command.
#[derive(Clone, Copy)]
pub(in crate::hosts) struct Format {
    pub(in crate::hosts) dialect: Dialect,
    pub(in crate::hosts) keys: &'static [&'static str],
    pub(in crate::hosts) in_project: Reader,
    pub(in crate::hosts) in_plugin: Reader,
}

/// What follows from where a host finds an agent or a command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct AgentLocation {
    pub(crate) dialect: Dialect,
    /// The directory that the host loads it from.
    pub(crate) scope: String,
    pub(crate) root: Root,
}

#[derive(Debug)]
pub(crate) struct Agent {
    /// As the host sees it, which differs from the source's path where there is a link.
    pub(crate) path: String,
    pub(crate) entry: Arc<Source>,
    /// As the author meant it.
    pub(crate) frontmatter: Frontmatter,
    /// What its host makes of it.
    pub(crate) verdict: Verdict,
    pub(crate) location: AgentLocation,
    /// The frontmatter keys of its dialect.
    pub(crate) keys: &'static [&'static str],
}

impl Unit {
    pub(crate) fn agent(&self) -> Option<&Agent> {
        self.document()
    }
}

/// Reads the file of `entry`, and gives `unit` its source, its name and any problem.
pub(in crate::hosts) fn read(
    files: &dyn Files,
    entry: &LoadoutEntry,
    format: &Format,
    unit: &mut Unit,
) -> Option<Agent> {
    let source = unit.keep(&entry.place.real, files.text(&entry.place.real))?;
    let agent = Agent::parse(entry, source, format);
    if let Some(error) = agent
        .frontmatter
        .error
        .as_ref()
        .filter(|error| error.past_limit)
    {
        unit.problems.push(Problem::unparsed(&agent.entry, error));
    }
    unit.name = Some(agent.name());
    // Claude Code skips a project's agent that has no name, so that one can collide with no other.
    let claims_a_name = agent.own_name().is_some()
        || format.dialect != Dialect::ClaudeAgent
        || entry.root.is_plugin;
    unit.scope = claims_a_name.then(|| entry.scope.clone());
    Some(agent)
}

impl Agent {
    pub(in crate::hosts) fn parse(
        entry: &LoadoutEntry,
        source: Arc<Source>,
        format: &Format,
    ) -> Self {
        let frontmatter = Frontmatter::parse(&source);
        let reader = if entry.root.is_plugin {
            &format.in_plugin
        } else {
            &format.in_project
        };
        Self {
            path: entry.place.seen.clone(),
            verdict: reader.read(&source, &frontmatter),
            frontmatter,
            entry: source,
            location: AgentLocation {
                dialect: format.dialect,
                scope: entry.scope.clone(),
                root: entry.root.clone(),
            },
            keys: format.keys,
        }
    }

    /// The field that the author meant as `key`, even if it is misspelt.
    pub(crate) fn meant(&self, key: &str) -> Option<&Field> {
        self.frontmatter.meant(key, self.keys)
    }

    pub(crate) fn is_plugin_agent(&self) -> bool {
        self.location.dialect == Dialect::ClaudeAgent && self.location.root.is_plugin
    }

    /// The fields that the host reads, which may be fewer than the author wrote.
    pub(crate) fn loaded(&self) -> Option<&Node> {
        self.verdict.fields.as_deref()
    }

    /// The field `key`, if the host acts on it.
    pub(crate) fn honoured(&self, key: &str) -> Option<&Field> {
        if !self.keys.contains(&key) || self.ignored_keys().contains(&key) {
            return None;
        }
        self.loaded()?.field(key)
    }

    fn ignored_keys(&self) -> &'static [&'static str] {
        if self.is_plugin_agent() {
            &IGNORED_IN_PLUGINS
        } else {
            &[]
        }
    }

    pub(in crate::hosts) fn fields(&self) -> Fields<'_> {
        Fields::of_frontmatter(&self.entry, &self.frontmatter, &self.verdict)
            .ignoring(self.ignored_keys())
    }

    /// What keeps the host from reading all of its frontmatter.
    pub(in crate::hosts) fn slip(&self) -> Span {
        let above = self
            .frontmatter
            .preamble
            .map(|above| Span::point(above.start));
        let harm = self.verdict.lost_fields().map(|harm| harm.span);
        above
            .or(harm)
            .unwrap_or_else(|| self.frontmatter.top(&self.entry))
    }

    /// The outcome if the host takes nothing from it.
    pub(in crate::hosts) fn dropped(&self) -> Option<Outcome> {
        let harm = self.verdict.refusal()?;
        Some(Outcome::Dropped {
            cause: harm.flaw.clause(),
            location: Location::Text(Arc::clone(&self.entry), harm.span),
        })
    }

    /// The key with which an agent that has no `tools` tries to limit them.
    pub(crate) fn stray_tools_key(&self) -> Option<&Field> {
        let fields = self.frontmatter.fields.as_deref().or(self.loaded())?;
        if fields.field("tools").is_some() {
            return None;
        }
        fields.fields().iter().find(|field| {
            let letters = field.key.replace(['-', '_', ' '], "").to_lowercase();
            let rest = letters
                .strip_prefix("allowed")
                .or(letters.strip_prefix("allow"))
                .unwrap_or(&letters);
            rest.starts_with('t')
                && rest.len() <= 6
                && strsim::damerau_levenshtein(rest, "tools") <= 1
        })
    }

    /// A `README.md` or the like, with no frontmatter, that stands beside the agents.
    pub(crate) fn is_documentation(&self) -> bool {
        self.frontmatter.opening.is_none() && is_named_as_documentation(self.file_stem())
    }

    /// The paths in its body that a variable ties to its root.
    pub(crate) fn mentions(&self) -> Vec<Mention> {
        if !self.entry.text.contains("CLAUDE_") {
            return Vec::new();
        }
        let mut found = mentions::find(&self.entry, self.frontmatter.body, Depth::Certain);
        found.retain(|mention| self.is_tied_to_its_root(mention));
        found
    }

    pub(crate) fn is_tied_to_its_root(&self, mention: &Mention) -> bool {
        let anchor = if self.location.root.is_plugin {
            Anchor::Plugin
        } else {
            Anchor::Project
        };
        self.location.dialect != Dialect::CopilotAgent && mention.anchor == Some(anchor)
    }

    pub(crate) fn file_stem(&self) -> &str {
        let stem = paths::stem_and_extension(&self.path).0;
        stem.strip_suffix(".agent").unwrap_or(stem)
    }

    /// The name that it declares. A command has none.
    pub(crate) fn own_name(&self) -> Option<&str> {
        if self.location.dialect == Dialect::Command {
            return None;
        }
        let name = match self.meant("name") {
            Some(field) => field.value.as_text()?.trim(),
            None => self.verdict.name.as_deref()?,
        };
        (!name.is_empty()).then_some(name)
    }

    /// What the host calls it. A command in a subdirectory is `dir:file`.
    pub(crate) fn name(&self) -> String {
        match paths::below(&self.location.scope, paths::parent(&self.path)) {
            Some(dir) if self.location.dialect == Dialect::Command => {
                paths::join(dir, self.file_stem()).replace('/', ":")
            }
            _ => self.own_name().unwrap_or(self.file_stem()).to_owned(),
        }
    }
}

pub(crate) fn is_named_as_documentation(stem: &str) -> bool {
    stem.eq_ignore_ascii_case("readme") || !stem.contains(char::is_lowercase)
}
