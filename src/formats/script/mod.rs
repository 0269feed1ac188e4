//! Source code, read by its syntax.
