//! A plugin's name, the places in it from which no skill loads, and the programs that it ships.

use super::json_files::PLUGIN_FILE;
use super::marketplace::{self, Components};
use crate::hosts::Host;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::hosts::common::text_file::{self, Content};
use crate::hosts::loadout::LoadoutEntry;
use crate::model::files::Files;
use crate::model::grant::{Grants, Program, ProgramRole};
use crate::model::loadout::{Holder, Outcome};
use crate::model::unit::{Location, Unit};
use crate::syntax::{ReadError, json};
use crate::text::paths;

/// Where builds and installers put what they make.
const GENERATED: [&str; 7] = [
    "dist",
    "build",
    "out",
    "target",
    "node_modules",
    ".venv",
    "venv",
];

struct PluginName(Option<String>);

/// The name in the manifest of the plugin at `root`, or else its directory's.
pub(crate) fn name(files: &dyn Files, root: &str) -> Option<String> {
    let known = files.memo().of(root, || {
        let source = files.text(&paths::join(root, PLUGIN_FILE)).ok();
        let tree = source.and_then(|source| json::parse(&source).ok());
        let name = tree
            .as_ref()
            .and_then(|tree| tree.text("name"))
            .unwrap_or(paths::name(root));
        PluginName((!name.is_empty()).then(|| name.to_owned()))
    });
    known.0.clone()
}

/// Where a skill lies in a plugin, other than where the host loads it from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Misplacement {
    InManifestFolder,
    /// In a folder at the top of the plugin.
    BesideSkills,
    /// At the top of a plugin that has other skills.
    AtTheTop,
    /// Directly in `skills`, beside other skills. This one loads, and they do not.
    HidesOthers,
    /// Directly in `skills`, alone. It loads.
    LeavesNoRoom,
}

pub(crate) fn is_at(files: &dyn Files, root: &str) -> bool {
    files.has(root, PLUGIN_FILE) || marketplace::lists(files, root)
}

/// Whether `root` is a plugin that leaves it to its `skills` folder which skills it has.
pub(crate) fn takes_all_skills(files: &dyn Files, root: &str) -> bool {
    let lists_some =
        |components: &Components| components.paths("skills").any(|path| path != "skills");
    is_at(files, root)
        && !lists_some(&Components::of_plugin(files, root))
        && !marketplace::listing(files, root)
            .any(|(catalogue, relative)| lists_some(&catalogue.plugins[relative]))
}

/// Whether the manifest or a marketplace lists `inside`, a path in the plugin at `root`, or a folder above it.
pub(crate) fn lists(files: &dyn Files, root: &str, inside: &str) -> bool {
    let has_it = |components: &Components| {
        let mut listed = ["agents", "commands", "skills"]
            .into_iter()
            .flat_map(|key| components.paths(key));
        listed.any(|path| {
            if path.is_empty() {
                !inside.contains('/')
            } else {
                paths::within(path, inside)
            }
        })
    };
    has_it(&Components::of_plugin(files, root))
        || marketplace::listing(files, root)
            .any(|(catalogue, relative)| has_it(&catalogue.plugins[relative]))
}

/// Of the skill whose directory is `dir`. `None` too if `root` is no plugin of this host.
pub(crate) fn misplacement(files: &dyn Files, root: &str, dir: &str) -> Option<Misplacement> {
    let inside = paths::below(root, dir)?;
    let skills = paths::join(root, "skills");
    let has_other_skills = || {
        let entries = files.list(&skills);
        entries
            .iter()
            .any(|it| files.has(&paths::join(&skills, &it.name), ENTRY_FILE))
    };
    let found = match inside {
        "skills" if has_other_skills() => Misplacement::HidesOthers,
        "" if files.exists(&skills) || Components::of_plugin(files, root).replaces("skills") => {
            Misplacement::AtTheTop
        }
        "skills" => Misplacement::LeavesNoRoom,
        "" => return None,
        _ if paths::within(".claude-plugin", inside) => Misplacement::InManifestFolder,
        // A whole repository that says where its skills are may keep their sources elsewhere.
        _ if root.is_empty() && Components::of_plugin(files, root).replaces("skills") => {
            return None;
        }
        _ if !inside.contains('/')
            && !inside.starts_with(['.', '_'])
            && !files.has(root, ENTRY_FILE) =>
        {
            Misplacement::BesideSkills
        }
        _ if matches!(paths::parent(inside), "skill" | "Skills") => Misplacement::BesideSkills,
        _ => return None,
    };
    (is_at(files, root) && !lists(files, root, inside)).then_some(found)
}

/// Whether a build or an installer would make `path`, so that a repository need not hold it.
pub(crate) fn is_generated(path: &str) -> bool {
    paths::parent(path)
        .split('/')
        .any(|segment| GENERATED.contains(&segment))
}

/// A file of `bin`, which joins the shell's `PATH`, or the script of a workflow.
pub(super) fn load_program(files: &dyn Files, entry: &LoadoutEntry, unit: &mut Unit) {
    let LoadoutEntry { place, root, .. } = entry;
    let source = match text_file::read(files, &place.real, true) {
        Ok(Content::Text(source)) => Some(source),
        Err(error @ (ReadError::TooLarge { .. } | ReadError::Io(_))) => {
            unit.gaps
                .push(text_file::gap(&place.real, &error.to_string()));
            None
        }
        Ok(Content::Binary) | Err(_) => None,
    };
    unit.sources.extend(source.clone());
    let program = Program {
        name: paths::name(&place.seen).to_owned(),
        role: match paths::name(paths::parent(&place.seen)) {
            "bin" => ProgramRole::OnPath,
            _ => ProgramRole::Workflow,
        },
        source,
    };
    unit.name = Some(program.name.clone());
    let grants = Grants {
        program: Some(program),
        ..Grants::none(Location::File(place.real.clone()))
    };
    let holder = Holder::Plugin(name(files, &root.path));
    unit.readings
        .push(entry.reading(Host::ClaudeCode, holder, Outcome::Loaded(Box::new(grants))));
}
