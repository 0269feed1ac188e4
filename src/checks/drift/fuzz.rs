//! What the fuzz targets reach of this family.

pub(crate) use super::formats::installed::{self, Installer, marketplace, skills_lock};
pub(crate) use super::formats::pin::provenance::Provenance;
pub(crate) use super::formats::pin::{
    BLOBS, COMMIT, Citation, Lines, Record, Repository, citation, edit, submodules,
};
