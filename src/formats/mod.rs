//! Text to typed documents with spans. Nothing here does I/O.

pub(crate) mod deps;
pub(crate) mod frontmatter;
pub(crate) mod json;
pub(crate) mod mentions;
pub(crate) mod script;
pub(crate) mod skill;
mod source;
pub(crate) mod suppression;
pub(crate) mod toml;
mod tree;
pub(crate) mod unit;
pub(crate) mod yaml;

pub(crate) use self::source::{BOM, Encoding, Source, Span};
pub(crate) use self::tree::{Field, Node, SyntaxError, Value};
