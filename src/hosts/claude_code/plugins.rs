//! A plugin's name, and the programs that it ships.

use super::json_files::PLUGIN_FILE;
use crate::hosts::Host;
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
