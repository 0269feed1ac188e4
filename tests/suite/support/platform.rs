//! What the tests do differently on Windows.

use std::path::Path;

/// The variables that a program needs from the developer's environment.
pub(super) const INHERITED: &[&str] = if cfg!(windows) {
    &["PATH", "SYSTEMROOT", "TEMP"]
} else {
    &["PATH"]
};

/// The variables that name the home directory, or one in it.
pub(super) const HOMES: &[&str] = if cfg!(windows) {
    &["HOME", "USERPROFILE", "LOCALAPPDATA"]
} else {
    &["HOME"]
};

#[cfg(unix)]
pub(crate) fn set_mode(path: impl AsRef<Path>, mode: u32) {
    use std::os::unix::fs::PermissionsExt;
    std::fs::set_permissions(path, PermissionsExt::from_mode(mode)).unwrap();
}

/// A file has no mode there.
#[cfg(windows)]
pub(crate) fn set_mode(_: impl AsRef<Path>, _: u32) {}

#[cfg(unix)]
pub(crate) fn symlink(target: &str, link: impl AsRef<Path>) {
    std::os::unix::fs::symlink(target, link).unwrap();
}

#[cfg(windows)]
pub(crate) fn symlink(target: &str, link: impl AsRef<Path>) {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    let target = target.replace('/', "\\");
    if link.as_ref().with_file_name(&target).is_dir() {
        symlink_dir(target, link).unwrap();
    } else {
        symlink_file(target, link).unwrap();
    }
}
