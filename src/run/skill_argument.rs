//! Which package a `SKILL` argument means. Nothing is ever moved on disk.

use std::collections::BTreeSet;
use std::path::Path;

use crate::config::Config;
use crate::error::{Error, Result};
use crate::files::{EntryKind, Files};
use crate::formats::skill::{ENTRY_FILE, Skill};
use crate::formats::unit::{Kind, Unit, UnitId};
use crate::phrase::{self, code};
use crate::pinned::layout::{self, Layout};
use crate::repo::Workspace;
use crate::scope::{self, Filter};
use crate::{log, paths};

pub(super) enum Meant {
    /// The directory of one skill.
    Package(String),
    /// A directory that leads to none, and a sentence on why.
    Hollow { dir: String, cause: String },
}

pub(super) fn resolve(
    workspace: &Workspace,
    files: &dyn Files,
    config: &Config,
    argument: &str,
) -> Result<Meant> {
    let path = workspace.inside(Path::new(argument))?;
    let at_path = files.kind(&path).is_some() || files.exists(&path);
    let by_path = at_path.then(|| by_path(files, &path));
    let is_name = !argument.contains(['/', '\\']) && !argument.starts_with('.');
    let meant = match by_path {
        Some(Meant::Hollow { .. }) | None if is_name => {
            by_name(workspace, files, config, argument, at_path)?.or(by_path)
        }
        _ => by_path,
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
    let unit = scope::load(
        files,
        &UnitId {
            path: paths::join(dir, ENTRY_FILE),
            kind: Kind::Skill,
        },
    );
    match unit.problems.first() {
        Some(problem) => Err(Error::Analysis(format!(
            "{} cannot be read: {}. Repair or remove it.",
            code(problem.place.path()),
            problem.reason
        ))),
        None => Ok(unit),
    }
}

pub(super) fn skill<'a>(unit: &'a Unit, dir: &str) -> Result<&'a Skill> {
    unit.skill()
        .ok_or_else(|| Error::Analysis(format!("{} cannot be read. Repair it.", code(dir))))
}

fn by_path(files: &dyn Files, path: &str) -> Meant {
    let (name, above) = (paths::name(path), paths::parent(path));
    let exact = match name {
        ENTRY_FILE => layout::package(files, above),
        _ if path.is_empty() || Layout::of(files, path).version.is_some() => {
            layout::package(files, path)
        }
        // `skills/N/V` and `skills/N/active`.
        _ => layout::package(files, &paths::join(path, paths::name(above)))
            .filter(|_| !above.is_empty()),
    };
    if let Some(dir) = exact {
        return Meant::Package(dir);
    }
    match files.kind(path) {
        Some(EntryKind::Link) if name == "active" => in_family(files, above),
        _ => in_family(files, path),
    }
}

fn in_family(files: &dyn Files, dir: &str) -> Meant {
    let layout = Layout {
        skills: paths::parent(dir),
        name: paths::name(dir),
        version: None,
    };
    let active = layout.active(files);
    let causes: Vec<_> = active.broken.into_iter().map(|(_, cause)| cause).collect();
    let versions = layout.versions(files);
    let only = <&[String; 1]>::try_from(&versions[..])
        .ok()
        .filter(|_| causes.is_empty())
        .map(|[only]| only.clone());
    let Some(package) = active.dir.or(only) else {
        let cause = match files.resolve(dir) {
            _ if !causes.is_empty() => causes.join(" "),
            Err(error) => format!("{} cannot be read: {error}.", code(dir)),
            Ok(_) if versions.is_empty() => format!("{} has no `{ENTRY_FILE}`.", code(dir)),
            Ok(_) => format!(
                "Nothing says which version of {} is the active one.",
                code(layout.name)
            ),
        };
        return Meant::Hollow {
            dir: dir.to_owned(),
            cause,
        };
    };
    causes
        .iter()
        .for_each(|cause| log::warn(format!("{cause} Going on with {}.", code(&package))));
    if let Some(linked) = active.overruled {
        log::info(format!(
            "the export manifest names {}, although the `active` link leads to {}",
            code(&package),
            code(&linked)
        ));
    }
    Meant::Package(package)
}

fn by_name(
    workspace: &Workspace,
    files: &dyn Files,
    config: &Config,
    name: &str,
    is_path: bool,
) -> Result<Option<Meant>> {
    let usual = [workspace.prefix.as_str(), ""]
        .map(|project| paths::join(project, &paths::join("skills", name)));
    if let Some(dir) = usual.iter().find(|dir| files.kind(dir).is_some()) {
        return Ok(Some(in_family(files, dir)));
    }
    let filter = Filter {
        exclude: &config.exclude,
        paths: &[],
        kinds: &[Kind::Skill],
    };
    let (mut names, mut families) = (BTreeSet::new(), BTreeSet::new());
    for selected in scope::everything(files, &filter) {
        let pair = selected.pair(files);
        let unit = pair.unit();
        if unit.name.as_deref() == Some(name) || paths::name(&unit.root) == name {
            families.insert(Layout::of(files, &unit.root).family());
        }
        names.extend(unit.name.clone());
    }
    match &Vec::from_iter(families)[..] {
        [only] => Ok(Some(in_family(files, only))),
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
