//! `.gitmodules`.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Repository;
use crate::model::files::{EntryKind, Files};
use crate::syntax::{Source, Span};

pub(crate) const FILE_NAME: &str = ".gitmodules";

/// What one side of a change declares. All its units share one reading.
#[derive(Default)]
pub(crate) struct Submodules {
    source: Option<Arc<Source>>,
    /// By path. Of several sections for one path, the last counts.
    urls: FxHashMap<String, Span>,
    /// The path and the repository of each that the tree has, in the file's order.
    pub(crate) present: Vec<(String, Repository)>,
}

impl Submodules {
    pub(crate) fn of(files: &dyn Files) -> Arc<Self> {
        files.memo().of(FILE_NAME, || {
            let mut all = Self {
                source: files.text(FILE_NAME).ok(),
                ..Self::default()
            };
            let Some(source) = &all.source else {
                return all;
            };
            for (path, url) in parse(source) {
                if !url.is_empty() {
                    all.urls
                        .insert(path.to_owned(), Span::of(url, &source.text));
                }
                if files.kind(path) == Some(EntryKind::Submodule) {
                    all.present.push((path.to_owned(), Repository::parse(url)));
                }
            }
            all
        })
    }

    /// Where the address of the submodule at `path` is written.
    pub(crate) fn url(&self, path: &str) -> Option<(&Arc<Source>, Span)> {
        Some((self.source.as_ref()?, *self.urls.get(path)?))
    }
}

/// The `path` and `url` of each section that has a path.
pub(crate) fn parse(source: &Source) -> Vec<(&str, &str)> {
    let mut sections = Vec::new();
    for line in source.lines().map(|(_, line)| line.trim()) {
        if line.starts_with('[') {
            sections.push(("", ""));
        } else if let (Some((key, value)), Some((path, url))) =
            (line.split_once('='), sections.last_mut())
        {
            let value = match value.trim().strip_prefix('"') {
                Some(quoted) => quoted.split('"').next(),
                None => value.split(['#', ';']).next().map(str::trim),
            };
            let value = value.unwrap_or_default();
            match key.trim().to_ascii_lowercase().as_str() {
                "path" => *path = value.trim_end_matches('/'),
                "url" => *url = value,
                _ => {}
            }
        }
    }
    sections.retain(|(path, _)| !path.is_empty());
    sections
}
