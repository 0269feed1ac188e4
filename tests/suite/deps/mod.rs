//! The dependency audit.
