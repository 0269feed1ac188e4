//! Each output format.
