//! Telling a call of a skill, an agent or a command from other text that looks like one.

use super::formats::definitions;
use super::formats::invocations::{Form, Invocation};
use super::page::Page;
use crate::syntax::outline::BlockKind;
use crate::text::phrase::lists;

/// A line with one of these gives a name as a credit, or as something to fetch from elsewhere.
const NOT_CALLS: [&str; 8] = [
    "licen",
    "copyright",
    "adapted from",
    "inspired by",
    "/plugin ",
    "skills add",
    "skill install",
    "plugin install",
];
/// Words beside a `/name` that make it a place.
const OF_ROUTES: &str =
    "directory endpoint endpoints folder mounted navigate page path route routes served url visit";

/// Whether a name that is written in this way is one for the agent to call.
pub(super) fn is_a_call(page: &Page<'_>, called: Invocation<'_>) -> bool {
    let before = page.before(called.span);
    let near = [before, page.after(called.span)].join(" ").to_lowercase();
    // `agent/broken-reference` reads the names that are fields of the frontmatter.
    let is_a_field = called.form == Form::Qualified && called.span.start < page.body.start;
    let is_a_task = called.form == Form::Qualified
        && ["run ", "pnpm ", "yarn ", "rake "]
            .iter()
            .any(|runner| before.ends_with(runner));
    !is_a_field
        && !is_a_task
        && !is_a_route(page, called)
        && !NOT_CALLS.iter().any(|cue| near.contains(cue))
}

/// Whether a `/name` with no prefix is a path or the address of a page.
fn is_a_route(page: &Page<'_>, called: Invocation<'_>) -> bool {
    if called.form != Form::Slash || called.name.contains(':') {
        return false;
    }
    let (at, outline) = (called.span.start, page.outline());
    let lead = page.before(called.span).trim_end_matches('/');
    let language = page.language_at(at);
    let is_program =
        language.is_some_and(|it| !lists(" bash console plaintext sh shell text txt zsh", it));
    let command = lead
        .rsplit('`')
        .next()
        .filter(|_| language.is_some() || outline.code_span_at(at).is_some());
    let is_an_operand = command
        .and_then(|it| it.split_whitespace().next())
        .is_some_and(|it| lists("cat curl ls mkdir open rm", it));
    let head = match outline.block_at(at).map(|block| &block.kind) {
        Some(BlockKind::Cell { head: Some(head) }) => page.source.slice(*head),
        _ => "",
    };
    let (before, after): (Vec<_>, Vec<_>) = (
        definitions::words(lead).collect(),
        definitions::words(page.after(called.span))
            .take(1)
            .collect(),
    );
    let mut neighbours = before
        .iter()
        .rev()
        .take(2)
        .chain(&after)
        .copied()
        .chain(definitions::words(head).take(2));
    is_program || is_an_operand || neighbours.any(|word| lists(OF_ROUTES, &word.to_lowercase()))
}
