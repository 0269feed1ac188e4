//! The phrases that mark each kind of passage.

/// Further reading.
pub(super) const ASIDES: [&str; 13] = [
    "additional resources",
    "also see",
    "credits",
    "for more",
    "further reading",
    "learn more",
    "next steps",
    "optional",
    "optionally",
    "other skills",
    "read more",
    "related",
    "see also",
];

/// What follows "see FILE for" where the agent can do without the file.
pub(super) const ILLUSTRATIONS: [&str; 4] = ["background", "example", "examples", "research"];

/// A file that is still to come.
pub(super) const PLANS: [&str; 11] = [
    "coming soon",
    "future work",
    "in progress",
    "not yet",
    "planned",
    "roadmap",
    "tbd",
    "to be added",
    "to be written",
    "upcoming",
    "wip",
];

/// A path that stands for any of its kind.
pub(super) const EXAMPLES: [&str; 6] = [
    "e.g.",
    "example",
    "for instance",
    "like",
    "might",
    "such as",
];

/// A path in the project that the agent will work on.
pub(super) const READERS_OWN: [&str; 12] = [
    "app's",
    "project's",
    "site's",
    "target project",
    "target repo",
    "target repository",
    "user's",
    "your app",
    "your codebase",
    "your project",
    "your repo",
    "your repository",
];

/// What an agent works on.
pub(super) const PROJECTS: [&str; 7] = [
    "app",
    "codebase",
    "project",
    "repo",
    "repository",
    "site",
    "website",
];

/// A code block that shows what a program gives.
pub(super) const PRINTS: [&str; 16] = [
    "displays",
    "expected",
    "log",
    "look like",
    "looks like",
    "output",
    "outputs",
    "print",
    "prints",
    "produces",
    "reports",
    "response",
    "result",
    "returns",
    "sample",
    "shows",
];

/// The whole title of a list of what the agent makes.
pub(super) const OUTPUT_HEADINGS: [&str; 6] = [
    "artifacts",
    "deliverables",
    "generated files",
    "output",
    "output files",
    "outputs",
];

/// A section about the past.
pub(super) const CHANGELOGS: [&str; 5] = [
    "change log",
    "changelog",
    "release notes",
    "revision history",
    "version history",
];

/// A file that is no more.
pub(super) const ENDINGS: [&str; 11] = [
    "deleted",
    "deprecated",
    "formerly",
    "gone",
    "longer",
    "moved",
    "old",
    "removed",
    "renamed",
    "replaced",
    "replaces",
];
