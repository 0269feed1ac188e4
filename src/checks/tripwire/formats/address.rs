//! An endpoint's address, as it is compared and as it is shown.

use crate::text::mask;

pub(crate) fn normal(written: &str) -> &str {
    written.trim().trim_end_matches('/')
}

/// Without the parts that can hold credentials.
pub(crate) fn shown(written: &str) -> String {
    mask::origin_and_path(normal(written)).unwrap_or_else(|| "an invalid address".to_owned())
}
