//! `tripwire/`: governed paths.

mod formats;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod lookup;
mod report;
mod rules;
mod settings;

pub(crate) use self::formats::{Tripwires, spanning};
pub(crate) use self::lookup::{Gate, defect_gaps, gather, of_snapshot as wires_of_snapshot};
pub(crate) use self::report::Listing;
pub(crate) use self::rules::RULES;
pub(crate) use self::settings::{Governance, Policies, Tripwire};
