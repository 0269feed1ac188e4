//! The versions that manifests hold. Hosts take any text, so this is more lenient than SemVer.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::hosts::common::published::Manifest;
use crate::syntax::{Node, Span};

/// A `version` as one file has it.
#[derive(Debug, Clone)]
pub(super) struct Version {
    pub(super) file: Arc<Manifest>,
    /// With its quotes.
    pub(super) span: Span,
    pub(super) text: String,
    /// Whether it stands in the entry of a marketplace.
    pub(super) is_listed: bool,
}

impl Version {
    pub(super) fn of(file: &Arc<Manifest>, holder: &Node) -> Option<Self> {
        let node = holder.get("version")?;
        Some(Self {
            file: Arc::clone(file),
            span: node.span,
            text: node.as_str().filter(|text| !text.is_empty())?.to_owned(),
            is_listed: !std::ptr::eq(holder, &raw const *file.tree),
        })
    }
}

/// The numbers without trailing zeros, and the pre-release.
fn parse(text: &str) -> Option<(Vec<u64>, &str)> {
    let text = text.trim_start_matches('v').split('+').next()?;
    let (numbers, prerelease) = text.split_once('-').unwrap_or((text, ""));
    // A lone number may be a commit's id.
    let (first, rest) = numbers.split_once('.')?;
    let parts = std::iter::once(first).chain(rest.split('.'));
    let mut numbers: Vec<u64> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    while numbers.pop_if(|last| *last == 0).is_some() {}
    Some((numbers, prerelease))
}

/// `None` if either is no version with dots, or if they differ in pre-releases that are not one count.
pub(super) fn compare(a: &str, b: &str) -> Option<Ordering> {
    let ((a, a_pre), (b, b_pre)) = (parse(a)?, parse(b)?);
    if a != b || a_pre.is_empty() || b_pre.is_empty() {
        return Some((a, a_pre.is_empty()).cmp(&(b, b_pre.is_empty())));
    }
    let ((a_name, a_count), (b_name, b_count)) = (counted(a_pre)?, counted(b_pre)?);
    (a_name == b_name).then(|| a_count.cmp(&b_count))
}

/// What stands before the last number, and that number.
fn counted(text: &str) -> Option<(&str, u64)> {
    let start = text.trim_end_matches(|c: char| c.is_ascii_digit());
    Some((start, text[start.len()..].parse().ok()?))
}

/// `text` with its last number one higher.
pub(super) fn next(text: &str) -> Option<String> {
    parse(text)?;
    let (start, last) = counted(text)?;
    Some(format!(
        "{start}{:0width$}",
        last.checked_add(1)?,
        width = text.len() - start.len()
    ))
}
