//! When what the base does counts as the repository's habit.

use crate::hosts::common::skill::ENTRY_FILE;
use crate::model::files::Files;
use crate::syntax::frontmatter::Frontmatter;
use crate::text::paths;

/// Whether four in five of the `cases` hold. A template or a draft among many does not end a habit.
pub(super) fn holds(cases: impl Iterator<Item = bool>) -> bool {
    let (mut kept, mut all) = (0_usize, 0_usize);
    for case in cases {
        kept += usize::from(case);
        all += 1;
    }
    kept > 0 && kept * 5 >= all * 4
}

/// Whether a name says that the thing is not for publishing.
pub(super) fn is_draft(name: &str) -> bool {
    let is_telling = |word| matches!(word, "draft" | "example" | "skeleton" | "template" | "wip");
    let mut words = name.split(['-', '_', '.']);
    let is_short = words.clone().count() <= 2;
    let is_generic =
        |word| is_telling(word) || matches!(word, "plugin" | "skill" | "agent" | "command" | "md");
    name.starts_with(['_', '.'])
        || is_short && words.clone().any(is_telling) && words.all(is_generic)
}

/// Whether the skill in `dir` asks installers to pass over it.
pub(super) fn is_internal(files: &dyn Files, dir: &str) -> bool {
    files
        .text(&paths::join(dir, ENTRY_FILE))
        .is_ok_and(|source| {
            Frontmatter::parse(&source)
                .get("metadata")
                .and_then(|it| it.text("internal"))
                == Some("true")
        })
}
