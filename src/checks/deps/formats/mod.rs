//! Dependency manifests and lock files: one file a format, all read into one model.

pub(crate) mod advisory;
pub(crate) mod cargo_lock;
pub(crate) mod cargo_toml;
pub(crate) mod commands;
pub(crate) mod facts;
mod format;
pub(crate) mod gemfile;
pub(crate) mod gemfile_lock;
pub(crate) mod go_mod;
pub(crate) mod go_sum;
pub(crate) mod imports;
mod inventory;
pub(crate) mod licence;
mod lock;
mod model;
pub(crate) mod npm;
mod overrides;
pub(crate) mod pom;
mod project;
pub(crate) mod python;
mod range;
mod registries;
mod shape;
mod url;
pub(crate) mod version;

pub(crate) use self::format::Format;
pub(crate) use self::lock::{Keys, Lock, Package, Root};
pub(crate) use self::model::{Ecosystem, Manifest, Origin, Requirement, Role, Scope, Unread};
pub(crate) use self::overrides::Override;
pub(crate) use self::project::{Declaration, Dependency, Disagreement, Mismatch, Project};
pub(crate) use self::range::{Dialect, Pin, Width};
pub(crate) use self::registries::{Index, Registries, Serves};
pub(crate) use self::shape::check_size;
pub(crate) use self::url::{names_a_commit, without_revision};
