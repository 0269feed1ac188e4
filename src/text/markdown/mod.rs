//! Writing GitHub's Markdown: escaping, links, and sections that can be cut to fit.

pub(crate) mod escape;
pub(crate) mod link;
pub(crate) mod section;
pub(crate) mod spans;
