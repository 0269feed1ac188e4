//! The Action, its release, the image and the hooks. These tests need outside tools, but no corpus.

mod act;
mod cache;
mod hook;
mod image;
mod init;
mod install;
mod project;
mod pull_request;
mod validator;

use std::path::{Path, PathBuf};

/// A file of this project.
fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A value for `PATH` on which `program` is found first.
fn path_with(program: &str) -> String {
    format!(
        "{}:{}",
        Path::new(program).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    )
}
