//! Commands such as `npx` that download a package and run it.

use crate::text::digest::is_hex;
use crate::text::paths;

/// A package that a command fetches each time it starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fetched<'a> {
    pub(crate) name: &'a str,
    /// Whether it names one version or commit.
    pub(crate) is_pinned: bool,
    /// What joins a version to its name.
    pub(crate) separator: &'static str,
}

/// Options of the runners whose value is not the package.
const WITH_VALUE: [&str; 12] = [
    "--registry",
    "--cache",
    "--python",
    "--with",
    "--index",
    "--index-url",
    "--extra-index-url",
    "--default-index",
    "--env-file",
    "--directory",
    "--constraints",
    "--exclude-newer",
];

pub(crate) fn fetched(words: &[String]) -> Option<Fetched<'_>> {
    let (start, is_python) = words.iter().enumerate().find_map(|(at, word)| {
        match (
            paths::stem_and_extension(word).0,
            words.get(at + 1).map(String::as_str),
        ) {
            ("npx" | "bunx", _) => Some((at + 1, false)),
            ("pnpm" | "yarn", Some("dlx")) => Some((at + 2, false)),
            ("uvx", _) => Some((at + 1, true)),
            _ => None,
        }
    })?;
    let mut rest = words[start..].iter().map(String::as_str);
    let package = loop {
        match rest.next()? {
            "--no-install" | "--no" | "--offline" => return None,
            "-p" if is_python => drop(rest.next()),
            "-p" | "--package" | "--from" => break rest.next()?,
            option if WITH_VALUE.contains(&option) => drop(rest.next()),
            option => match option.split_once('=') {
                Some(("--package" | "--from", package)) => break package,
                _ if option.starts_with('-') => {}
                _ => break option,
            },
        }
    };
    (!package.starts_with(['.', '/', '$', '~'])).then(|| read(package, is_python))
}

fn read(package: &str, is_python: bool) -> Fetched<'_> {
    let is_commit = |version: &str| version.len() >= 7 && is_hex(version);
    let is_git = package.contains(':');
    let mark = if is_git {
        package.rfind(['@', '#'])
    } else {
        package
            .match_indices(['@', '=', '<', '>', '~'])
            .map(|(at, _)| at)
            .find(|&at| at > 0)
    };
    let (name, version) = package.split_at(mark.unwrap_or(package.len()));
    let version = ["==", "@", "#"]
        .iter()
        .find_map(|mark| version.strip_prefix(mark))
        .unwrap_or_default();
    let is_pinned = match (is_git, is_python) {
        (true, _) => is_commit(version),
        (false, true) => {
            version.starts_with(|c: char| c.is_ascii_digit()) && !version.contains('*')
        }
        (false, false) => semver::Version::parse(version.trim_start_matches('v')).is_ok(),
    };
    Fetched {
        name,
        is_pinned,
        separator: if is_git && !is_python { "#" } else { "@" },
    }
}
