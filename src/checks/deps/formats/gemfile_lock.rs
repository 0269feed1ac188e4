//! `Gemfile.lock`, where the indent tells a package from one of its requirements.

use std::sync::Arc;

use super::{Format, Lock, Origin, Package, Root, Scope, shape};
use crate::syntax::{Source, Span};

pub(crate) fn parse(source: &Arc<Source>) -> Lock {
    let mut lock = Lock::new(source, Format::GemfileLock);
    let (mut section, mut remotes, mut current) = ("", Vec::new(), None);
    let (mut edges, mut direct) = (Vec::new(), Vec::new());
    for (_, line) in shape::lines(source).filter(|(_, line)| !line.trim().is_empty()) {
        let text = line.trim();
        let span = Span::of(text, &source.text);
        let (name, rest) = text.split_once(' ').unwrap_or((text, ""));
        match (line.len() - line.trim_start().len(), section) {
            (0, _)
                if text
                    .bytes()
                    .all(|byte| byte.is_ascii_uppercase() || byte == b' ') =>
            {
                section = text;
                remotes.clear();
            }
            (2, "GEM" | "GIT" | "PATH") if name == "remote:" => remotes.push(rest),
            (4, "GEM" | "GIT" | "PATH") => {
                let origin = match (section, &remotes[..]) {
                    ("PATH", _) => Origin::Local,
                    ("GIT", remotes) => Origin::git(remotes.first().copied().unwrap_or_default()),
                    (_, [only]) => Origin::registry_at(only),
                    _ => Origin::REGISTRY,
                };
                // All after the first `-` is a platform.
                let version = rest
                    .strip_prefix('(')
                    .and_then(|rest| rest.strip_suffix(')')?.split('-').next());
                current = lock.add(Package::new(name, version, origin, span));
            }
            (6, "GEM" | "GIT" | "PATH") => edges.extend(current.map(|from| (from, name))),
            (2, "DEPENDENCIES") => direct.push(name.trim_end_matches('!')),
            (0, _) | (_, "") => lock.skip(span, "a line is not part of any section"),
            _ => {}
        }
    }
    let by_name = lock.by_name();
    for (from, name) in edges {
        lock.packages[from].edges.extend(by_name.find(name, None));
    }
    let roots = direct.into_iter().flat_map(|name| by_name.find(name, None));
    lock.roots.extend(roots.map(|&package| Root {
        package,
        scope: Scope::Unknown,
    }));
    lock
}
