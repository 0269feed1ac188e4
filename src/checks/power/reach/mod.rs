//! What a unit's code can reach: hosts, secrets, credentials, configuration, packages and programs.
//!
//! `code` lists the pieces of code that a unit runs, `imports` and `indirect` add the files that those load, and `reading`
//! turns each piece's effects into the kinds of [`Access`] that a reviewer cares about. `gains` compares two sides,
//! and reads no more of either than it has to.

mod access;
mod approval;
mod binaries;
mod code;
mod declared;
mod gains;
mod hosts;
mod imports;
mod indirect;
mod listing;
mod places;
mod reading;
mod words;

pub(super) use self::access::AccessKind;
pub(super) use self::code::{Code, Piece, Start};
pub(super) use self::gains::{Earlier, Gained, Gains};
pub(super) use self::hosts::KnownHost;
pub(crate) use self::imports::{ChangedCode, imported_files};
pub(crate) use self::listing::Listing;
pub(super) use self::words::sentence;
