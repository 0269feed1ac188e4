//! Where the configuration comes from.

use std::fs;
use std::path::Path;

use crate::checks;
use crate::checks::settings::{Config, FILE_NAME};
use crate::model::error::{Error, Result};
use crate::model::files::{Files, ReadError};
use crate::model::gap::Gap;
use crate::repo::Snapshot;
use crate::syntax::Source;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum ConfigFrom {
    /// The branch that the change goes into
    #[default]
    Base,
    /// The change itself, which can then switch off its own checks
    Head,
}

/// The file that `--config` names, or else the one at the root of `side`.
pub(crate) fn load(named: Option<&Path>, side: &Snapshot) -> Result<Config> {
    match named {
        Some(file) => on_disk(file),
        None => Ok(in_snapshot(side, FILE_NAME)?.unwrap_or_default()),
    }
}

/// The configuration of the commit that a change goes into, and the gap if the defaults have to stand in.
/// `is_named` is whether `--config` gave the path.
pub(crate) fn of_policy(
    policy: &Snapshot,
    path: &str,
    is_named: bool,
) -> Result<(Config, Option<Gap>)> {
    let reason = match in_snapshot(policy, path) {
        Ok(None) if is_named => {
            "the base does not have this configuration, so the defaults were used".to_owned()
        }
        Ok(config) => return Ok((config.unwrap_or_default(), None)),
        Err(Error::Config(fault)) => {
            format!("the base's configuration is invalid, so the defaults were used: {fault}")
        }
        Err(error) => return Err(error),
    };
    Ok((
        Config::default(),
        Some(Gap::lasting("base-configuration", reason).at(path)),
    ))
}

/// Refuses a change that leaves an invalid configuration, although that does not judge it.
pub(crate) fn validate_edit(base: &Snapshot, head: &Snapshot, path: &str) -> Result<()> {
    if differs(base, head, path) {
        in_snapshot(head, path)?;
    }
    Ok(())
}

pub(crate) fn differs(one: &Snapshot, other: &Snapshot, path: &str) -> bool {
    let text = |side: &Snapshot| side.text(path).map(|source| source.text.clone());
    text(one) != text(other)
}

/// `None` if the snapshot has nothing at `path`.
pub(crate) fn in_snapshot(side: &Snapshot, path: &str) -> Result<Option<Config>> {
    let read = side.text(path);
    side.intact()?;
    match read {
        Ok(source) => Config::parse(&source, &checks::ids()).map(Some),
        Err(ReadError::Missing) if side.kind(path).is_none() => Ok(None),
        Err(error) => Err(Error::Config(format!(
            "{path} cannot be read: {error}. Repair or remove it."
        ))),
    }
}

pub(crate) fn on_disk(file: &Path) -> Result<Config> {
    let shown = file.display().to_string();
    match fs::read(file) {
        Ok(bytes) => Config::parse(&Source::decode(shown, bytes), &checks::ids()),
        Err(error) => Err(Error::Config(format!(
            "{shown} cannot be read: {error}. Give --config a file that exists."
        ))),
    }
}
