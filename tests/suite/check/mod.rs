//! `skillwire check`: its modes, its scope, and the `skill/` family.
