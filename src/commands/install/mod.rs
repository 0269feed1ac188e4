//! `skillwire skill install`: skillwire's own skill, written where a host finds it.

mod editions;
mod target;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::Serialize;

use self::editions::{Edition, SKILL};
pub(crate) use self::target::Target;
use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::error::Error;
use crate::system::atomic;
use crate::text::phrase::shell_word;

const NAME: &str = "skillwire";
const HOME: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Found {
    Absent,
    EmptyDir,
    NonEmptyDir,
    File,
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Created,
    /// It takes the place of an earlier edition that nobody edited.
    Upgraded,
    Unchanged,
}

/// What was done, or would be.
#[derive(Debug, Serialize)]
pub(crate) struct Installation {
    action: &'static str,
    host: &'static str,
    mode: &'static str,
    /// The command that installs it.
    command: String,
    pub(crate) destination: Option<String>,
    /// What was there before.
    destination_status: Option<Found>,
    status: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) outcome: Option<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    would_succeed: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exit_code: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    #[serde(skip)]
    pub(crate) error: Option<Error>,
}

/// A `reason`, and the error that explains it.
type Refusal = (&'static str, Error);

/// Installs below `project`, a canonical path, or without one in the user's home.
pub(crate) fn install(host: Target, project: Option<&Path>, dry_run: bool) -> Installation {
    let directories = host.directories();
    let skills = match project {
        Some(root) => Some(root.join(directories.project)),
        None => (env::var_os(HOME).filter(|home| !home.is_empty()))
            .map(|home| PathBuf::from(home).join(directories.home)),
    };
    let destination = skills.map(|skills| skills.join(NAME));
    let found = destination.as_deref().map(inspect);
    let result = match destination.as_deref().zip(found.as_ref()) {
        None => Err((
            "home-not-set",
            Error::Usage(format!("{HOME} is not set. Set it to your home directory.")),
        )),
        Some((destination, Err(error))) => Err(unwritable(destination, error)),
        Some((destination, Ok(found))) => project
            .map_or(Ok(()), |root| stay_inside(root, destination))
            .and_then(|()| place(destination, *found, dry_run)),
    };
    let outcome = result.as_ref().ok().copied();
    let (reason, error) = result.err().unzip();
    let flag = if project.is_some() { " --project" } else { "" };
    Installation {
        action: "skill-install",
        host: host.name(),
        mode: if dry_run { "dry-run" } else { "install" },
        command: format!("{NAME} skill install {}{flag}", host.name()),
        destination: destination.map(|path| path.to_string_lossy().into_owned()),
        destination_status: found.and_then(Result::ok),
        status: if error.is_some() { "error" } else { "success" },
        outcome,
        would_succeed: dry_run.then_some(error.is_none()),
        exit_code: (!dry_run).then(|| error.as_ref().map_or(0, Error::exit_code)),
        reason,
        error,
    }
}

fn inspect(destination: &Path) -> io::Result<Found> {
    match fs::read_dir(destination) {
        Ok(mut entries) => Ok(if entries.next().is_none() {
            Found::EmptyDir
        } else {
            Found::NonEmptyDir
        }),
        // A link that leads nowhere is in the way just as a file is.
        Err(_) if destination.symlink_metadata().is_ok() && !destination.is_dir() => {
            Ok(Found::File)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Found::Absent),
        Err(error) => Err(error),
    }
}

/// A cloned repository chooses where its links lead.
fn stay_inside(root: &Path, destination: &Path) -> Result<(), Refusal> {
    let nearest = destination
        .ancestors()
        .find_map(|path| path.canonicalize().ok());
    if nearest.is_some_and(|real| real.starts_with(root)) {
        return Ok(());
    }
    let message = format!(
        "{} leads out of the project through a link, so nothing was written. Remove the link, or leave out --project.",
        shown(destination)
    );
    Err(("outside-project", Error::Usage(message)))
}

fn place(destination: &Path, found: Found, dry_run: bool) -> Result<Outcome, Refusal> {
    let file = destination.join(ENTRY_FILE);
    let occupied = |what| {
        Error::Usage(format!(
            "{} {what}, so nothing was written. Move or remove it, and run this again.",
            shown(destination)
        ))
    };
    let outcome = match found {
        Found::Absent | Found::EmptyDir => Outcome::Created,
        Found::File => return Err(("destination-is-file", occupied("is not a directory"))),
        Found::NonEmptyDir => match own_copy(&file) {
            Some(Edition::Current) => Outcome::Unchanged,
            Some(Edition::Earlier) => Outcome::Upgraded,
            None => {
                let what = match file.exists() {
                    true => "has a `SKILL.md` that was edited, or that skillwire did not write",
                    false => "has files in it, and no `SKILL.md`",
                };
                return Err(("destination-not-empty", occupied(what)));
            }
        },
    };
    let written = match outcome {
        Outcome::Created if !dry_run => atomic::create(&file, SKILL.as_bytes()),
        Outcome::Upgraded if !dry_run => atomic::replace(&file, SKILL.as_bytes()),
        _ => Ok(()),
    };
    written.map_err(|error| unwritable(destination, &error))?;
    Ok(outcome)
}

/// skillwire writes a plain file, so a link is the user's work.
fn own_copy(file: &Path) -> Option<Edition> {
    if !file.symlink_metadata().ok()?.is_file() {
        return None;
    }
    editions::of(&fs::read(file).ok()?)
}

fn unwritable(destination: &Path, error: &io::Error) -> Refusal {
    (
        "write-failed",
        Error::Analysis(format!(
            "cannot write to {}: {error}. Check the directories above it.",
            shown(destination)
        )),
    )
}

fn shown(path: &Path) -> String {
    shell_word(&path.to_string_lossy())
}
