//! SemVer precedence, which also places a leading `v`, huge numbers and more or fewer than three parts.

use std::cmp::Ordering;

use super::{compare_numbers, compare_padded, is_number};

pub(crate) fn compare(a: &str, b: &str) -> Ordering {
    let ((a, a_pre), (b, b_pre)) = (split(a), split(b));
    let release = compare_padded(a.split('.'), b.split('.'), |a, b| {
        compare_numbers(a.unwrap_or_default(), b.unwrap_or_default())
    });
    release.then_with(|| match (a_pre, b_pre) {
        (Some(a), Some(b)) => compare_padded(a.split('.'), b.split('.'), compare_identifiers),
        (a, b) => b.is_some().cmp(&a.is_some()),
    })
}

/// The release numbers, and the pre-release. Build metadata does not order.
pub(super) fn split(version: &str) -> (&str, Option<&str>) {
    let version = version.strip_prefix('v').unwrap_or(version);
    let version = version.split('+').next().unwrap_or(version);
    match version
        .find(|c: char| c != '.' && !c.is_ascii_digit())
        .map(|end| version.split_at(end))
    {
        Some((release, rest)) => (release, Some(rest.strip_prefix('-').unwrap_or(rest))),
        None => (version, None),
    }
}

fn compare_identifiers(a: Option<&str>, b: Option<&str>) -> Ordering {
    match (a, b) {
        (Some(a), Some(b)) if is_number(a) && is_number(b) => compare_numbers(a, b),
        (Some(a), Some(b)) => is_number(b).cmp(&is_number(a)).then_with(|| a.cmp(b)),
        _ => a.cmp(&b),
    }
}
