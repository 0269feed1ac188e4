//! Pure renderers of a result.
