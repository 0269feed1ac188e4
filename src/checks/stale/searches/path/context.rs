//! What the words and the code around a path say of it.

use crate::checks::prose::{Intent, Passage, is_script};
use crate::checks::stale::formats::definitions;
use crate::checks::stale::page::Page;
use crate::hosts::common::references;
use crate::syntax::mentions::Mention;
use crate::text::paths;
use crate::text::phrase::lists;

/// The blocks whose every path counts. In any other, only imports and comments do.
const PLAIN_BLOCKS: &str = " ! bash console plaintext powershell sh shell text tree txt zsh";
/// The last segments of paths that any project may have for its tools.
const HOSTS_OWN: &str = "agents commands hooks instructions plugins prompts rules settings.json settings.local.json skills workflows";
/// Verbs that put something into a file which is there, and verbs that may make the file.
const ADDING: &str = "add append declare define insert place put register wire";
const MAKING: &str =
    "create creates generate generates output outputs save saves write writes written";

/// Whether the path only stands for others of its kind, or for what a run will make.
pub(super) fn is_only_shown(
    page: &Page<'_>,
    mention: &Mention,
    passage: &Passage<'_>,
    intent: Intent,
) -> bool {
    let before = page.before(mention.span).to_lowercase();
    let is_shown = match intent {
        Intent::Output => {
            let verb = before
                .rsplit(|c: char| !c.is_alphabetic())
                .find(|it| lists(ADDING, it) || lists(MAKING, it));
            verb.is_none_or(|verb| lists(MAKING, verb))
        }
        // In "Routes (e.g. login) are in" the example is over.
        Intent::Example => before
            .rsplit_once("(e.g")
            .is_none_or(|(_, rest)| !rest.contains(')')),
        _ => false,
    };
    is_shown
        || passage.is_a_usual_place()
        || passage.is_superseded()
        || is_conventional(&mention.path)
        || is_in_foreign_code(page, mention)
}

/// Whether an interpreter is handed the path, which then has to be right where it says.
pub(super) fn is_run(page: &Page<'_>, mention: &Mention) -> bool {
    let program = page
        .before(mention.span)
        .trim_end()
        .rsplit([' ', '`'])
        .next();
    is_script(&mention.path)
        && program.is_some_and(|it| lists("bash node python python3 ruby sh", it))
}

/// Whether the host runs the code that holds it as it loads the page. A new command is for a person to write.
pub(super) fn is_run_on_loading(page: &Page<'_>, mention: &Mention) -> bool {
    let span = page.outline().code_span_at(mention.span.start);
    span.is_some_and(|span| page.source.text[..span.start].ends_with('!'))
        || page.language_at(mention.span.start) == Some("!")
}

/// Whether any project may have something at `path`, so that the text means the kind and not this one.
fn is_conventional(path: &str) -> bool {
    let path = path.trim_start_matches("./").trim_end_matches('/');
    references::is_common_file(path)
        || path.starts_with('.')
            && path.split('/').count() == 2
            && lists(HOSTS_OWN, paths::name(path))
}

fn is_in_foreign_code(page: &Page<'_>, mention: &Mention) -> bool {
    let at = mention.span.start;
    if page
        .language_at(at)
        .is_none_or(|language| lists(PLAIN_BLOCKS, language))
    {
        return false;
    }
    let before = page.before(mention.span);
    let lead = before.trim_end_matches(['"', '\'', '(', '<', ' ']);
    let is_imported = ["from", "import", "require", "#include"]
        .iter()
        .any(|word| lead.ends_with(word));
    !is_imported && !definitions::is_in_comment("", before)
}
