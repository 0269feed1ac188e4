//! The fields that a host reads from one side of a unit.

use std::borrow::Cow;
use std::sync::Arc;

use super::passwords::masked;
use crate::checks::frontmatter;
use crate::hosts::agent::{self, Dialect};
use crate::hosts::codex::openai_yaml;
use crate::model::unit::{Kind, Location, Unit};
use crate::syntax::{Field, Node, Source, Span, Value};
use crate::text::phrase::{as_typed, code, one_line};

/// A kind of document whose fields grant something.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    /// The frontmatter of a skill or a command.
    Skill,
    /// The frontmatter of an agent.
    Agent,
    /// A skill's `agents/openai.yaml`.
    OpenAi,
    Settings,
    Plugin,
    Marketplace,
}

pub(super) struct Fields<'a> {
    tree: Option<Cow<'a, Node>>,
    /// The agent whose fields these are, which decides the keys that count.
    agent: Option<&'a agent::Agent>,
    /// Where a finding stands when its field is gone.
    top: Location,
}

impl<'a> Fields<'a> {
    pub(super) fn none(path: &str) -> Self {
        Self {
            tree: None,
            agent: None,
            top: Location::File(path.to_owned()),
        }
    }

    /// `None` if the unit has no such document, or one that another rule reports as unreadable.
    pub(super) fn of(unit: &'a Unit, holder: Holder) -> Option<Self> {
        let is_agent = unit
            .agent()
            .is_some_and(|agent| agent.seat.dialect != Dialect::Command);
        match (holder, unit.skill(), unit.config()) {
            (Holder::Skill | Holder::Agent, ..) if is_agent == (holder == Holder::Agent) => {
                let prompt = unit.prompt()?;
                let tree = unit
                    .agent()
                    .map_or_else(|| agent::loaded(prompt.frontmatter), agent::Agent::loaded);
                let top = Location::Text(
                    Arc::clone(prompt.entry),
                    frontmatter::top(prompt.entry, prompt.frontmatter),
                );
                let is_broken = tree.is_none() && prompt.frontmatter.opening.is_some();
                (is_agent || !is_broken).then(|| Self {
                    tree: tree.map(Cow::Borrowed),
                    agent: unit.agent(),
                    top,
                })
            }
            (Holder::OpenAi, Some(skill), _) => Some(match openai_yaml::of(skill) {
                Some(file) => Self::whole(file.source, file.tree.ok()?.map(Cow::Owned)),
                None => Self::none(&skill.entry.path),
            }),
            (Holder::Settings | Holder::Plugin | Holder::Marketplace, _, Some(manifest)) => {
                let kind = match holder {
                    Holder::Settings => Kind::Settings,
                    Holder::Plugin => Kind::Plugin,
                    _ => Kind::Marketplace,
                };
                Some(Self::whole(
                    &manifest.file.source,
                    Some(Cow::Borrowed(manifest.tree_of(kind)?)),
                ))
            }
            _ => None,
        }
    }

    fn whole(source: &Arc<Source>, tree: Option<Cow<'a, Node>>) -> Self {
        let top = Location::Text(Arc::clone(source), Span::point(source.content().start));
        Self {
            tree,
            agent: None,
            top,
        }
    }

    /// The field at `key`, with `.` between levels, unless it is empty.
    pub(super) fn field(&self, key: &str) -> Option<&Field> {
        let mut keys = key.split('.');
        let first = keys.next()?;
        let outer = match self.agent {
            Some(agent) => agent.heeded(first)?,
            None => self.tree.as_deref()?.field(first)?,
        };
        keys.try_fold(outer, |field, key| field.value.field(key))
            .filter(|field| !field.value.is_null())
    }

    pub(super) fn get(&self, key: &str) -> Option<&Node> {
        self.field(key).map(|field| &field.value)
    }

    pub(super) fn text(&self, key: &str) -> Option<&str> {
        self.get(key)?.as_text().map(str::trim)
    }

    /// A switch, in any of the spellings that hosts take.
    pub(super) fn flag(&self, key: &str) -> Option<bool> {
        match &*self.text(key)?.to_lowercase() {
            "true" | "yes" | "on" | "1" | "disable" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        }
    }

    pub(super) fn source(&self) -> Option<&Arc<Source>> {
        match &self.top {
            Location::Text(source, _) => Some(source),
            Location::File(_) => None,
        }
    }

    pub(super) fn at(&self, span: Span) -> Location {
        self.source().map_or_else(
            || self.top.clone(),
            |source| Location::Text(Arc::clone(source), span),
        )
    }

    /// The field `key`, or else the nearest that holds it, or else the top.
    pub(super) fn near(&self, key: &str) -> Location {
        match (self.field(key), key.rsplit_once('.')) {
            (Some(field), _) if field.value.as_text().is_some() => self.at(field.span()),
            (Some(field), _) => self.at(field.key_span),
            (None, Some((outer, _))) => self.near(outer),
            (None, None) => self.top.clone(),
        }
    }
}

/// A value in a form that does not depend on its syntax or on the order of its keys.
pub(super) fn canonical(node: &Node) -> String {
    match &node.value {
        Value::List(items) => format!(
            "[{}]",
            items.iter().map(canonical).collect::<Vec<_>>().join("\0")
        ),
        Value::Map(_) => canonical_without(node, &[]),
        _ => as_typed(node.as_text().unwrap_or_default().trim_start()),
    }
}

/// [`canonical`] of a map, without its description and the `ignored` keys.
pub(super) fn canonical_without(node: &Node, ignored: &[&str]) -> String {
    let is_kept = |field: &&Field| {
        !matches!(&*field.key, "description" | "label") && !ignored.contains(&&*field.key)
    };
    let fields = node.fields().iter().filter(is_kept);
    let mut fields: Vec<_> = fields
        .map(|field| format!("{}={}", field.key, canonical(&field.value)))
        .collect();
    fields.sort();
    format!("{{{}}}", fields.join("\0"))
}

/// A line of shell without the spacing and quoting that leave its meaning alone.
pub(super) fn plain_command(line: &str) -> String {
    // Beside an operator, a quotation mark decides what runs.
    if line.contains([';', '|', '&', '<', '>', '(', '`', '\n', '#', '\\']) {
        return as_typed(line.trim_start());
    }
    let bare = line.replace(['"', '\''], "");
    let unbraced = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PROJECT_DIR"]
        .iter()
        .fold(bare, |line, name| {
            line.replace(&format!("${{{name}}}"), &format!("${name}"))
        });
    one_line(&unbraced)
}

/// A command for a message, with the paths in a plugin or a project as its files know them.
pub(super) fn shown_command(line: &str) -> String {
    let roots = ["$CLAUDE_PLUGIN_ROOT/", "$CLAUDE_PROJECT_DIR/"];
    code(&masked(
        &roots
            .iter()
            .fold(plain_command(line), |line, root| line.replace(root, "")),
    ))
}
