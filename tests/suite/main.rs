//! The integration tests. They share one binary, which keeps linking quick.
#![allow(
    clippy::unwrap_used,
    reason = "a helper that fails is a test that fails"
)]

mod architecture;
mod check;
mod ci;
mod conformance;
mod content;
mod deps;
mod drift;
mod gate;
mod governance;
mod hosts;
mod inventory;
mod loadout;
mod manual;
mod packaging;
mod powers;
mod publishing;
mod reach;
mod readiness;
mod readme;
mod released;
mod reports;
mod rule_pages;
mod skill_locks;
mod stale;
mod support;
mod walkthroughs;
