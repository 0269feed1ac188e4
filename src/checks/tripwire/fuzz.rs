//! What the fuzz targets reach of this family.

pub(crate) use super::formats::{
    Glob, Origin, Statements, Wire, address, spanning, sparql, turtle,
};
pub(crate) use super::settings::Governance;
