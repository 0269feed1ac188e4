//! `plugin/`: manifests, hooks, servers and settings that a host refuses or misreads.

mod rules;

pub(crate) use self::rules::RULES;
