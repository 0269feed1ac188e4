//! Which version of a skill a path on the command line means.

use super::pinned::layout::{self, Layout};
use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::files::{EntryKind, Files};
use crate::system::log;
use crate::text::paths;
use crate::text::phrase::code;

pub(crate) enum SkillPath {
    /// The directory of one skill.
    Package(String),
    /// A directory that leads to none, and a sentence on why.
    Hollow { dir: String, cause: String },
}

pub(crate) fn by_path(files: &dyn Files, path: &str) -> SkillPath {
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
        return SkillPath::Package(dir);
    }
    match files.kind(path) {
        Some(EntryKind::Link) if name == "active" => in_family(files, above),
        _ => in_family(files, path),
    }
}

pub(crate) fn in_family(files: &dyn Files, dir: &str) -> SkillPath {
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
        return SkillPath::Hollow {
            dir: dir.to_owned(),
            cause,
        };
    };
    for cause in &causes {
        log::warn(format!("{cause} Going on with {}.", code(&package)));
    }
    if let Some(linked) = active.overruled {
        log::info(format!(
            "the export manifest names {}, although the `active` link leads to {}",
            code(&package),
            code(&linked)
        ));
    }
    SkillPath::Package(package)
}
