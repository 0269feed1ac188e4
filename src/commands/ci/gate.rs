//! Which configuration judges a change. A pull request must not be able to loosen it.

use std::path::Path;

use super::commits::Commits;
use super::place::JobDirectory;
use crate::checks::settings::{Config, FILE_NAME};
use crate::checks::tripwire::Gate;
use crate::config;
pub(crate) use crate::config::ConfigFrom;
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::model::gap::Gap;
use crate::repo::Snapshot;
use crate::text::phrase::code;

/// Where the configuration is kept.
pub(super) enum ConfigFile<'a> {
    /// A path in the commits. `named` is whether `--config` gave it.
    Committed {
        path: String,
        named: bool,
    },
    OnDisk(&'a Path),
}

impl<'a> ConfigFile<'a> {
    pub(super) fn locate(
        named: Option<&'a Path>,
        place: &JobDirectory,
        commits: &Commits,
    ) -> Result<Self> {
        let Some(file) = named else {
            return Ok(Self::Committed {
                path: FILE_NAME.into(),
                named: false,
            });
        };
        let Some(path) = place.inside(file) else {
            return Ok(Self::OnDisk(file));
        };
        let holds = |side: &Snapshot| side.kind(&path).is_some() || side.exists(&path);
        if holds(&commits.policy) || holds(&commits.head) {
            Ok(Self::Committed { path, named: true })
        } else if place.is_clone {
            Ok(Self::OnDisk(file))
        } else {
            // Without a clone the root is a guess, and the file on disk may be the pull request's.
            Err(Error::Config(format!(
                "no commit holds {}. With no `.git`, run at the repository's root, or keep the file outside it.",
                code(&path)
            )))
        }
    }

    /// The configuration that judges `commits`, and the gap if the defaults have to stand in.
    pub(super) fn for_change(
        &self,
        commits: &Commits,
        from: ConfigFrom,
    ) -> Result<(Config, Option<Gap>)> {
        let (Self::Committed { path, named }, Some(base), ConfigFrom::Base) =
            (self, &commits.base, from)
        else {
            return Ok((self.of(&commits.head)?, None));
        };
        config::validate_edit(base, &commits.head, path)?;
        config::of_policy(&commits.policy, path, *named)
    }

    /// The path in the commits, if `--config` gave one.
    pub(super) fn named(&self) -> Option<&str> {
        if let Self::Committed { path, named: true } = self {
            Some(path)
        } else {
            None
        }
    }

    /// Where the tripwires of `commits` are read.
    pub(super) fn gate(&self, commits: &Commits, from: ConfigFrom) -> Gate {
        let config = if let Self::Committed { path, .. } = self {
            Some(path.clone())
        } else {
            None
        };
        Gate {
            config,
            policy: (from == ConfigFrom::Base).then(|| commits.policy.clone()),
            target: Some(commits.policy.clone()),
        }
    }

    pub(super) fn of(&self, side: &Snapshot) -> Result<Config> {
        match self {
            Self::OnDisk(file) => config::on_disk(file),
            Self::Committed { path, named } => match config::in_snapshot(side, path)? {
                None if *named => Err(Error::Config(format!(
                    "{path} is not in the head. Give --config a file that is."
                ))),
                config => Ok(config.unwrap_or_default()),
            },
        }
    }
}
