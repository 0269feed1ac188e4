//! Whether one wildcard pattern matches all that another does. A doubt is a no, which hides nothing.

use std::net::IpAddr;

/// Deeper paths are compared only for equality.
const MOST_SEGMENTS: usize = 64;

/// `*` stands for any text. The other's `*` is matched by nothing else, because no literal part holds one.
pub(crate) fn covers_text(wide: &str, narrow: &str) -> bool {
    let Some((first, rest)) = wide.split_once('*') else {
        return wide == narrow;
    };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = narrow
        .strip_prefix(first)
        .and_then(|rest| rest.strip_suffix(last));
    inner
        .and_then(|inner| {
            middle
                .split('*')
                .try_fold(inner, |rest, part| Some(rest.split_once(part)?.1))
        })
        .is_some()
}

/// A final ` *` also matches the command with no arguments.
pub(super) fn covers_command(wide: &str, narrow: &str) -> bool {
    covers_text(wide, narrow)
        || wide
            .strip_suffix(" *")
            .is_some_and(|bare| covers_text(bare, narrow))
}

/// `*.a.com` is every host below `a.com`, and `**.a.com` is `a.com` too.
pub(super) fn covers_host(wide: &str, narrow: &str) -> bool {
    if let (Some((wide, bits)), Some((narrow, fixed))) =
        (address_range(wide), address_range(narrow))
    {
        return bits <= fixed && (wide ^ narrow).leading_zeros() >= bits;
    }
    let is_covered = |host| covers_text(wide, host) || wide.strip_prefix("**.") == Some(host);
    is_covered(narrow) && narrow.strip_prefix("**.").is_none_or(is_covered)
}

/// An address or a range of them in IPv6's numbering, with how many of its bits are fixed.
fn address_range(text: &str) -> Option<(u128, u32)> {
    let (address, bits) = text.split_once('/').unwrap_or((text, "128"));
    let (address, before) = match address.parse().ok()? {
        IpAddr::V4(address) => (address.to_ipv6_mapped(), 96),
        IpAddr::V6(address) => (address, 0),
    };
    let bits = u32::from(bits.parse::<u8>().ok()?);
    Some((address.to_bits(), (before + bits).min(128)))
}

/// Gitignore patterns, which start at `//` (the disk), `~/` (the home directory) or else the project.
pub(crate) fn covers_path(wide: &str, narrow: &str) -> bool {
    let ((wide_root, wide_parts), (narrow_root, narrow_parts)) = (segments(wide), segments(narrow));
    if wide == narrow || (wide_root == "//" && wide_parts == ["**"]) {
        return true;
    }
    let climbs = |parts: &[&str]| parts.iter().filter(|part| **part == "..").count();
    let is_comparable = wide_root == narrow_root
        && climbs(&wide_parts) == climbs(&narrow_parts)
        && wide_parts.len().max(narrow_parts.len()) <= MOST_SEGMENTS;
    if !is_comparable {
        return false;
    }
    // `reached[n]`: the parts so far can match the first `n` of the other's.
    let mut reached: Vec<_> = (0..=narrow_parts.len()).map(|n| n == 0).collect();
    for part in &wide_parts {
        let step = |n: usize| match *part {
            "**" => reached[..=n].contains(&true),
            _ => {
                n > 0
                    && reached[n - 1]
                    && narrow_parts[n - 1] != "**"
                    && covers_text(part, narrow_parts[n - 1])
            }
        };
        reached = (0..reached.len()).map(step).collect();
    }
    // What matches a directory matches all below it, but `dir/*` is taken to mean one level.
    match wide_parts.last() {
        Some(&"*") if wide_parts.first() != Some(&"**") => reached.last() == Some(&true),
        _ => reached.contains(&true),
    }
}

pub(super) fn segments(pattern: &str) -> (&str, Vec<&str>) {
    let root = ["//", "~"]
        .into_iter()
        .find(|root| pattern.starts_with(root))
        .unwrap_or_default();
    let floats = root.is_empty()
        && !pattern.trim_end_matches('/').contains('/')
        && !matches!(pattern, "." | "./" | "/" | "..");
    let parts = pattern[root.len()..]
        .split('/')
        .filter(|part| !matches!(*part, "" | "."));
    (
        root,
        floats.then_some("**").into_iter().chain(parts).collect(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_covers_what_lies_below_it_and_nothing_beside_it() {
        for (wide, narrow) in [
            ("src/**", "./src/a/*.rs"),
            ("*.md", "docs/a.md"),
            ("/docs", "docs/**"),
            ("//**", "~/a"),
        ] {
            assert!(covers_path(wide, narrow), "{wide} {narrow}");
            assert!(
                !covers_path(narrow, wide) || wide == "/docs",
                "{narrow} {wide}"
            );
        }
        for (wide, narrow) in [
            ("src/*", "src/**"),
            ("**", "~/.ssh"),
            ("src/**", "src/../.env"),
            ("./.env", ".env"),
        ] {
            assert!(!covers_path(wide, narrow), "{wide} {narrow}");
        }
    }

    #[test]
    fn a_space_before_the_star_is_a_word_boundary() {
        assert!(
            covers_command("ls *", "ls")
                && covers_command("ls*", "ls *")
                && covers_command("git * main", "git push * main")
        );
        assert!(
            !covers_command("ls *", "ls*")
                && !covers_command("ls *", "lsof")
                && !covers_command("a*a", "a")
        );
    }
}
