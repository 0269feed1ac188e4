//! Text to typed documents with spans. Nothing here does I/O.

pub(crate) mod agent;
pub(crate) mod brain_first;
pub(crate) mod content;
pub(crate) mod deps;
pub(crate) mod expansion;
pub(crate) mod frontmatter;
pub(crate) mod hooks;
pub(crate) mod installed;
pub(crate) mod json;
pub(crate) mod manifest;
mod markdown;
pub(crate) mod mentions;
mod nesting;
pub(crate) mod openai;
pub(crate) mod permission;
pub(crate) mod pin;
mod prompt;
mod read_error;
pub(crate) mod script;
pub(crate) mod sections;
pub(crate) mod skill;
mod source;
pub(crate) mod suppression;
pub(crate) mod toml;
mod tree;
pub(crate) mod tripwire;
pub(crate) mod unattended;
pub(crate) mod unit;
pub(crate) mod yaml;

pub(crate) use self::read_error::ReadError;
pub(crate) use self::source::{BOM, Encoding, Source, Span};
pub(crate) use self::tree::{Field, Node, SyntaxError, Value};
