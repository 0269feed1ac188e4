//! Where the configuration comes from.

use std::fs;
use std::path::Path;

use crate::checks;
use crate::checks::settings::{Config, FILE_NAME};
use crate::model::error::{Error, Result};
use crate::model::files::{Files, ReadError};
use crate::repo::Snapshot;
use crate::syntax::Source;

/// The file that `--config` names, or else the one at the root of `side`.
pub(crate) fn load(named: Option<&Path>, side: &Snapshot) -> Result<Config> {
    match named {
        Some(file) => on_disk(file),
        None => Ok(in_snapshot(side, FILE_NAME)?.unwrap_or_default()),
    }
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
