//! Which package a `SKILL` argument means. Nothing is ever moved on disk.

use std::collections::BTreeSet;
use std::path::Path;

use crate::checks::drift::{Layout, SkillPath, active_skill, skill_at};
use crate::checks::settings::Config;
use crate::engine::scope;
use crate::hosts::common::skill::{ENTRY_FILE, Skill};
use crate::hosts::loadout::{self, Filter, Loadouts, Reach};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::unit::{Kind, Unit};
use crate::repo::Workspace;
use crate::text::paths;
use crate::text::phrase::{self, code};

pub(super) fn resolve(
    workspace: &Workspace,
    files: &dyn Files,
    config: &Config,
    argument: &str,
) -> Result<SkillPath> {
    let path = workspace.inside(Path::new(argument))?;
    let at_path = files.kind(&path).is_some() || files.exists(&path);
    let skill_at = at_path.then(|| skill_at(files, &path));
    let is_name = !argument.contains(['/', '\\']) && !argument.starts_with('.');
    let meant = match skill_at {
        Some(SkillPath::Hollow { .. }) | None if is_name => {
            by_name(workspace, files, config, argument, at_path)?.or(skill_at)
        }
        _ => skill_at,
    };
    meant.ok_or_else(|| {
        Error::Usage(format!(
            "{} is not there. Give a skill's name, or its directory.",
            code(argument)
        ))
    })
}

/// The skill in `dir`, which must be readable.
pub(super) fn load(files: &dyn Files, dir: &str) -> Result<Unit> {
    let unit = loadout::load_skill(files, &paths::join(dir, ENTRY_FILE));
    match unit.problems.first() {
        Some(problem) => Err(Error::Analysis(format!(
            "{} cannot be read: {}. Repair or remove it.",
            code(problem.location.path()),
            problem.reason
        ))),
        None => Ok(unit),
    }
}

pub(super) fn skill<'a>(unit: &'a Unit, dir: &str) -> Result<&'a Skill> {
    unit.skill()
        .ok_or_else(|| Error::Analysis(format!("{} cannot be read. Repair it.", code(dir))))
}

/// The directory of every skill, whatever the configuration excludes.
pub(super) fn all(files: &dyn Files) -> BTreeSet<String> {
    let filter = Filter {
        exclude: &Default::default(),
        paths: &[],
        kinds: &[Kind::Skill],
    };
    let found = Loadouts::find(&Reach::whole(files, &filter)).units;
    found
        .iter()
        .map(|skill| paths::parent(&skill.id.path).to_owned())
        .collect()
}

fn by_name(
    workspace: &Workspace,
    files: &dyn Files,
    config: &Config,
    name: &str,
    is_path: bool,
) -> Result<Option<SkillPath>> {
    let usual = [workspace.prefix.as_str(), ""]
        .map(|project| paths::join(project, &paths::join("skills", name)));
    if let Some(dir) = usual.iter().find(|dir| files.kind(dir).is_some()) {
        return Ok(Some(active_skill(files, dir)));
    }
    let filter = Filter {
        exclude: &config.exclude,
        paths: &[],
        kinds: &[Kind::Skill],
    };
    let (mut names, mut families) = (BTreeSet::new(), BTreeSet::new());
    for selected in scope::everything(files, &filter).units {
        let pair = selected.pair(files);
        let unit = pair.unit();
        if unit.name.as_deref() == Some(name) || paths::name(&unit.root) == name {
            families.insert(Layout::of(files, &unit.root).family());
        }
        names.extend(unit.name.clone());
    }
    match &Vec::from_iter(families)[..] {
        [only] => Ok(Some(active_skill(files, only))),
        [] if is_path => Ok(None),
        [] => {
            let hint = phrase::did_you_mean(name, names.iter().map(String::as_str));
            let hint = hint.as_deref().unwrap_or("Give its directory.");
            Err(Error::Usage(format!(
                "no skill is named {}. {hint}",
                code(name)
            )))
        }
        several => {
            let dirs = phrase::short_list(several.iter().map(|dir| code(dir)), 5);
            Err(Error::Usage(format!(
                "several skills are named {}: {dirs}. Give the directory of one.",
                code(name)
            )))
        }
    }
}
