//! The process and its machine: logging, progress, signals, writes, the cache and the network.

pub(crate) mod atomic;
pub(crate) mod cache;
pub(crate) mod interrupts;
pub(crate) mod log;
pub(crate) mod net;
pub(crate) mod progress;
