//! `plugin/`: plugin, marketplace, hook, MCP and settings files that a host cannot load.

use super::Rule;

pub(super) const RULES: &[&Rule] = &[];
