//! What a command line, or a permission rule's pattern for one, amounts to.

mod essence;
mod grave;
mod hazard;
mod read_only;
mod remote;

pub(super) use self::essence::{InlineCode, essence};
pub(super) use self::hazard::{Hazard, hazard, is_any_command, is_exact};
pub(super) use self::read_only::{is_read_only, only_looks};
