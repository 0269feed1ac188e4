//! The Markdown that a skill, an agent or a command gives the model, in one shape for the rules that read it.

pub(super) mod examples;
mod named_files;
mod search;

use std::sync::Arc;

pub(super) use self::named_files::NamedFiles;
pub(super) use self::search::Search;
use crate::hosts::common::agent::Agent;
use crate::hosts::common::references::{self, Origins};
use crate::hosts::common::skill::Skill;
use crate::model::unit::Unit;
use crate::syntax::{Source, Span};
use crate::text::paths;

pub(super) struct Pages<'a> {
    pub(super) entry: &'a Arc<Source>,
    /// Where its own files lie: a skill's directory, or the plugin or project of an agent or a command.
    pub(super) dir: &'a str,
    pub(super) plugin: Option<&'a str>,
    author: Author<'a>,
}

enum Author<'a> {
    Skill(&'a Skill, NamedFiles<'a>),
    Agent(&'a Agent),
}

impl<'a> Pages<'a> {
    pub(super) fn of(unit: &'a Unit) -> Option<Self> {
        let of_agent = || unit.agent().map(Self::of_agent);
        unit.skill().map(Self::of_skill).or_else(of_agent)
    }

    pub(super) fn of_skill(skill: &'a Skill) -> Self {
        Self {
            entry: &skill.entry,
            dir: skill.dir(),
            plugin: skill.placement.plugin_root.as_deref(),
            author: Author::Skill(skill, NamedFiles::of(skill)),
        }
    }

    pub(super) fn of_agent(agent: &'a Agent) -> Self {
        let root = &agent.location.root;
        Self {
            entry: &agent.entry,
            dir: &root.path,
            plugin: root.is_plugin.then_some(&root.path),
            author: Author::Agent(agent),
        }
    }

    pub(super) fn skill(&self) -> Option<&'a Skill> {
        match self.author {
            Author::Skill(skill, _) => Some(skill),
            Author::Agent(_) => None,
        }
    }

    /// The entry file, then the other pages that may be for the agent.
    pub(super) fn all(&self) -> impl Iterator<Item = &'a Arc<Source>> {
        let others = self
            .skill()
            .into_iter()
            .flat_map(|it| it.documents().skip(1));
        let others = others.filter(|source| !examples::is_not_for_the_agent(self, source));
        std::iter::once(self.entry).chain(others)
    }

    pub(super) fn body(&self, source: &Arc<Source>) -> Span {
        match self.author {
            Author::Skill(skill, _) => references::body(skill, source),
            Author::Agent(agent) => agent.frontmatter.body,
        }
    }

    pub(super) fn origins(&self, source: &Source) -> Origins<'a> {
        match self.author {
            Author::Skill(skill, _) => Origins::of(skill, &source.path),
            Author::Agent(agent) => Origins::of_agent(agent),
        }
    }

    /// Whether the agent is led to the page, to do what it says. A README or a template tells it nothing.
    pub(super) fn instructs(&self, source: &Source) -> bool {
        match &self.author {
            Author::Skill(_, named) => {
                named.contains(&source.path) && !examples::is_sample_page(self, source)
            }
            Author::Agent(agent) => !agent.is_documentation(),
        }
    }

    pub(super) fn is_exhibit(&self) -> bool {
        self.skill().is_some_and(Skill::is_exhibit)
    }

    /// Whether a host loads it where it lies, so that the project is this repository.
    pub(super) fn is_for_this_project(&self) -> bool {
        match self.author {
            Author::Skill(skill, _) => skill.placement.seen_dir.starts_with('.'),
            Author::Agent(agent) => {
                let way = paths::below(self.dir, &agent.path).unwrap_or_default();
                self.plugin.is_none() && way.starts_with('.')
            }
        }
    }

    /// Text about skills and plugins is full of paths that only a reader's own package will have.
    pub(super) fn teaches_authoring(&self) -> bool {
        let name = match self.author {
            Author::Skill(skill, _) => {
                let own_name = || skill.frontmatter.get("name")?.as_str();
                skill.dir_name().or_else(own_name).unwrap_or_default()
            }
            Author::Agent(agent) => agent.file_stem(),
        };
        let name = name.to_lowercase();
        name.contains("skill") || name.contains("plugin")
    }
}
