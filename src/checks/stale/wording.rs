//! A group of stale mentions as a finding.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::groups::Group;
use super::loss::{Kind, Loss, StaleMention};
use super::trees::is_vacant;
use crate::checks::{Fix, ForeignEdit, Reporter};
use crate::model::change::Changes;
use crate::model::finding::{Line, PLACES_IN_MESSAGE};
use crate::model::unit::Location;
use crate::syntax::Span;
use crate::text::paths;
use crate::text::phrase::{code, count, short_list};

/// How many of the things that one cause takes a message names.
const LOSSES_IN_MESSAGE: usize = 3;

impl Loss {
    /// "the flag `--fast` of `fill.py`"
    pub(crate) fn described(&self) -> String {
        let noun = self
            .noun
            .map(|noun| format!("the {noun} "))
            .unwrap_or_default();
        let holder = self
            .holder
            .as_deref()
            .map(|holder| format!(" of {}", code(holder)));
        format!("{noun}{}{}", code(&self.name), holder.unwrap_or_default())
    }

    pub(crate) fn successor(&self) -> Option<&str> {
        Some(&self.removal.successor.as_ref()?.text)
    }

    /// What a change does to it: "renames `a` to `b`".
    fn deed(&self) -> String {
        let (it, is_path) = (self.described(), self.kind == Kind::Path);
        match &self.removal.successor {
            Some(new) if is_path => format!("moves {it} to {}", code(&new.text)),
            Some(new) if new.is_certain => format!("renames {it} to {}", code(&new.text)),
            Some(new) => format!("replaces {it} with {}", code(&new.text)),
            None => format!("removes {it}"),
        }
    }
}

impl StaleMention {
    /// An entry of `data.places`.
    pub(crate) fn to_json(&self) -> Value {
        json!({
            "path": self.page.path,
            "line": self.line(),
            "written": self.page.slice(self.span),
            "replacement": self.rewrite.as_ref().map(|it| &it.text),
        })
    }
}

pub(super) fn report(group: &Group, change: &dyn Changes, report: &mut Reporter) {
    let leading = group
        .mentions
        .iter()
        .filter(|it| it.loss.kind == group.kind);
    let losses: BTreeMap<_, _> = leading
        .map(|it| ((&it.loss.name, &it.loss.holder), &*it.loss))
        .collect();
    let losses: Vec<_> = losses.into_values().collect();
    let (Some(loss), Some(first)) = (losses.first(), group.mentions.first()) else {
        return;
    };
    let line = |mention: &StaleMention| Line {
        path: mention.page.path.clone(),
        number: mention.line(),
    };
    let mut places: Vec<_> = group.mentions.iter().map(line).collect();
    places.dedup();
    let shown = places
        .iter()
        .map(|place| code_whole(&format!("{}:{}", place.path, place.number)));
    let shown = short_list(shown, PLACES_IN_MESSAGE);
    let is_one_thing =
        losses.len() == 1 && group.mentions.iter().all(|it| it.loss.kind == group.kind);
    let effect = match places.len() {
        1 if losses.len() == 1 => format!("{shown} {}", first.claim),
        1 => format!("{shown} still names what was there"),
        all if is_one_thing => format!("{} still name it: {shown}", count(all, "place")),
        all => format!("{} still name what was there: {shown}", count(all, "place")),
    };
    let location = match group.silenced_at {
        Some(at) => Location::Text(Arc::clone(&first.page), Span::point(at)),
        None => loss.removal.location.clone(),
    };
    let fix = fix(&group.mentions).filter(|_| group.silenced_at.is_none());
    let those = if places.len() == 1 {
        "that line"
    } else {
        "those lines"
    };
    let help = match loss.successor() {
        Some(_) => format!("Write the new name in {those}, or an agent will follow the old one."),
        None => format!("Update or remove {those}, or an agent will look for what is not there."),
    };
    let finding = report
        .location(
            location,
            format!("This change {}, but {effect}.", deed(&losses, change)),
        )
        .subject(&loss.removal.cause)
        .help(help)
        .data(
            "gone",
            losses
                .iter()
                .map(|loss| loss.name.as_str())
                .collect::<Value>(),
        )
        .data(
            "places",
            group
                .mentions
                .iter()
                .map(StaleMention::to_json)
                .collect::<Value>(),
        )
        .fix(fix);
    finding.places = places;
}

/// A place is of no use without its end, so a long one loses its start.
fn code_whole(place: &str) -> String {
    const KEPT: usize = 110;
    match place.char_indices().rev().nth(KEPT) {
        Some((at, _)) => code(&format!("…{}", &place[at..])),
        None => code(place),
    }
}

fn deed(losses: &[&Loss], change: &dyn Changes) -> String {
    let [first, _, ..] = losses else {
        return losses.iter().map(|loss| loss.deed()).collect();
    };
    let holds_all = |dir: &&str| losses.iter().all(|loss| paths::within(dir, &loss.name));
    let common = paths::upwards(&first.name).find(holds_all);
    let common = common.filter(|dir| first.kind == Kind::Path && is_vacant(change.head(), dir));
    let kept = losses
        .iter()
        .filter(|loss| loss.successor().is_some())
        .count();
    if let Some(dir) = common.filter(|_| kept == losses.len())
        && let Some(new) = change.moved_to(dir)
    {
        return format!("moves {} to {}", code(dir), code(&new));
    }
    let moves = if first.kind == Kind::Path {
        "moves"
    } else {
        "renames"
    };
    let verb = match kept {
        0 => "removes".to_owned(),
        _ if kept == losses.len() => moves.to_owned(),
        _ => format!("{moves} or removes"),
    };
    format!(
        "{verb} {}",
        short_list(
            losses.iter().map(|loss| loss.described()),
            LOSSES_IN_MESSAGE
        )
    )
}

/// The rewrites that are certain, or else the likely ones as a suggestion.
fn fix(mentions: &[StaleMention]) -> Option<Fix> {
    let rewrites = mentions
        .iter()
        .filter_map(|it| Some((it, it.rewrite.as_ref()?)));
    let safe = rewrites.clone().any(|(_, rewrite)| rewrite.is_certain);
    let edits: Vec<_> = rewrites
        .filter(|(_, rewrite)| rewrite.is_certain == safe)
        .map(|(mention, rewrite)| ForeignEdit {
            source: Arc::clone(&mention.page),
            span: mention.span,
            text: rewrite.text.clone(),
        })
        .collect();
    let first = edits.first()?;
    let written = match edits.iter().all(|edit| edit.text == first.text) {
        true => code(&first.text),
        false => "the new names".to_owned(),
    };
    let title = format!("Write {written} in {}", count(edits.len(), "place"));
    Some(Fix {
        safe,
        is_partial: edits.len() < mentions.len(),
        elsewhere: edits,
        ..Fix::titled(title)
    })
}
