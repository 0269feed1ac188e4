//! What follows a name in the npm world: a range, an alias, a path or an address.

use percent_encoding::percent_decode_str;

use crate::checks::deps::formats::{Origin, Package};
use crate::text::address::path_of;

/// `name@rest`. A scope starts with `@` and an address may hold one, so the cut is at the first after the start.
pub(super) fn split(descriptor: &str) -> (&str, &str) {
    match descriptor.bytes().skip(1).position(|byte| byte == b'@') {
        Some(at) => (&descriptor[..=at], &descriptor[at + 2..]),
        None => (descriptor, ""),
    }
}

/// The real name and the range of `npm:name@range`. Yarn also writes `npm:` before a plain range.
pub(super) fn alias(specifier: &str) -> Option<(&str, &str)> {
    let rest = specifier.strip_prefix("npm:")?;
    let (name, range) = split(rest);
    let is_range =
        range.is_empty() && name.starts_with(|c: char| c != '@' && !c.is_ascii_alphabetic());
    (!is_range && !name.is_empty()).then_some((name, range))
}

/// Where a specifier points.
pub(super) fn origin(specifier: &str) -> Origin {
    let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| specifier.starts_with(prefix));
    if starts(&[
        "workspace:",
        "file:",
        "link:",
        "portal:",
        "exec:",
        "root:",
        ".",
        "/",
        "~/",
    ]) {
        Origin::Local
    } else if starts(&["npm:", "catalog:", "patch:"]) {
        Origin::REGISTRY
    } else if specifier.starts_with("jsr:") {
        Origin::private("jsr")
    } else if specifier.contains("://") {
        Origin::at(specifier)
    } else if is_shorthand(specifier) || specifier.starts_with("gist:") {
        Origin::git(specifier)
    } else {
        Origin::REGISTRY
    }
}

/// Whether it is `owner/name`, as opposed to a remark that has a slash in it.
fn is_shorthand(specifier: &str) -> bool {
    let repository = specifier.split('#').next().unwrap_or_default().trim();
    repository.contains('/') && !repository.contains(char::is_whitespace)
}

/// Sets a lock entry's origin from the address that it is fetched from, and notes what else that names.
pub(super) fn resolve(package: &mut Package, address: &str) {
    let path = percent_decode_str(path_of(address)).decode_utf8_lossy();
    let is_web = address.starts_with("https://") || address.starts_with("http://");
    let Some((name, file)) = registry_shape(&path).filter(|_| is_web) else {
        package.origin = origin(address);
        return;
    };
    package.origin = Origin::registry_at(address);
    let base = |name: &'_ str| name.rsplit('/').next().map_or(0, str::len);
    let version = file
        .strip_prefix(&name[name.len() - base(name)..])
        .and_then(|rest| rest.strip_prefix('-'));
    let release = |version: &'_ str| {
        version
            .trim_start_matches('v')
            .split('+')
            .next()
            .map(str::to_owned)
    };
    if name != package.name
        || version.and_then(release) != package.version.as_deref().and_then(release)
    {
        package.fetches = Some(version.map_or_else(
            || format!("{file}.tgz"),
            |version| format!("{name}@{version}"),
        ));
    }
}

/// The package and the file's stem in `…/<name>/-/<file>.tgz`. Some registries repeat the scope or the
/// version before the file.
fn registry_shape(path: &str) -> Option<(&str, &str)> {
    let (before, after) = path.strip_suffix(".tgz")?.rsplit_once("/-/")?;
    let (repeated, file) = after.rsplit_once('/').unwrap_or(("", after));
    if repeated.contains('/') || repeated.starts_with(|c: char| c != '@' && !c.is_ascii_digit()) {
        return None;
    }
    let (above, base) = before.rsplit_once('/')?;
    let scope = above
        .rsplit('/')
        .next()
        .filter(|scope| scope.starts_with('@'))
        .map_or(0, |scope| scope.len() + 1);
    Some((&before[before.len() - base.len() - scope..], file))
}
