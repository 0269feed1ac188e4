//! Text to typed documents with spans. Nothing here does I/O.

pub(crate) mod deps;
pub(crate) mod json;
pub(crate) mod script;
mod source;
pub(crate) mod toml;
mod tree;
pub(crate) mod yaml;

pub(crate) use self::source::{BOM, Encoding, Source, Span};
pub(crate) use self::tree::{Field, Node, SyntaxError, Value};
