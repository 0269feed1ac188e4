//! What the fuzz targets reach of this family.

pub(crate) use super::formats::{Mask, base64, invisible, markup, runner, shell};
