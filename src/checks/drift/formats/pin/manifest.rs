//! `.export-manifest.json`: which version of each skill is in use.

use rustc_hash::FxHashMap;

use crate::syntax::Node;

/// The entry of each skill, in either version of the format.
pub(crate) fn entries(manifest: &Node) -> FxHashMap<String, Node> {
    let exports = manifest
        .get("exports")
        .map(Node::fields)
        .unwrap_or_default();
    exports
        .iter()
        .map(|field| (field.key.to_string(), field.value.clone()))
        .collect()
}

/// The oldest entries name no version.
pub(crate) fn active_version(entry: &Node) -> Option<&Node> {
    entry
        .get("active_version")
        .filter(|version| version.as_text().is_some_and(|text| !text.is_empty()))
}

/// The directory of a version, which drops any build suffix.
pub(crate) fn directory_of(version: &str) -> &str {
    version
        .split_once('+')
        .map_or(version, |(release, _)| release)
}
