//! `content/`: hidden text, secrets and unattended downloads.

mod formats;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod report;
mod rules;

pub(crate) use self::formats::Mask;
pub(crate) use self::report::masked_diff;
pub(crate) use self::rules::RULES;
