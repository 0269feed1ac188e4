//! The records that installers keep of skills from elsewhere: where each came from, and which version it is.

mod apm;
pub(crate) mod gh_skill;
pub(crate) mod marketplace;
pub(crate) mod skills_lock;

use std::sync::Arc;

pub(crate) use self::apm::file_matches;
use super::pin::Repository;
use crate::model::unit::{Location, Unit};
use crate::syntax::{Node, Source, SyntaxError};
use crate::text::digest::is_hex_of;

/// What keeps the record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Installer {
    SkillsLock,
    Apm,
    Marketplace,
    GhSkill,
    Submodule,
}

pub(crate) const LOCK_FILES: [(&str, Installer); 3] = [
    ("skills-lock.json", Installer::SkillsLock),
    ("apm.lock.yaml", Installer::Apm),
    ("apm.lock", Installer::Apm),
];

impl Installer {
    /// What the record calls its pin.
    pub(crate) fn key(self) -> &'static str {
        match self {
            Self::SkillsLock => "computedHash",
            Self::Apm => "resolved_commit",
            Self::Marketplace => "sha",
            Self::GhSkill => "github-tree-sha",
            Self::Submodule => "commit",
        }
    }

    /// The hexadecimal digits of a pin.
    pub(crate) fn digits(self) -> usize {
        if self == Self::SkillsLock { 64 } else { 40 }
    }
}

/// One thing that is installed from elsewhere.
#[derive(Debug, Clone)]
pub(crate) struct Install {
    pub(crate) installer: Installer,
    pub(crate) name: String,
    /// Where it is pinned, or else where it is named.
    pub(crate) location: Location,
    /// The repository, as [`origin`] spells it. `None` for the project's own files, which need no pin.
    pub(crate) origin: Option<String>,
    /// As it is written, in lower case.
    pub(crate) pin: Option<String>,
    /// Faults of form besides the pin's own, each with its place. A fault completes "`name` …".
    pub(crate) faults: Vec<(Location, String)>,
    /// The folder that a local install was copied from.
    pub(crate) local_source: Option<String>,
    /// The committed folders that it fills.
    pub(crate) copies: Vec<Folder>,
    /// The files that the record has a digest of, by path from the root.
    pub(crate) files: Vec<(String, String)>,
}

impl Unit {
    /// What a skill lock or a submodule pins.
    pub(crate) fn installs(&self) -> Option<&[Install]> {
        self.document::<Vec<Install>>().map(Vec::as_slice)
    }
}

/// Where a host finds an installed copy, and where that leads.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Folder {
    pub(crate) at: String,
    pub(crate) real: String,
}

impl Install {
    pub(crate) fn new(installer: Installer, name: &str, location: Location) -> Self {
        Self {
            installer,
            name: name.to_owned(),
            location,
            origin: None,
            pin: None,
            faults: Vec::new(),
            local_source: None,
            copies: Vec::new(),
            files: Vec::new(),
        }
    }

    /// Takes the pin from the keeper's key in `record`.
    fn pinned_by(mut self, source: &Arc<Source>, record: &Node) -> Self {
        if let Some(node) = record
            .get(self.installer.key())
            .filter(|node| !node.is_null())
        {
            let written = node.as_text().unwrap_or_else(|| source.slice(node.span));
            self.pin = (!written.is_empty()).then(|| written.to_ascii_lowercase());
            self.location = Location::Text(Arc::clone(source), node.span);
        }
        self
    }

    /// The pin, if it has the form of one.
    pub(crate) fn sound_pin(&self) -> Option<&str> {
        self.pin.as_deref().filter(|pin| {
            self.installer == Installer::Submodule || is_hex_of(pin, self.installer.digits())
        })
    }

    /// The paths whose content it accounts for.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        let folders = self
            .copies
            .iter()
            .flat_map(|copy| [copy.at.as_str(), copy.real.as_str()]);
        self.files
            .iter()
            .map(|(path, _)| path.as_str())
            .chain(folders)
    }
}

/// The entries of a lock file. Those of `skills-lock.json` do not say where their copies are.
pub(crate) fn parse_lock(
    source: &Arc<Source>,
    installer: Installer,
    root: &str,
) -> Result<Vec<Install>, SyntaxError> {
    if installer == Installer::Apm {
        apm::parse(source, root)
    } else {
        skills_lock::parse(source, root)
    }
}

/// One spelling for each way to write a repository, with no credentials.
pub(crate) fn origin(written: &str) -> String {
    Repository::parse(written).name().to_lowercase()
}

/// How git or an installer may have rewritten a text file's line ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineEnds {
    AsStored,
    Lf,
    Crlf,
}

impl LineEnds {
    pub(crate) const ALL: [Self; 3] = [Self::AsStored, Self::Lf, Self::Crlf];

    fn applied(self, bytes: &[u8]) -> std::borrow::Cow<'_, [u8]> {
        let text = || {
            str::from_utf8(bytes)
                .ok()
                .filter(|text| !text.contains('\0'))
                .map(|text| text.replace("\r\n", "\n"))
        };
        let rewritten = match self {
            Self::AsStored => None,
            Self::Lf => text(),
            Self::Crlf => text().map(|text| text.replace('\n', "\r\n")),
        };
        rewritten.map_or(bytes.into(), |text| text.into_bytes().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_repository_is_one_origin() {
        for written in [
            "Acme/Skills",
            "https://me:pw@github.com/acme/skills.git",
            "git@github.com:acme/skills",
            "github.com/acme/skills/",
        ] {
            assert_eq!(origin(written), "acme/skills", "{written}");
        }
        assert_eq!(origin("../skills.git"), "../skills");
    }
}
