//! The bounds on input. `docs/limits.md` states each of them.

pub(crate) const MIB: u64 = 1024 * 1024;
pub(crate) const TEXT_FILE_BYTES: u64 = 8 * MIB;
pub(crate) const LOCK_FILE_BYTES: u64 = 128 * MIB;
/// Levels of lists and maps in a document, and of directories in a tree.
pub(crate) const NESTING: usize = 128;
/// Memory that the aliases of one YAML file may expand to.
pub(crate) const ALIAS_BYTES: usize = 8 * MIB as usize;
/// Symbolic links followed for one path, as on Linux.
pub(crate) const LINKS: usize = 40;

/// Files and directories that the hosts reach through links to directories, on one side of a change.
pub(crate) const LINKED_PATHS: usize = 250_000;

/// The lines of a dependency manifest, and its commas. Each may be a dependency, which costs far more than its bytes.
pub(crate) const MANIFEST_ENTRIES: usize = 100_000;

/// How far into a page its references are judged. The parser's tree of a page of links is twenty times its size.
pub(crate) const PAGE_BYTES: usize = 2 * MIB as usize;

/// The files that one script is followed into, through its imports and theirs.
pub(crate) const IMPORTED_FILES: usize = 2000;

/// A script that is checked for syntax errors, or for what it reaches. Its tree may take a hundred times its size.
pub(crate) const CHECKED_SCRIPT_BYTES: usize = MIB as usize;

/// The frontmatter that is read in each host's own way. Claude Code and Copilot drop a file that has more.
pub(crate) const FRONTMATTER_BYTES: usize = MIB as usize;

/// Permission rules in one file, where each has to be held against every other, and the bytes of one such rule.
pub(crate) const ORDERED_RULES: usize = 1000;
pub(crate) const ORDERED_RULE_BYTES: usize = 1000;

/// The values that a file of Starlark works out, and the command prefixes that its alternatives multiply to.
pub(crate) const STARLARK_VALUES: usize = 500_000;
pub(crate) const STARLARK_BYTES: usize = MIB as usize;
