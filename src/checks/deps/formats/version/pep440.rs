//! The order of PEP 440. Versions older than that standard come first, in the order that setuptools gave them.

use std::cmp::Ordering;

use pep440_rs::Version;

use super::{is_number, is_zero, runs};

pub(super) fn compare(a: &str, b: &str) -> Ordering {
    match (a.parse::<Version>(), b.parse::<Version>()) {
        (Ok(a), Ok(b)) => a.cmp(&b),
        (Err(_), Err(_)) => legacy_key(a).cmp(&legacy_key(b)),
        (a, b) => a.is_ok().cmp(&b.is_ok()),
    }
}

pub(super) fn is_prerelease(version: &str) -> bool {
    version
        .parse::<Version>()
        .is_ok_and(|version| version.any_prerelease())
}

/// Parts that order as text: numbers are padded, and words get a `*` that puts them below any number.
fn legacy_key(version: &str) -> Vec<String> {
    let spaced = version.to_lowercase().replace('-', ".-.");
    let mut key: Vec<String> = Vec::new();
    for part in spaced.split('.').flat_map(runs).chain(["final"]) {
        if is_number(part) {
            key.push(format!("{part:0>20}"));
            continue;
        }
        let word = match part {
            "pre" | "preview" | "rc" => "c",
            "-" => "final-",
            "dev" => "@",
            word => word,
        };
        while key
            .pop_if(|last| word < "final" && last == "*final-")
            .is_some()
        {}
        while key.pop_if(|last| is_zero(last)).is_some() {}
        key.push(format!("*{word}"));
    }
    key
}
