//! The patterns that say which files a rule or a skill applies to.
//!
//! They are read by line, since `globs: *.ts` is common and is not YAML.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::syntax::{Source, Span};

pub(crate) const KEYS: [&str; 4] = ["applyTo", "fileMatchPattern", "globs", "paths"];

/// Each costs a look at every path, and a long one costs memory to compile.
const MOST_PATTERNS: usize = 100;
const PATTERN_BYTES: usize = 256;

/// The patterns among the lines of `frontmatter`, without those that exclude.
pub(crate) fn find(source: &Source, frontmatter: Span) -> Vec<Span> {
    let mut found = Vec::new();
    let mut is_in_value = false;
    for line in source.slice(frontmatter).lines() {
        let mut value = line;
        if line.starts_with(char::is_alphabetic) {
            let (key, rest) = line.split_once(':').unwrap_or_default();
            (is_in_value, value) = (KEYS.contains(&key.trim_end()), rest);
        }
        if is_in_value && !value.trim_start().starts_with('#') {
            found.extend(items(value).map(|item| Span::of(item, &source.text)));
        }
    }
    found.truncate(MOST_PATTERNS);
    found
}

fn items(value: &str) -> impl Iterator<Item = &str> {
    let value = value.split(" #").next().unwrap_or(value).trim();
    let value = value.strip_prefix("- ").unwrap_or(value).trim_start();
    let value = match value.strip_prefix('[') {
        Some(list) => list.strip_suffix(']').unwrap_or(list),
        None => value,
    };
    let mut braces = 0_usize;
    let separates = move |c: char| {
        match c {
            '{' => braces += 1,
            '}' => braces = braces.saturating_sub(1),
            _ => {}
        }
        c == ',' && braces == 0
    };
    value
        .split(separates)
        .map(|item| item.trim().trim_matches(['"', '\'']).trim())
        .filter(|item| (2..=PATTERN_BYTES).contains(&item.len()) && !item.starts_with('!'))
}

/// What `pattern` matches, with all that lies below a directory that it names. Hosts differ on whether one with no
/// slash reaches into directories, and here it does.
pub(crate) fn matcher(pattern: &str) -> Option<GlobSet> {
    let pattern = from_the_root(pattern).trim_end_matches('/');
    let depth = if pattern.contains('/') { "" } else { "**/" };
    let mut set = GlobSetBuilder::new();
    for glob in [format!("{depth}{pattern}"), format!("{depth}{pattern}/**")] {
        set.add(
            GlobBuilder::new(&glob)
                .literal_separator(true)
                .build()
                .ok()?,
        );
    }
    set.build().ok()
}

/// The file or directory that `pattern` starts with, up to its first wildcard.
pub(crate) fn fixed_start(pattern: &str) -> &str {
    let pattern = from_the_root(pattern);
    match pattern.find(['*', '?', '[', '{']) {
        Some(wildcard) => &pattern[..pattern[..wildcard].rfind('/').unwrap_or(0)],
        None => pattern.trim_end_matches('/'),
    }
}

fn from_the_root(pattern: &str) -> &str {
    pattern.trim_start_matches("./").trim_start_matches('/')
}
