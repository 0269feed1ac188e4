//! Finding what the user asked to have scored.

use std::env;
use std::path::{Path, PathBuf};

use crate::model::error::{Error, Result};
use crate::text::phrase::code;

/// A program, as the user names it.
#[derive(Debug, Clone)]
pub(crate) enum Executable {
    Binary(PathBuf),
    /// To be looked up on `PATH`.
    Command(String),
}

impl Executable {
    /// Its absolute path. Links are kept, since some programs act on the name that they are called by.
    pub(super) fn locate(&self, from: &Path) -> Result<PathBuf> {
        let path = match self {
            Self::Binary(path) => runnable(from, path)?,
            Self::Command(name) => on_path(name)?,
        };
        std::path::absolute(path)
            .map_err(|error| Error::Analysis(format!("cannot find the program: {error}")))
    }
}

fn runnable(from: &Path, given: &Path) -> Result<PathBuf> {
    let (path, shown) = (from.join(given), code(&given.to_string_lossy()));
    Err(Error::Usage(if is_executable(&path) {
        return Ok(path);
    } else if path.is_dir() {
        format!("{shown} is a directory. To score a project, give it without `--binary`")
    } else if path.exists() {
        format!("{shown} is not executable. Make it so with `chmod +x`")
    } else {
        format!("{shown} does not exist. Build it, or use `--command` for a program on PATH")
    }))
}

fn on_path(name: &str) -> Result<PathBuf> {
    if name.contains(std::path::is_separator) {
        return Err(Error::Usage(format!(
            "`--command` takes a name, and {} is a path. Use `--binary`",
            code(name)
        )));
    }
    let dirs = env::var_os("PATH").unwrap_or_default();
    let mut places =
        env::split_paths(&dirs).map(|dir| dir.join(format!("{name}{}", env::consts::EXE_SUFFIX)));
    places.find(|path| is_executable(path)).ok_or_else(|| {
        Error::Usage(format!(
            "no program {} is on PATH. Install it, or give its path with `--binary`",
            code(name)
        ))
    })
}

fn is_executable(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else {
        return false;
    };
    #[cfg(unix)]
    if std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}
