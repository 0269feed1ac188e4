//! Pins and citations.
