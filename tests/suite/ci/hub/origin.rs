//! What the stand-in works out from its repository.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

pub(super) struct Origin {
    pub(super) root: PathBuf,
}

impl Origin {
    pub(super) fn at(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
        }
    }

    /// `None` if git fails.
    pub(super) fn git(&self, args: &[&str]) -> Option<String> {
        let mut git = Command::new("git");
        git.env_clear()
            .envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
        let output = git
            .env("GIT_LITERAL_PATHSPECS", "1")
            .current_dir(&self.root)
            .args(args)
            .output()
            .unwrap();
        output.status.success().then(|| {
            String::from_utf8_lossy(&output.stdout)
                .trim_end_matches('\n')
                .to_owned()
        })
    }

    pub(super) fn commit(&self, name: &str) -> Option<String> {
        self.git(&["rev-parse", "--verify", &format!("{name}^{{commit}}")])
    }

    /// The pull request's files as the API lists them. One that reads as binary has no `patch`.
    pub(super) fn files(&self, head: &str) -> Vec<Value> {
        let range = format!("main...{head}");
        let names = self.git(&["diff", "--name-only", "-z", &range]).unwrap();
        let diff = format!("\n{}", self.git(&["diff", &range]).unwrap());
        let file = |(name, text): (&str, &str)| match text.find("\n@@ ") {
            Some(start) => json!({"filename": name, "patch": text[start + 1..]}),
            None => json!({"filename": name}),
        };
        names
            .split_terminator('\0')
            .zip(diff.split("\ndiff --git ").skip(1))
            .map(file)
            .collect()
    }

    /// Where `line` of `path` is in `new`, unless it was edited.
    pub(super) fn follow(&self, old: &str, new: &str, path: &str, line: usize) -> Option<usize> {
        let mut moved = line;
        for (before, after) in hunks(&self.git(&["diff", "-U0", old, new, "--", path]).unwrap()) {
            if before.contains(&line) {
                return None;
            } else if before.end <= line {
                moved = line - before.end + after.end;
            }
        }
        Some(moved)
    }
}

/// The old and new lines of each hunk.
pub(super) fn hunks(patch: &str) -> Vec<(Range<usize>, Range<usize>)> {
    let range = |text: &str| {
        let (start, count) = text[1..].split_once(',').unwrap_or((&text[1..], "1"));
        let count: usize = count.parse().unwrap();
        let start = start.parse::<usize>().unwrap() + usize::from(count == 0);
        start..start + count
    };
    let headers = patch
        .lines()
        .filter(|line| line.starts_with("@@ "))
        .map(|line| line.split(' ').collect::<Vec<_>>());
    headers
        .map(|words| (range(words[1]), range(words[2])))
        .collect()
}
