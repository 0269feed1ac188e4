//! A `.gitignore` file.

use ignore::gitignore::{Gitignore, GitignoreBuilder};

#[derive(Debug)]
pub(crate) struct IgnoreFile(Gitignore);

impl IgnoreFile {
    /// Like git, this passes over a pattern that it cannot read.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let mut builder = GitignoreBuilder::new(".");
        for line in text.lines() {
            let _ = builder.add_line(None, line);
        }
        builder.build().ok().map(Self)
    }

    /// Whether it ignores `path`, which starts at its directory, or takes it back. `None` if it does not speak of it.
    pub(crate) fn ignores(&self, path: &str, is_dir: bool) -> Option<bool> {
        let matched = self.0.matched_path_or_any_parents(path, is_dir);
        (!matched.is_none()).then(|| matched.is_ignore())
    }
}
