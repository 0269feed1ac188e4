//! skillwire reviews pull requests that touch agent skills.

mod atomic;
mod digest;
mod error;
mod files;
mod finding;
mod formats;
mod github;
mod inert;
mod limits;
mod log;
mod lookup;
mod net;
mod paths;
mod phrase;
mod report;
mod requirements;
mod score;
