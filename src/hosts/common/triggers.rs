//! Whether anyone can start a job of a workflow: its events, and the conditions that look at who caused one.

use rustc_hash::FxHashSet;

use crate::syntax::{Field, Node, Value, one_or_many};
use crate::text::phrase::lists;

/// The events that anyone can cause, and whose runs have the repository's secrets.
const PUBLIC_EVENTS: &str = "issues issue_comment pull_request_target pull_request_review pull_request_review_comment \
    discussion discussion_comment fork watch";

/// How many `needs` lie at most between a job and the one that guards it, and how deep a condition's brackets are read.
const DEPTH: usize = 8;

pub(super) fn public_events(tree: &Node) -> Vec<Node> {
    let Some(on) = tree.get("on") else {
        return Vec::new();
    };
    let text = |span, text: &str| Node {
        span,
        value: Value::String(text.into()),
    };
    let is_for_triagers = |event: &Field| {
        let types = event.value.get("types").map_or(&[][..], one_or_many);
        !types.is_empty()
            && types.iter().all(|it| {
                it.as_str()
                    .is_some_and(|it| lists("labeled unlabeled assigned", it))
            })
    };
    let keys = on
        .fields()
        .iter()
        .filter(|event| !is_for_triagers(event))
        .map(|event| text(event.key_span, &event.key));
    let mut events: Vec<_> = keys.chain(one_or_many(on).iter().cloned()).collect();
    events.retain(|event| {
        event
            .as_str()
            .is_some_and(|name| lists(PUBLIC_EVENTS, name))
    });
    events
}

/// The jobs that have a guard, or that wait for one that has.
pub(super) fn guarded_jobs(tree: &Node) -> FxHashSet<&str> {
    let jobs: Vec<_> = tree
        .get("jobs")
        .into_iter()
        .flat_map(Node::effective_fields)
        .collect();
    let own = jobs.iter().filter(|job| has_a_guard(&job.value));
    let mut guarded: FxHashSet<_> = own.map(|job| job.key.as_str()).collect();
    for job in std::iter::repeat_n(&jobs, DEPTH).flatten() {
        let condition = job.value.text("if").unwrap_or_default();
        let runs_anyway = ["always()", "cancelled()", "failure()"]
            .iter()
            .any(|it| condition.contains(it));
        let mut needs = job
            .value
            .get("needs")
            .into_iter()
            .flat_map(one_or_many)
            .filter_map(Node::as_str);
        if !runs_anyway && needs.any(|name| guarded.contains(name)) {
            guarded.insert(&job.key);
        }
    }
    guarded
}

/// Whether the `if` of a job or a step keeps strangers out.
pub(super) fn has_a_guard(holder: &Node) -> bool {
    let condition = holder.text("if").unwrap_or_default().trim();
    guards(
        condition.trim_start_matches("${{").trim_end_matches("}}"),
        0,
    )
}

fn guards(condition: &str, depth: usize) -> bool {
    split(condition, "||").into_iter().all(|alternative| {
        split(alternative, "&&").into_iter().any(|term| {
            match term
                .trim()
                .strip_prefix('(')
                .and_then(|it| it.strip_suffix(')'))
            {
                Some(inner) => depth < DEPTH && guards(inner, depth + 1),
                None => is_a_guard(term.trim()),
            }
        })
    })
}

/// At each `operator` outside brackets and quotes.
fn split<'t>(text: &'t str, operator: &str) -> Vec<&'t str> {
    let (mut parts, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0, false);
    for (at, c) in text.char_indices() {
        match c {
            '\'' => is_quoted = !is_quoted,
            _ if is_quoted || at < start => {}
            '(' => depth += 1,
            ')' => depth -= 1,
            _ if depth == 0 && text[at..].starts_with(operator) => {
                parts.push(&text[start..at]);
                start = at + operator.len();
            }
            _ => {}
        }
    }
    parts.push(&text[start..]);
    parts
}

fn is_a_guard(term: &str) -> bool {
    // What a comment is searched for is no test of its author.
    let code: String = term.split('\'').step_by(2).collect();
    let has = |words: &[&str]| words.iter().any(|word| code.contains(word));
    let is_negated = code.starts_with('!') || code.contains("!=") || code.ends_with("== false");
    if has(&["author_association"]) {
        let names_strangers = ["NONE", "CONTRIBUTOR", "FIRST_TIME"]
            .iter()
            .any(|it| term.contains(it));
        return names_strangers == is_negated;
    }
    if has(&["event_name"]) {
        let mut words = term.split(|c: char| !c.is_alphanumeric() && c != '_');
        return !is_negated && !words.any(|word| lists(PUBLIC_EVENTS, word));
    }
    // Only those who may triage can set a label, and what another step works out is taken to be a check.
    has(&["needs.", "steps."])
        || (has(&[".fork"]) && is_negated)
        || (has(&[
            "actor",
            ".login",
            "label",
            "head.repo.full_name",
            "head.repo.id",
        ]) && !is_negated)
}
