//! What the fuzz targets reach of this family.

pub(crate) use super::formats::advisory::{self, Record, Release};
pub(crate) use super::formats::imports::{javascript, python};
pub(crate) use super::formats::licence::{self, Class};
pub(crate) use super::formats::npm::{
    bun_lock, npmrc, package_json, package_lock, pnpm_lock, yarn_lock,
};
pub(crate) use super::formats::pom::{self, Pom};
pub(crate) use super::formats::python::{
    pep723, pipfile, poetry_lock, pyproject, requirements, uv_lock,
};
pub(crate) use super::formats::{
    Dialect, Ecosystem, Format, Lock, Manifest, Origin, Pin, Project, Registries, Width,
    cargo_lock, cargo_toml, gemfile, gemfile_lock, go_mod, go_sum, version, without_revision,
};
pub(crate) use super::lookup::database::fuzz::index as advisory_index;
