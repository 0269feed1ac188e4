//! The one HTTP client: time limits, retries, proxy and CA roots.
//!
//! Calls block, and any number of threads may make them at once. Nothing starts before the first one.

mod client;
mod error;
mod request;
mod retry;
mod time;

pub(crate) use self::client::{block_on, extra_roots_file};
pub(crate) use self::error::{Error, ErrorKind};
pub(crate) use self::request::{Reply, Request};
pub(crate) use self::retry::{Retry, retrying};
pub(crate) use self::time::{cap_time, capped, scaled, stop_after};
