//! Which format a file has, told from its path.

use super::Ecosystem;
use crate::text::paths;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    PackageJson,
    PackageLock,
    YarnLock,
    PnpmLock,
    BunLock,
    BunBinaryLock,
    Requirements,
    Pyproject,
    Pipfile,
    PipfileLock,
    PoetryLock,
    UvLock,
    /// A Python script, which is a manifest only if it has a PEP 723 block.
    Script,
    ScriptLock,
    GoMod,
    GoSum,
    CargoToml,
    CargoLock,
    Pom,
    Gemfile,
    GemfileLock,
}

/// The formats whose files have a fixed name. Of two names for one format, the first wins.
const NAMED: &[(&str, Format)] = &[
    ("package.json", Format::PackageJson),
    ("npm-shrinkwrap.json", Format::PackageLock),
    ("package-lock.json", Format::PackageLock),
    ("yarn.lock", Format::YarnLock),
    ("pnpm-lock.yaml", Format::PnpmLock),
    ("bun.lock", Format::BunLock),
    ("bun.lockb", Format::BunBinaryLock),
    ("pyproject.toml", Format::Pyproject),
    ("Pipfile", Format::Pipfile),
    ("Pipfile.lock", Format::PipfileLock),
    ("poetry.lock", Format::PoetryLock),
    ("uv.lock", Format::UvLock),
    ("go.mod", Format::GoMod),
    ("go.sum", Format::GoSum),
    ("Cargo.toml", Format::CargoToml),
    ("Cargo.lock", Format::CargoLock),
    ("pom.xml", Format::Pom),
    ("Gemfile", Format::Gemfile),
    ("Gemfile.lock", Format::GemfileLock),
];

impl Format {
    pub(crate) fn of(path: &str) -> Option<Self> {
        let name = paths::name(path);
        match paths::stem_and_extension(name) {
            (_, Some("py")) => Some(Self::Script),
            (stem, Some("lock")) if stem.ends_with(".py") => Some(Self::ScriptLock),
            (stem, Some("txt")) => {
                is_requirements(stem, paths::parent(path)).then_some(Self::Requirements)
            }
            _ => NAMED
                .iter()
                .find(|(known, _)| *known == name)
                .map(|&(_, format)| format),
        }
    }

    /// The names that a file of this format has, if they are fixed.
    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        NAMED
            .iter()
            .filter(move |(_, format)| *format == self)
            .map(|&(name, _)| name)
    }

    /// The format of the manifest that this one locks; a manifest's own.
    pub(crate) fn manifest(self) -> Self {
        match self {
            Self::PackageLock
            | Self::YarnLock
            | Self::PnpmLock
            | Self::BunLock
            | Self::BunBinaryLock => Self::PackageJson,
            Self::PoetryLock | Self::UvLock => Self::Pyproject,
            Self::PipfileLock => Self::Pipfile,
            Self::ScriptLock => Self::Script,
            Self::GoSum => Self::GoMod,
            Self::CargoLock => Self::CargoToml,
            Self::GemfileLock => Self::Gemfile,
            manifest => manifest,
        }
    }

    /// The formats with fixed names that lock this manifest format.
    pub(crate) fn locks(self) -> &'static [Self] {
        match self {
            Self::PackageJson => &[
                Self::PackageLock,
                Self::YarnLock,
                Self::PnpmLock,
                Self::BunLock,
                Self::BunBinaryLock,
            ],
            Self::Pyproject => &[Self::UvLock, Self::PoetryLock],
            Self::Pipfile => &[Self::PipfileLock],
            Self::GoMod => &[Self::GoSum],
            Self::CargoToml => &[Self::CargoLock],
            Self::Gemfile => &[Self::GemfileLock],
            _ => &[],
        }
    }

    /// Whether it declares the Python packages of a directory, and not of one script.
    pub(crate) fn is_python_manifest(self) -> bool {
        matches!(self, Self::Requirements | Self::Pyproject | Self::Pipfile)
    }

    pub(crate) fn is_lock(self) -> bool {
        self.manifest() != self
    }

    pub(crate) fn ecosystem(self) -> Ecosystem {
        match self.manifest() {
            Self::PackageJson => Ecosystem::Npm,
            Self::GoMod => Ecosystem::Go,
            Self::CargoToml => Ecosystem::Cargo,
            Self::Pom => Ecosystem::Maven,
            Self::Gemfile => Ecosystem::RubyGems,
            _ => Ecosystem::PyPi,
        }
    }
}

/// `requirements.txt`, `dev-requirements.txt`, `requirements_test.txt` and `requirements/base.txt`.
fn is_requirements(stem: &str, dir: &str) -> bool {
    let mut words = stem.split(['-', '_', '.']);
    words.next() == Some("requirements")
        || words.next_back() == Some("requirements")
        || paths::name(dir) == "requirements"
}
