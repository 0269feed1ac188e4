//! The verb that governs a path. Only English is known: in other languages a path is merely named.

use super::Intent;
use super::words::{Break, CODE, Words};

const RUNS: [&str; 5] = ["execute", "invoke", "rerun", "re-run", "run"];
const READS: [&str; 7] = [
    "consult", "follow", "load", "re-read", "read", "reread", "study",
];
const LOOKS: [&str; 2] = ["refer", "see"];
const USES: [&str; 11] = [
    "apply", "call", "check", "copy", "import", "inspect", "look", "open", "review", "source",
    "use",
];
/// With "to", these send the agent on to another page.
const DIRECTS: [&str; 6] = ["defer", "delegate", "go", "route", "switch", "turn"];
/// These tie a path to whatever order the sentence gives.
const MEANS: [&str; 7] = [
    "according",
    "following",
    "per",
    "reading",
    "running",
    "using",
    "via",
];
const WRITES: [&str; 21] = [
    "add", "append", "cache", "clone", "create", "download", "emit", "export", "extract",
    "generate", "install", "make", "move", "output", "place", "produce", "put", "record", "save",
    "store", "write",
];
/// Forms that are no noun, and so count in any place.
const WRITTEN: [&str; 17] = [
    "appended",
    "create",
    "created",
    "creates",
    "emits",
    "generate",
    "generates",
    "installed",
    "outputs",
    "produces",
    "save",
    "saved",
    "saves",
    "stores",
    "write",
    "writes",
    "written",
];
/// What stands right before the place that something is written to.
const BEFORE_A_DESTINATION: [&str; 12] = [
    CODE, "and", "as", "at", "called", "file", "in", "inside", "into", "named", "to", "under",
];
/// These say where something is found, so a verb before them has another object.
const LOCATES: [&str; 13] = [
    "are",
    "defined",
    "described",
    "documented",
    "explained",
    "is",
    "listed",
    "live",
    "lives",
    "outlined",
    "shown",
    "specified",
    "unlike",
];
const NEGATIONS: [&str; 6] = ["avoid", "don't", "never", "no", "not", "without"];
/// How many words a verb of writing may stand from its destination.
const WRITE_REACH: usize = 12;

/// What the sentence `before` a path says to do with it.
pub(super) fn governing(before: &Words) -> Option<Intent> {
    let mut is_in_label = before.end >= Break::Label;
    let mut is_a_source = false;
    if before.last(0) == "to" && DIRECTS.contains(&before.last(1)) {
        return Some(Intent::Named);
    }
    // In "If they want to write tests, look in" the condition's verb has an object of its own.
    let opens_with_a_condition = before.has_at(0, "if") || before.has_at(0, "when");
    let mut later_words = before.list.iter().skip(1);
    let condition = later_words.position(|word| word.after != Break::None);
    let main_clause = before.list.len()
        - condition
            .filter(|_| opens_with_a_condition)
            .map_or(0, |at| at + 1);
    for (back, word) in before.list.iter().rev().enumerate() {
        let text = word.text.as_str();
        let is_transfer = text == "copy" && matches!(before.last(0), "to" | "into" | "as");
        let writes = back < main_clause
            && (WRITTEN.contains(&text) || word.may_order && WRITES.contains(&text));
        // In "Create a form: `forms.md`" the verb is the topic of the file.
        let leads_to_it = BEFORE_A_DESTINATION.contains(&before.last(0))
            || back == 0 && (!is_in_label || text.starts_with("output"));
        if (writes || is_transfer) && leads_to_it && !is_a_source && back < WRITE_REACH {
            return Some(Intent::Output);
        }
        let is_negated = || (1..=2).any(|more| NEGATIONS.contains(&before.last(back + more)));
        let order = match text {
            _ if LOCATES.contains(&text) && !is_in_label => {
                is_a_source = true;
                None
            }
            _ if MEANS.contains(&text) && !is_in_label && back < 5 => Some(Intent::Consulted),
            _ if !word.may_order => None,
            _ if READS.contains(&text) => Some(Intent::Needed),
            _ if LOOKS.contains(&text) => Some(Intent::Consulted),
            _ if is_in_label && back > 0 => None,
            _ if RUNS.contains(&text) => Some(Intent::Needed),
            _ if USES.contains(&text) => Some(Intent::Consulted),
            _ if writes && is_a_source => Some(Intent::Consulted),
            _ => None,
        };
        if let Some(order) = order {
            // The further a verb stands from the path, the likelier it has another object.
            return Some(match order {
                _ if is_negated() => Intent::Named,
                Intent::Needed if is_a_source || back > 8 => Intent::Consulted,
                _ => order,
            });
        }
        is_a_source |= text == "from";
        is_in_label |= word.after >= Break::Label;
    }
    None
}

/// What the sentence that brings in a list, or the head of a column, says to do with each entry.
pub(super) fn of_a_lead_in(lead_in: &Words) -> Option<Intent> {
    lead_in.list.iter().rev().find_map(|word| {
        let text = word.text.as_str();
        match text {
            _ if WRITTEN.contains(&text) => Some(Intent::Output),
            _ if !word.may_order => None,
            _ if WRITES.contains(&text) => Some(Intent::Output),
            _ if lead_in.has(&NEGATIONS) => None,
            _ if READS.contains(&text) || RUNS.contains(&text) => Some(Intent::Needed),
            _ if LOOKS.contains(&text) => Some(Intent::Consulted),
            _ => None,
        }
    })
}

/// An order that comes `after` its path, as in "`forms.md`: read this first".
pub(super) fn trailing(after: &Words) -> Option<Intent> {
    const FOLLOWERS: [&str; 7] = ["before", "first", "if", "it", "only", "this", "when"];
    let is_order = after.list.array_windows().any(|[verb, next]| {
        verb.may_order
            && (READS.contains(&verb.text.as_str()) || RUNS.contains(&verb.text.as_str()))
            && FOLLOWERS.contains(&next.text.as_str())
    });
    (is_order && !after.has(&NEGATIONS)).then_some(Intent::Needed)
}

/// Whether a heading is a step to take, as "Write the release notes" is.
pub(super) fn gives_an_order(heading: &Words) -> bool {
    heading.has(&WRITES) || heading.has(&["draft", "prepare", "step", "update"])
}

/// Whether the sentence `before` a script is an order to do something with it, as "Validate with" is.
pub(super) fn names_a_means(before: &Words) -> bool {
    const NO_ORDER: [&str; 10] = [
        CODE, "a", "an", "compare", "it", "its", "the", "this", "together", "with",
    ];
    let clause = before.list.iter().rfind(|word| word.after != Break::None);
    let is_order =
        |verb: &str| !NO_ORDER.contains(&verb) && !verb.ends_with('s') && !verb.ends_with("ed");
    before.last(0) == "with"
        && clause.is_some_and(|verb| is_order(&verb.text))
        && !before.has(&NEGATIONS)
}
