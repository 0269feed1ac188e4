//! The order of RubyGems: a letter starts a pre-release.

use std::cmp::Ordering;

use super::{compare_numbers, compare_padded, is_number, is_zero, runs};

pub(super) fn compare(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.replace('-', ".pre."), b.replace('-', ".pre."));
    compare_padded(segments(&a), segments(&b), |a, b| {
        let (a, b) = (a.unwrap_or("0"), b.unwrap_or("0"));
        match (is_number(a), is_number(b)) {
            (true, true) => compare_numbers(a, b),
            (false, false) => a.cmp(b),
            (a, b) => a.cmp(&b),
        }
    })
}

/// The zeros just before a pre-release do not count: `1.0.a` is `1.a`.
fn segments(version: &str) -> Vec<&str> {
    let mut release: Vec<&str> = version.split('.').flat_map(runs).collect();
    let pre = release.split_off(
        release
            .iter()
            .take_while(|segment| is_number(segment))
            .count(),
    );
    while release.pop_if(|segment| is_zero(segment)).is_some() {}
    [release, pre].concat()
}
