//! What the fuzz targets reach of this family.

pub(crate) use super::formats::{Analysis, Signals, callout};
