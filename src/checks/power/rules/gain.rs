//! One unit on both sides of the change, and the one way in which its gains are told.

use super::fields::{Fields, Holder};
use crate::checks::{Before, Context, Diagnostic, Reporter};
use crate::hosts::agent::Dialect;
use crate::hosts::claude_code::json_files::ConfigFiles;
use crate::hosts::claude_code::plugins::{self, Program};
use crate::hosts::claude_code::sections::{self, Section};
use crate::model::unit::{Kind, Location, Unit};
use crate::text::paths;
use crate::text::phrase::code;

pub(super) struct Sides<'a> {
    /// `None` if no host loaded the unit before.
    pub(super) old: Option<&'a Unit>,
    /// `None` if the change deletes it.
    pub(super) new: Option<&'a Unit>,
    pub(super) before: Before<'a>,
    pub(super) context: &'a Context<'a>,
}

/// Something that a unit can do now.
pub(super) struct Gain {
    pub(super) location: Location,
    /// Completes "it can now …".
    pub(super) can: String,
    /// The edit that grants it, as a clause.
    pub(super) because: String,
    pub(super) subject: String,
}

impl<'a> Sides<'a> {
    /// `None` if the head cannot be read: that fault is the unit's one finding.
    pub(super) fn of(unit: Option<&'a Unit>, context: &'a Context<'a>) -> Option<Self> {
        let before = context.before?;
        let old = before.unit.filter(|unit| is_loaded(unit));
        (unit.is_some_and(is_loaded) || (unit.is_none() && old.is_some())).then_some(Self {
            old,
            new: unit,
            before,
            context,
        })
    }

    /// The head's side, or else the base's.
    pub(super) fn unit(&self) -> &'a Unit {
        self.new.or(self.old).expect("there is a side")
    }

    /// The fields of `holder` in the base and in the head.
    pub(super) fn fields(&self, holder: Holder) -> Option<(Fields<'a>, Fields<'a>)> {
        let old = self.old.and_then(|unit| Fields::of(unit, holder));
        let new = match self.new {
            Some(unit) => Fields::of(unit, holder)?,
            // Deleted settings restrict nothing any more, while a deleted agent is simply gone.
            None if holder == Holder::Settings && old.is_some() => {
                Fields::none(&self.unit().id.path)
            }
            None => return None,
        };
        Some((old.unwrap_or_else(|| Fields::none("")), new))
    }

    /// The base's other files of the same plugin, since hooks and servers may move between them.
    pub(super) fn old_siblings(&self) -> Vec<ConfigFiles> {
        let home = self
            .old
            .or(self.new)
            .and_then(Unit::config)
            .map(|manifest| &manifest.file.home);
        let plugin = home.filter(|home| home.is_plugin);
        plugin
            .map(|home| plugins::manifests(self.before.change.base(), &home.root))
            .unwrap_or_default()
    }

    pub(super) fn old_sections<'s>(&'s self, siblings: &'s [ConfigFiles]) -> Vec<Section<'s>> {
        let own = self.old.into_iter().flat_map(sections::of);
        own.chain(siblings.iter().flat_map(sections::of_manifest))
            .collect()
    }

    pub(super) fn tell<'r>(&self, report: &'r mut Reporter, gain: Gain) -> &'r mut Diagnostic {
        let (who, label) = self.names();
        report
            .location(
                gain.location,
                format!("{who} can now {}: {}.", gain.can, gain.because),
            )
            .subject(gain.subject)
            .data("holder", label)
            .data(
                "unrestricted",
                ["run any shell command", "use every tool"]
                    .iter()
                    .any(|all| gain.can.starts_with(all)),
            )
            .data("gained", gain.can)
    }

    /// What a sentence calls the unit, and what a table does.
    fn names(&self) -> (String, String) {
        let unit = self.unit();
        let name = unit.name.as_deref().unwrap_or(&unit.id.path);
        let plugin_root = match unit.id.kind {
            Kind::Program => Some(paths::parent(paths::parent(&unit.id.path))),
            _ => unit
                .config()
                .map(|manifest| &manifest.file.home)
                .filter(|home| home.is_plugin)
                .map(|home| &*home.root),
        };
        let (name, noun) = match (plugin_root, unit.id.kind) {
            (Some(root), _) => {
                let files = if self.new.is_some() {
                    self.context.files
                } else {
                    self.before.change.base()
                };
                match plugins::name(files, root) {
                    Some(name) => (code(&name), "plugin"),
                    None => return ("The plugin".to_owned(), "the plugin".to_owned()),
                }
            }
            (_, Kind::Settings | Kind::Mcp) => {
                return ("Claude Code".to_owned(), "the project".to_owned());
            }
            (_, Kind::Command) => (code(&format!("/{name}")), "command"),
            (_, kind) => (code(name), kind.name()),
        };
        (name.clone(), format!("{name} {noun}"))
    }
}

/// Whether a host loads the unit as one that can hold powers.
fn is_loaded(unit: &Unit) -> bool {
    match (unit.skill(), unit.agent(), unit.config()) {
        (Some(skill), ..) => !skill.placement.is_sub_document,
        (_, Some(agent), _) if agent.seat.dialect == Dialect::Command => true,
        (_, Some(agent), _) => {
            agent.loaded().is_some() || (agent.is_plugin_agent() && !agent.is_documentation())
        }
        (.., Some(manifest)) => manifest.file.tree.is_ok(),
        _ => unit.document::<Program>().is_some(),
    }
}
