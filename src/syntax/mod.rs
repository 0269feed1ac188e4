//! Text to trees with spans. Nothing here does I/O.

pub(crate) mod dotenv;
pub(crate) mod effects;
pub(crate) mod frontmatter;
pub(crate) mod gitignore;
pub(crate) mod imports;
pub(crate) mod json;
pub(crate) mod limits;
pub(crate) mod markdown;
pub(crate) mod mentions;
pub(crate) mod nesting;
pub(crate) mod outline;
pub(crate) mod patterns;
mod read_error;
pub(crate) mod script;
pub(crate) mod shell;
pub(crate) mod source;
pub(crate) mod starlark;
pub(crate) mod suppression;
pub(crate) mod toml;
pub(crate) mod tree;
pub(crate) mod yaml;

pub(crate) use self::read_error::ReadError;
pub(crate) use self::source::{BOM, Encoding, Source, Span};
pub(crate) use self::tree::{Field, Node, SyntaxError, Value, one_or_many};
