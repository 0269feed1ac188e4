//! What the fuzz targets reach of this family.

use std::sync::Arc;

use super::configuration::{self, Side};
use super::workflow::{self, Steps};
use crate::model::unit::Location;
use crate::syntax::Source;

/// Where going from `old` to `new` weakens the check, with both read as a configuration and as a workflow.
pub(crate) fn weakenings(old: &Arc<Source>, new: &Arc<Source>) -> Vec<Location> {
    let sides = Side::parse(old).zip(Side::parse(new));
    let unmoved = |_: &str| None;
    let mut found = sides.map_or_else(Vec::new, |(old, new)| {
        configuration::weakenings(&old, &new, &[], &unmoved)
    });
    // Each local workflow or action that it names is the file itself.
    let steps = |source: &Arc<Source>| {
        let read = |_: &str| Ok(Arc::clone(source));
        Steps::read(std::slice::from_ref(&source.path), &read)
    };
    let gone = |_: &Location| Location::File(new.path.clone());
    found.extend(workflow::weakenings(
        &steps(old),
        &steps(new),
        &unmoved,
        &gone,
    ));
    found
        .into_iter()
        .map(|weakening| weakening.location)
        .collect()
}
