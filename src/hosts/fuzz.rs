//! The hosts' permission rules, for the fuzz targets.

use super::{claude_code, copilot};
use crate::model::grant::Permission;

/// A few of the permissions that each host reads in `entry`.
pub(crate) fn permissions_of(entry: &str) -> impl Iterator<Item = Permission> + use<> {
    let of_claude_code = claude_code::permission::parse(entry).into_iter().take(2);
    of_claude_code.chain(copilot::permission::parse(entry))
}

/// The commands that a regular expression approves.
pub(crate) fn commands_of(expression: &str) -> Vec<Permission> {
    super::common::expressions::commands(expression, expression)
}
