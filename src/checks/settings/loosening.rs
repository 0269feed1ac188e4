//! How one configuration is laxer than another. Each family says so of its own table.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::text::phrase::{code, short_list};

/// How many entries a message names.
const NAMED: usize = 10;

#[derive(Debug)]
pub(crate) struct Loosening {
    /// The keys from the top of the file down to the value.
    pub(crate) keys: Vec<String>,
    /// The entry of that value that shows it best.
    pub(crate) entry: Option<String>,
    /// Completes "This change …".
    pub(crate) words: String,
}

impl Loosening {
    pub(crate) fn new(keys: &[&str], words: impl Into<String>) -> Self {
        Self {
            keys: keys.iter().map(|&key| key.to_owned()).collect(),
            entry: None,
            words: words.into(),
        }
    }

    /// `template` has `{}` for the entries. `None` if there are none.
    pub(crate) fn listing<S: AsRef<str>>(
        keys: &[&str],
        template: &str,
        entries: &[S],
    ) -> Option<Self> {
        Some(Self {
            entry: Some(entries.first()?.as_ref().to_owned()),
            ..Self::new(keys, template.replace("{}", &named(entries)))
        })
    }
}

pub(crate) fn named<S: AsRef<str>>(entries: &[S]) -> String {
    short_list(entries.iter().map(|entry| code(entry.as_ref())), NAMED)
}

/// Those of `entries` that `others` lack, where `identity` says which are the same.
pub(crate) fn lacking<'a, T, K: Eq + Hash>(
    entries: &'a [T],
    others: &'a [T],
    identity: impl Fn(&'a T) -> K,
) -> Vec<&'a T> {
    let known: FxHashSet<_> = others.iter().map(&identity).collect();
    entries
        .iter()
        .filter(|entry| !known.contains(&identity(entry)))
        .collect()
}
