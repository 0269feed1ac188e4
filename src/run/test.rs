//! `skillwire test`.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use jiff::Timestamp;

use super::configuration;
use super::skill_argument::{self, Meant};
use crate::error::{Error, Result};
use crate::files::{EntryKind, Files};
use crate::formats::brain_first::Analysis;
use crate::formats::content::Mask;
use crate::grade::{Grade, Percent};
use crate::lookup::{self, Lookup};
use crate::phrase::code;
use crate::pinned::Pinning;
use crate::pinned::layout::Layout;
use crate::repo::{Snapshot, Workspace};
use crate::{atomic, paths, report};

const LOCK: &str = ".test-skill.lock";

pub(crate) struct Request<'a> {
    pub(crate) skill: &'a str,
    pub(crate) threshold: u64,
    pub(crate) report: bool,
    pub(crate) config: Option<&'a Path>,
    pub(crate) lookups: lookup::Settings,
}

/// The grade quotes the skill, so it comes with the mask for the skill's secrets.
pub(crate) fn test(workspace: &Workspace, request: &Request<'_>) -> Result<(Grade, Mask)> {
    let (tree, threshold) = (workspace.working_tree()?, Percent::whole(request.threshold));
    let config = configuration::load(request.config, &tree)?;
    let dir = match skill_argument::resolve(workspace, &tree, &config, request.skill)? {
        Meant::Package(dir) => dir,
        Meant::Hollow { dir, cause } => {
            let reason = format!("{cause} Repair that, or give the directory of one skill.");
            let grade = Grade::new(paths::name(&dir), &dir, threshold);
            return Ok((
                grade.halted("halted-for-missing-skill", reason),
                Mask::default(),
            ));
        }
    };
    let unit = skill_argument::load(&tree, &dir)?;
    let (skill, mask) = (
        skill_argument::skill(&unit, &dir)?,
        Mask::knowing(&unit.sources),
    );
    let mut grade = Grade::new(unit.name.as_deref().unwrap_or_default(), &dir, threshold)
        .with_frontmatter(skill);
    let signals = config.brain_first.signals();
    grade.brain_first =
        Some(Analysis::of(&grade.skill, &skill.entry, &skill.frontmatter, signals).to_json());
    if grade.halt.is_some() {
        return Ok((grade, mask));
    }

    // A test is of the version that was asked for, even if another is the active one.
    let pinning = Pinning {
        is_superseded: false,
        ..Pinning::read(&tree, skill)
    };
    let lookup = Lookup::new(&request.lookups, &config, &tree, None);
    let examined = lookup.examine(pinning, &tree);
    lookup.warn_of_unused_sources();
    let machine = Snapshot::unfiltered(workspace.root.clone());
    grade.sources.extend(examined.provenance());
    grade.sources.dedup();
    grade.gaps = examined.gaps;
    let grade = grade.with_source(&tree, &machine, skill, &examined.drift);
    tree.intact()?;
    if !request.report || grade.halt.is_some() {
        return Ok((grade, mask));
    }
    let folder = folder(&machine, &examined.drift.pinning, &grade.skill)?;
    let grade = write_report(&workspace.root, &folder, grade, &mask).map_err(|error| {
        Error::Analysis(format!(
            "cannot write the report in {}: {error}. Make it writable, or leave out --report.",
            code(&folder)
        ))
    })?;
    Ok((grade, mask))
}

/// Beside the provenance map, but never inside the package, whose files get installed.
fn folder(machine: &dyn Files, pinning: &Pinning, name: &str) -> Result<String> {
    let layout = Layout {
        name,
        ..Layout::of(machine, pinning.dir())
    };
    let beside = pinning
        .provenance
        .as_ref()
        .map(|map| paths::parent(&map.record.file.path));
    let folder = beside
        .filter(|&beside| beside != pinning.dir())
        .map_or_else(|| layout.data(), str::to_owned);
    let lock = paths::join(&folder, LOCK);
    let is_link = |path: &&str| machine.kind(path) == Some(EntryKind::Link);
    match paths::ancestors(&lock).chain([lock.as_str()]).find(is_link) {
        Some(link) => Err(Error::Analysis(format!(
            "{} is a link, and no report is written through one. Replace it, or leave out --report.",
            code(link)
        ))),
        None => Ok(folder),
    }
}

fn write_report(root: &Path, folder: &str, mut grade: Grade, mask: &Mask) -> io::Result<Grade> {
    fs::create_dir_all(root.join(folder))?;
    let lock_path = root.join(folder).join(LOCK);
    let lock = File::options().create(true).append(true).open(&lock_path)?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::Error(error)) => return Err(error),
        Err(TryLockError::WouldBlock) => {
            let reason = format!(
                "Another test holds {}. Wait for it to end.",
                code(&paths::join(folder, LOCK))
            );
            return Ok(grade.halted("halted-for-lock", reason));
        }
    }
    let now = Timestamp::now();
    let run_id = format!(
        "{}-{}-{:04x}",
        now.strftime("%Y%m%dT%H%M%SZ"),
        std::process::id(),
        fastrand::u16(..)
    );
    let path = paths::join(folder, &format!("test-report-{}-{run_id}.md", grade.skill));
    let mut text = report::grade::file(
        &grade,
        &run_id,
        &now.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
    );
    mask.apply(&mut text);
    let written = atomic::create(&root.join(&path), text.as_bytes());
    let _ = fs::remove_file(lock_path);
    grade.report = Some(path);
    written.map(|()| grade)
}
