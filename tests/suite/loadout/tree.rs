//! A commit's files in memory, which the properties rearrange before they write them out.

use std::collections::BTreeMap;
use std::fmt;
use std::fs;

use super::set_mode;
use crate::support::Repo;

#[derive(Clone)]
pub(super) enum Node {
    File(String),
    Executable(String),
    /// The target is a path from the top, so it stays right when the link moves.
    Link(String),
}

/// Nodes by their real paths.
#[derive(Clone, Default)]
pub(super) struct Tree(pub(super) BTreeMap<String, Node>);

impl Tree {
    pub(super) fn write(&mut self, path: &str, content: &str) {
        self.0
            .insert(self.resolve(path), Node::File(content.to_owned()));
    }

    /// `path` with every link followed.
    pub(super) fn resolve(&self, path: &str) -> String {
        let mut real = String::new();
        for name in path.split('/') {
            real = join(&real, name);
            if let Some(Node::Link(target)) = self.0.get(&real) {
                real = self.resolve(target);
            }
        }
        real
    }

    /// Takes out all that lies at or below `path`.
    pub(super) fn take(&mut self, path: &str) -> Self {
        let nodes = std::mem::take(&mut self.0).into_iter();
        let (taken, kept) = nodes.partition(|(own, _)| prefixes(own).contains(&path));
        self.0 = kept;
        Self(taken)
    }

    pub(super) fn rename(&mut self, from: &str, to: &str) {
        for (path, node) in self.take(from).0 {
            self.0.insert(format!("{to}{}", &path[from.len()..]), node);
        }
    }

    /// Moves what `path` leads to, and leaves a link in its place.
    pub(super) fn put_behind_a_link(&mut self, path: &str, target: &str) {
        let real = self.resolve(path);
        self.rename(&real, target);
        self.0.insert(real, Node::Link(target.to_owned()));
    }

    /// Makes the working tree of `repo` hold this and nothing else.
    pub(super) fn check_out(&self, repo: &Repo) {
        for entry in fs::read_dir(repo.root()).unwrap() {
            let name = entry.unwrap().file_name();
            if name != ".git" {
                repo.remove(name.to_str().unwrap());
            }
        }
        for (path, node) in &self.0 {
            match node {
                Node::File(content) => repo.write(path, content),
                Node::Link(target) => {
                    repo.link(path, &("../".repeat(path.matches('/').count()) + target))
                }
                Node::Executable(content) => {
                    set_mode(repo.write(path, content), path, 0o755);
                    repo
                }
            };
        }
    }
}

impl fmt::Display for Tree {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (path, node) in &self.0 {
            match node {
                Node::File(content) => writeln!(out, "  {path}: {content:?}")?,
                Node::Executable(content) => writeln!(out, "  {path} (executable): {content:?}")?,
                Node::Link(target) => writeln!(out, "  {path} -> /{target}")?,
            }
        }
        Ok(())
    }
}

pub(super) fn join(dir: &str, path: &str) -> String {
    if dir.is_empty() {
        path.to_owned()
    } else {
        format!("{dir}/{path}")
    }
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap()
}

/// `a`, `a/b` and `a/b/c` for `a/b/c`.
pub(super) fn prefixes(path: &str) -> Vec<&str> {
    let ends = path.match_indices('/').map(|(end, _)| end);
    ends.chain([path.len()]).map(|end| &path[..end]).collect()
}
