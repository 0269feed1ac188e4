//! The integration tests. They share one binary, which keeps linking quick.
#![allow(clippy::unwrap_used, reason = "a helper that fails is a test that fails")]

mod ci;
mod deps;
mod packaging;
mod readiness;
mod reports;
mod support;
