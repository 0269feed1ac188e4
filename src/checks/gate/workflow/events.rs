//! A workflow's `on`: its events, and the filters of each.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Written;
use super::globs::Globs;
use crate::checks::gate::weakening::Weakening;
use crate::checks::settings::named;
use crate::model::unit::Location;
use crate::syntax::{Node, Source, one_or_many};
use crate::text::phrase::code;

/// The kinds of activity after which a verdict can differ.
const PULL_TYPES: [&str; 3] = ["opened", "synchronize", "reopened"];
const REVIEW_TYPES: [&str; 2] = ["submitted", "dismissed"];

const DEFAULT_BRANCHES: [&str; 4] = ["main", "master", "trunk", "develop"];

/// By name.
pub(super) type Events = BTreeMap<String, Event>;

#[derive(Debug)]
pub(super) struct Event {
    pub(super) location: Location,
    filters: BTreeMap<String, Filter>,
}

#[derive(Debug)]
struct Filter {
    key: Written,
    globs: Globs,
}

pub(super) fn read(source: &Arc<Source>, on: &Node) -> Events {
    let at = |span| Location::Text(Arc::clone(source), span);
    let mut events = Events::new();
    for item in one_or_many(on) {
        if let Some(name) = item.as_str() {
            events.insert(
                name.to_owned(),
                Event {
                    location: at(item.span),
                    filters: BTreeMap::new(),
                },
            );
        }
    }
    for event in on.fields() {
        let mut filters = BTreeMap::new();
        for filter in event
            .value
            .fields()
            .iter()
            .filter(|filter| !filter.value.is_null())
        {
            let entries = one_or_many(&filter.value)
                .iter()
                .filter_map(Node::as_text)
                .map(str::to_owned)
                .collect();
            let key = Written {
                text: filter.key.as_str().into(),
                location: at(filter.key_span),
            };
            filters.insert(
                filter.key.to_string(),
                Filter {
                    key,
                    globs: Globs::new(entries),
                },
            );
        }
        events.insert(
            event.key.to_string(),
            Event {
                location: at(event.key_span),
                filters,
            },
        );
    }
    events
}

/// The name of the event of `events` that does the work of the one called `name`.
pub(super) fn successor<'a>(events: &Events, name: &'a str) -> Option<&'a str> {
    let twin = match name {
        "pull_request" => "pull_request_target",
        "pull_request_target" => "pull_request",
        _ => name,
    };
    [name, twin]
        .into_iter()
        .find(|name| events.contains_key(*name))
}

/// The filters by which `events` fire less often than `old`, which is called `name`. `None` if none does its work.
pub(super) fn narrowed(name: &str, old: &Event, events: &Events) -> Option<Vec<Weakening>> {
    let new = events.get(successor(events, name)?)?;
    let is_for_alerts = name == "push" && successor(events, "pull_request").is_some();
    let mut found = Vec::new();
    for Filter { key, globs } in new.filters.values() {
        let had = old.filters.get(&*key.text).map(|filter| &filter.globs);
        let effect = match &*key.text {
            // Pull requests have a run of their own, so pushes matter only on the default branch.
            "branches" if is_for_alerts && DEFAULT_BRANCHES.iter().any(|it| globs.lists(it)) => {
                None
            }
            "paths" | "branches" => fewer(had, globs),
            "paths-ignore" | "branches-ignore" => skipped(had, globs.entries.iter()),
            "types" => lost_types(name, had.map(|had| &had.entries[..]), &globs.entries),
            "tags" | "tags-ignore" if new.is_for_tags_alone() && !old.is_for_tags_alone() => {
                Some("no longer runs for branches".to_owned())
            }
            _ => None,
        };
        found.extend(effect.map(|effect| Weakening {
            key: format!("on.{name}.{}", key.text),
            words: format!(
                "filters {} by {}, so that skillwire {effect}",
                code(name),
                code(&key.text)
            ),
            location: key.location.clone(),
        }));
    }
    Some(found)
}

impl Event {
    fn is_for_tags_alone(&self) -> bool {
        let has = |start: &str| self.filters.keys().any(|key| key.starts_with(start));
        has("tags") && !has("branches")
    }
}

/// For a list of what is included. With none, everything is.
fn fewer(had: Option<&Globs>, has: &Globs) -> Option<String> {
    let exceptions = has.entries.iter().filter(|entry| entry.starts_with('!'));
    let excepted = skipped(had, exceptions);
    let Some(had) = had else {
        return if has.covers("**") {
            excepted
        } else {
            Some(format!("runs only for {}", named(&has.entries)))
        };
    };
    let lost: Vec<_> = had
        .entries
        .iter()
        .filter(|entry| !entry.starts_with('!') && !has.covers(entry))
        .collect();
    if lost.is_empty() {
        excepted
    } else {
        Some(format!("no longer runs for {}", named(&lost)))
    }
}

/// For a list of what is left out.
fn skipped<'a>(had: Option<&Globs>, has: impl Iterator<Item = &'a String>) -> Option<String> {
    let added: Vec<_> = has
        .filter(|entry| had.is_none_or(|had| !had.covers(entry)))
        .map(|entry| entry.trim_start_matches('!'))
        .collect();
    (!added.is_empty()).then(|| format!("skips {}", named(&added)))
}

fn lost_types(event: &str, had: Option<&[String]>, has: &[String]) -> Option<String> {
    let needed: &[&str] = match event {
        "pull_request" | "pull_request_target" => &PULL_TYPES,
        "pull_request_review" => &REVIEW_TYPES,
        "workflow_run" => &["completed"],
        _ => &[],
    };
    let lists = |list: &[String], name: &str| list.iter().any(|entry| entry == name);
    let lost: Vec<_> = needed
        .iter()
        .filter(|name| had.is_none_or(|had| lists(had, name)) && !lists(has, name))
        .collect();
    (!lost.is_empty()).then(|| format!("no longer runs on {}", named(&lost)))
}
