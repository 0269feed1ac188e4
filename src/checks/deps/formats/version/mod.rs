//! The order of versions in each ecosystem. Every text has a place in it, valid or not.

mod gem;
mod maven;
mod pep440;
mod semver;

use std::cmp::Ordering;

pub(crate) use self::semver::compare as compare_semver;
use super::Ecosystem;

pub(crate) fn compare(ecosystem: Ecosystem, a: &str, b: &str) -> Ordering {
    match ecosystem {
        Ecosystem::Npm | Ecosystem::Go | Ecosystem::Cargo => semver::compare(a, b),
        Ecosystem::PyPi => pep440::compare(a, b),
        Ecosystem::Maven => maven::compare(a, b),
        Ecosystem::RubyGems => gem::compare(a, b),
    }
}

/// Whether `version` comes before a release. A Go pseudo-version only looks as if it did.
pub(crate) fn is_prerelease(ecosystem: Ecosystem, version: &str) -> bool {
    match ecosystem {
        Ecosystem::Go if is_go_pseudo_version(version) => false,
        Ecosystem::Npm | Ecosystem::Go | Ecosystem::Cargo => semver::split(version).1.is_some(),
        Ecosystem::PyPi => pep440::is_prerelease(version),
        Ecosystem::Maven => maven::is_prerelease(version),
        Ecosystem::RubyGems => version.contains(|c: char| c.is_ascii_alphabetic()),
    }
}

/// `0.0.0-20211224170007-df43bca6b6ff`: a time and a commit.
pub(crate) fn is_go_pseudo_version(version: &str) -> bool {
    let mut parts = version
        .split('+')
        .next()
        .unwrap_or(version)
        .rsplit(['-', '.']);
    parts.next().is_some_and(|commit| commit.len() == 12)
        && parts
            .next()
            .is_some_and(|time| time.len() == 14 && is_number(time))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_zero(text: &str) -> bool {
    text.bytes().all(|byte| byte == b'0')
}

/// Runs of digits of any length, by their value.
fn compare_numbers(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.trim_start_matches('0'), b.trim_start_matches('0'));
    a.len().cmp(&b.len()).then_with(|| a.cmp(b))
}

/// The first difference between two sequences. Where one has ended, `compare` gets `None`.
fn compare_padded<T>(
    a: impl IntoIterator<Item = T>,
    b: impl IntoIterator<Item = T>,
    compare: impl Fn(Option<T>, Option<T>) -> Ordering,
) -> Ordering {
    let (mut a, mut b) = (a.into_iter().fuse(), b.into_iter().fuse());
    let pairs = std::iter::from_fn(|| match (a.next(), b.next()) {
        (None, None) => None,
        pair => Some(pair),
    });
    pairs
        .map(|(a, b)| compare(a, b))
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// `text`, cut wherever digits start or end.
fn runs(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let digits = text.chars().next()?.is_ascii_digit();
        let end = text
            .find(|c: char| c.is_ascii_digit() != digits)
            .unwrap_or(text.len());
        let (run, rest) = text.split_at(end);
        text = rest;
        Some(run)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ecosystem_has_its_own_order() {
        let rising = [
            (
                Ecosystem::Npm,
                "1.0.0-2 1.0.0-10 1.0.0-rc 1.0.0-rc.1 v1.0.0 1.10.0+b 123456789012345678901234.0.0",
            ),
            (
                Ecosystem::PyPi,
                "nightly 1.0.dev1 1.0a1 1.0 1.0+local 1.0.post1 1.10 1!0.1",
            ),
            (
                Ecosystem::Maven,
                "1-alpha 1-M2 1-RC1 1-SNAPSHOT 1.Final 1-sp 1-jre 1-1 1.0.1",
            ),
            (Ecosystem::RubyGems, "1.0.a9 1.0.a10 1.0.rc1 1 1.0.0.1 1.10"),
        ];
        for (ecosystem, versions) in rising {
            for pair in versions.split(' ').collect::<Vec<_>>().windows(2) {
                assert_eq!(
                    compare(ecosystem, pair[0], pair[1]),
                    Ordering::Less,
                    "{pair:?}"
                );
            }
        }
    }

    #[test]
    #[ignore = "needs the corpus"]
    fn the_published_tables_of_version_order_hold() {
        let tables =
            std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/corpus/version-order");
        let (mut cases, mut wrong) = (0, Vec::new());
        for entry in std::fs::read_dir(tables).unwrap().map(Result::unwrap) {
            let ecosystem = match entry.file_name().to_str().unwrap().split('-').next() {
                Some("semver") => Ecosystem::Npm,
                Some("pypi") => Ecosystem::PyPi,
                Some("maven") => Ecosystem::Maven,
                Some("rubygems") => Ecosystem::RubyGems,
                _ => continue,
            };
            for line in std::fs::read_to_string(entry.path()).unwrap().lines() {
                if line.is_empty() || line.starts_with("# ") || line.starts_with("// ") {
                    continue;
                }
                let [a, sign, b] = line.split(' ').collect::<Vec<_>>()[..] else {
                    panic!("{line}")
                };
                let expected = sign.cmp("=");
                cases += 1;
                if compare(ecosystem, a, b) != expected
                    || compare(ecosystem, b, a) != expected.reverse()
                {
                    wrong.push(format!("{ecosystem:?} {line}"));
                }
            }
        }
        assert_eq!((cases, wrong), (31_475, Vec::new()));
    }
}
