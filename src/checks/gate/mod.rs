//! `gate/`: changes to the check itself.

mod configuration;
#[cfg(any(fuzzing, test))]
pub(crate) mod fuzz;
mod lookup;
mod rules;
mod weakening;
mod workflow;

pub(crate) use self::lookup::gather;
pub(crate) use self::rules::RULES;
pub(crate) use self::workflow::reviews;
