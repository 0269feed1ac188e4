//! `brain-first/`: the team's own knowledge before an outside look-up.

mod formats;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod lookup;
mod rules;
mod settings;

pub(crate) use self::formats::Analysis;
pub(crate) use self::lookup::{CONVENTION_FILE, State, gather};
pub(crate) use self::rules::{RULES, describe};
pub(crate) use self::settings::BrainFirst as Settings;
