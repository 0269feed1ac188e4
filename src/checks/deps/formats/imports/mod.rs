//! The packages that JavaScript and Python sources import. Only what is written out literally is seen.

pub(crate) mod javascript;
pub(crate) mod python;

use crate::syntax::Span;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Import {
    /// An npm package, or a top-level Python module.
    pub(crate) name: String,
    /// Whether the code copes without it.
    pub(crate) optional: bool,
    pub(crate) span: Span,
}
