//! `skillwire test`.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::Path;

use jiff::Timestamp;

use super::skill_argument;
use crate::checks::brain_first::Analysis;
use crate::checks::content::Mask;
use crate::checks::drift::{self, Layout, Percent, Pinning, SkillPath, SkillTest};
use crate::checks::lookup::{self, Lookup};
use crate::config;
use crate::model::error::{Error, Result};
use crate::model::files::{EntryKind, Files};
use crate::repo::{Snapshot, Workspace};
use crate::system::atomic;
use crate::text::paths;
use crate::text::phrase::code;

const LOCK: &str = ".test-skill.lock";

pub(crate) struct Request<'a> {
    pub(crate) skill: &'a str,
    pub(crate) threshold: u64,
    pub(crate) report: bool,
    pub(crate) config: Option<&'a Path>,
    pub(crate) lookups: lookup::Settings,
}

/// The result quotes the skill, so it comes with the mask for the skill's secrets.
pub(crate) fn test(workspace: &Workspace, request: &Request<'_>) -> Result<(SkillTest, Mask)> {
    let (tree, threshold) = (workspace.working_tree()?, Percent::whole(request.threshold));
    let config = config::load(request.config, &tree)?;
    let dir = match skill_argument::resolve(workspace, &tree, &config, request.skill)? {
        SkillPath::Package(dir) => dir,
        SkillPath::Hollow { dir, cause } => {
            let reason = format!("{cause} Repair that, or give the directory of one skill.");
            let result = SkillTest::new(paths::name(&dir), &dir, threshold);
            return Ok((
                result.halted("halted-for-missing-skill", reason),
                Mask::default(),
            ));
        }
    };
    let unit = skill_argument::load(&tree, &dir)?;
    let (skill, mask) = (
        skill_argument::skill(&unit, &dir)?,
        Mask::knowing(&unit.sources),
    );
    let mut result = SkillTest::new(unit.name.as_deref().unwrap_or_default(), &dir, threshold)
        .with_frontmatter(skill);
    let signals = config.brain_first.signals();
    result.brain_first =
        Some(Analysis::of(&result.skill, &skill.entry, &skill.frontmatter, signals).to_json());
    if result.halt.is_some() {
        return Ok((result, mask));
    }

    // A test is of the version that was asked for, even if another is the active one.
    let pinning = Pinning {
        is_superseded: false,
        ..Pinning::read(&tree, skill)
    };
    let lookup = Lookup::new(&request.lookups, &config, &tree, None);
    let examined = lookup.examine(&unit, pinning, &tree);
    lookup.warn_of_unused_sources();
    let machine = Snapshot::unfiltered(workspace.root.clone());
    result.sources.extend(examined.provenance());
    result.sources.dedup();
    result.gaps = examined.gaps;
    let result = result.with_source(&tree, &machine, skill, &examined.drift);
    tree.intact()?;
    if !request.report || result.halt.is_some() {
        return Ok((result, mask));
    }
    let folder = folder(&machine, &examined.drift.pinning, &result.skill)?;
    let result = write_report(&workspace.root, &folder, result, &mask).map_err(|error| {
        Error::Analysis(format!(
            "cannot write the report in {}: {error}. Make it writable, or leave out --report.",
            code(&folder)
        ))
    })?;
    Ok((result, mask))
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

fn write_report(
    root: &Path,
    folder: &str,
    mut result: SkillTest,
    mask: &Mask,
) -> io::Result<SkillTest> {
    fs::create_dir_all(root.join(folder))?;
    let lock_path = root.join(folder).join(LOCK);
    let lock = File::options().create(true).append(true).open(&lock_path)?;
    match lock.try_lock() {
        Ok(()) => {}
        Err(TryLockError::Error(error)) => return Err(error),
        Err(TryLockError::WouldBlock) => {
            let reason = format!(
                "Another run of `skillwire test` holds the lock {}. Wait for it to end.",
                code(&paths::join(folder, LOCK))
            );
            return Ok(result.halted("halted-for-lock", reason));
        }
    }
    let now = Timestamp::now();
    let run_id = format!(
        "{}-{}-{:04x}",
        now.strftime("%Y%m%dT%H%M%SZ"),
        std::process::id(),
        fastrand::u16(..)
    );
    let path = paths::join(folder, &format!("test-report-{}-{run_id}.md", result.skill));
    let mut text = drift::test_report_file(
        &result,
        &run_id,
        &now.strftime("%Y-%m-%dT%H:%M:%SZ").to_string(),
    );
    mask.apply(&mut text);
    let written = atomic::create(&root.join(&path), text.as_bytes());
    let _ = fs::remove_file(lock_path);
    result.report = Some(path);
    written.map(|()| result)
}
