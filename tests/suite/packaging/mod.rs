//! The Action, its release, the image and the hooks. These tests need outside tools, but no corpus.

mod act;
mod image;
mod install;

use std::path::{Path, PathBuf};

/// A file of this project.
fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
