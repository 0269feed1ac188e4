//! `power/`: what a change newly lets an agent do.

mod ability;
mod capability;
mod commands;
mod describe;
mod entries;
mod merge;
mod reach;
mod report;
mod risk;
mod rules;
mod sensitive;
mod server_tools;
mod servers;
mod settings;
mod tools;
mod wording;

pub(crate) use self::describe::describe;
pub(crate) use self::merge::merge;
pub(crate) use self::reach::{ChangedCode, Listing as ReachListing, imported_files};
pub(crate) use self::report::table as section;
pub(crate) use self::risk::Risk;
pub(crate) use self::rules::RULES;
pub(crate) use self::settings::Settings;
