//! The files of npm, Yarn, pnpm and Bun.

pub(crate) mod bun_lock;
pub(crate) mod npmrc;
pub(crate) mod package_json;
pub(crate) mod package_lock;
pub(crate) mod pnpm_lock;
mod specifier;
mod yarn_berry;
pub(crate) mod yarn_lock;

use super::{Role, Scope};

/// Each edge of an entry is sought along its install path. One of more bytes than this counts as the root,
/// which keeps that linear.
const LONGEST_PATH: usize = 1024;

/// The maps in which a project, or a lock's record of one, lists its dependencies.
const SECTIONS: [(&str, Scope, Role); 4] = [
    ("dependencies", Scope::Production, Role::Needed),
    ("optionalDependencies", Scope::Production, Role::Conditional),
    ("devDependencies", Scope::Development, Role::Needed),
    ("peerDependencies", Scope::Production, Role::Peer),
];
