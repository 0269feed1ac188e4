//! `skillwire skill install`: skillwire's own skill, written where a host finds it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use serde::Serialize;

use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::error::Error;
use crate::system::atomic;
use crate::text::phrase::shell_word;

const NAME: &str = "skillwire";
const SKILL: &str = include_str!("../../skills/skillwire/SKILL.md");
const HOME: &str = if cfg!(windows) { "USERPROFILE" } else { "HOME" };

/// A host that reads skills from the user's home directory.
#[derive(Debug, Clone, Copy, clap::ValueEnum)]
pub(crate) enum InstallTarget {
    #[value(alias = "claude_code")]
    ClaudeCode,
    Codex,
    Cursor,
    Factory,
    Kiro,
    Opencode,
}

impl InstallTarget {
    fn name_and_directory(self) -> (&'static str, &'static str) {
        match self {
            Self::ClaudeCode => ("claude-code", ".claude/skills"),
            Self::Codex => ("codex", ".codex/skills"),
            Self::Cursor => ("cursor", ".cursor/skills"),
            Self::Factory => ("factory", ".factory/skills"),
            Self::Kiro => ("kiro", ".kiro/skills"),
            Self::Opencode => ("opencode", ".config/opencode/skills"),
        }
    }
}

#[derive(Debug, Clone, Copy, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Found {
    Absent,
    EmptyDir,
    NonEmptyDir,
    File,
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

pub(crate) fn install(host: InstallTarget, dry_run: bool) -> Installation {
    let (host, directory) = host.name_and_directory();
    let home = env::var_os(HOME).filter(|home| !home.is_empty());
    let destination = home.map(|home| PathBuf::from(home).join(directory).join(NAME));
    let found = destination.as_deref().map(inspect);
    let outcome = match destination.as_deref().zip(found.as_ref()) {
        None => Err((
            "home-not-set",
            Error::Usage(format!("{HOME} is not set. Set it to your home directory.")),
        )),
        Some((destination, Err(error))) => Err(unwritable(destination, error)),
        Some((destination, Ok(found))) => place(destination, *found, dry_run),
    };
    let (reason, error) = outcome.err().unzip();
    Installation {
        action: "skill-install",
        host,
        mode: if dry_run { "dry-run" } else { "install" },
        command: format!("{NAME} skill install {host}"),
        destination: destination.map(|path| path.to_string_lossy().into_owned()),
        destination_status: found.and_then(Result::ok),
        status: if error.is_some() { "error" } else { "success" },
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

fn place(destination: &Path, found: Found, dry_run: bool) -> Result<(), Refusal> {
    let occupied = |what| {
        let shown = shell_word(&destination.to_string_lossy());
        Error::Usage(format!(
            "{shown} {what}, so nothing was written. Move or remove it, and run this again."
        ))
    };
    match found {
        Found::NonEmptyDir => Err(("destination-not-empty", occupied("is not empty"))),
        Found::File => Err(("destination-is-file", occupied("is not a directory"))),
        Found::Absent | Found::EmptyDir if dry_run => Ok(()),
        Found::Absent | Found::EmptyDir => {
            atomic::create(&destination.join(ENTRY_FILE), SKILL.as_bytes())
                .map_err(|error| unwritable(destination, &error))
        }
    }
}

fn unwritable(destination: &Path, error: &io::Error) -> Refusal {
    let shown = shell_word(&destination.to_string_lossy());
    (
        "write-failed",
        Error::Analysis(format!(
            "cannot write to {shown}: {error}. Check the directories above it."
        )),
    )
}
