//! How findings, `pin` and `test` speak of a pinned skill.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Compared, Drift, Edited, Fate, Followed, Origin, Tally};
use crate::checks::drift::formats::pin::{self, Citation, Form, Pin};
use crate::checks::drift::report::pin::Watched;
use crate::checks::stale::{Kind, StaleMention};
use crate::text::digest::short;
use crate::text::phrase::{code, list, shell_word};

/// How many citations a message spells out. `data` holds them all.
const SPELT_OUT: usize = 5;

impl Pin {
    /// Its commit as a code span, cut as git cuts it.
    pub(crate) fn shown(&self) -> String {
        code(if self.is_id() {
            short(&self.commit)
        } else {
            &self.commit
        })
    }

    pub(crate) fn source_name(&self) -> String {
        self.repository
            .as_ref()
            .map_or_else(|| "this repository".to_owned(), |one| code(&one.name()))
    }
}

impl Drift {
    /// The `drift` of a unit in the report.
    pub(crate) fn summary(&self) -> Value {
        let tally = Tally::of(&self.followed);
        let found = |form: fn(Form) -> bool| {
            self.pinning
                .citations
                .iter()
                .filter(|one| form(one.form))
                .count()
        };
        let pin = |(pin, source): (&Pin, &Compared)| {
            let from = match source.origin {
                Origin::Own => Some("self"),
                Origin::Checkout(_) => Some("checkout"),
                Origin::Submodule(_) => Some("submodule"),
                Origin::Fetched => Some("fetch"),
                Origin::Nowhere => None,
            };
            let repository = pin.repository.as_ref().map(|one| one.name());
            json!({"repository": repository, "commit": pin.commit, "file": pin.file.path, "source": from, "compared": source.head, "newer_tag": source.newer_tag})
        };
        json!({
            "guard": self.guard,
            "citations": tally,
            "unchecked": self.followed.len() - tally.checked(),
            "mentions": self.mentions.as_ref().map(|mentions| json!({
                "stale": mentions.stale.iter().map(|(_, it)| (&it.page.path, it.line())).collect::<BTreeSet<_>>().len(),
                "holding": mentions.lines().map(|lines| lines.holding),
            })),
            "guard_detail": self.guard_line(),
            "pins": self.pinning.pins.iter().zip(&self.sources).map(pin).collect::<Vec<_>>(),
            "found": {
                "inline": found(|form| form == Form::Inline),
                "permalinks": found(|form| matches!(form, Form::Permalink(_))),
                "provenance": found(|form| form == Form::Entry),
                "paths": found(|form| form == Form::Watched),
                "copies": self.pinning.copies().len(),
            },
        })
    }

    /// "in `acme/sdk` since the pin `3c048aa`", for the citations with some fate.
    pub(crate) fn since(&self, wanted: fn(&Fate) -> bool) -> String {
        let pins = self
            .followed
            .iter()
            .filter(|one| wanted(&one.fate))
            .filter_map(|one| self.pinning.pins.get(one.pin));
        let each: BTreeSet<_> = pins
            .map(|pin| format!("in {} since the pin {}", pin.source_name(), pin.shown()))
            .collect();
        list(each)
    }

    /// Every checkout that is not at its pin, and the two ways on.
    pub(crate) fn halt(&self) -> (String, String) {
        let location = |source: &Compared| match &source.origin {
            Origin::Checkout(dir) | Origin::Submodule(dir) => dir.clone(),
            _ => String::new(),
        };
        let state = |(pin, source): (&Pin, &Compared)| {
            format!(
                "The skill is pinned to {} of {} (ref {}), but the {} {} is at {}.",
                code(&pin.commit),
                pin.repository
                    .as_ref()
                    .map_or_else(|| "its source".to_owned(), |_| pin.source_name()),
                self.pinning
                    .text(pin::REF)
                    .map_or_else(|| "unset".to_owned(), code),
                if matches!(source.origin, Origin::Submodule(_)) {
                    "submodule"
                } else {
                    "checkout"
                },
                code(&location(source)),
                code(source.head.as_deref().unwrap_or_default()),
            )
        };
        // A command is of use only whole, which `code` does not promise.
        let back = |(_, source): (&Pin, &Compared)| {
            let to = if source.way_back.starts_with('-') {
                "PIN"
            } else {
                &source.way_back
            };
            let command = format!(
                "git -C {} checkout {}",
                shell_word(&location(source)),
                shell_word(to)
            );
            format!("`{}`", command.replace(['`', '\n', '\r'], "?"))
        };
        let remedy = format!(
            "Run {}, or pass `--allow-workspace-drift` to go on.",
            list(self.mismatches().map(back))
        );
        (
            self.mismatches().map(state).collect::<Vec<_>>().join(" "),
            remedy,
        )
    }
}

/// A sentence for each of the first few different things that happened to `citations`.
pub(crate) fn recount<'a>(citations: impl Iterator<Item = (&'a Citation, &'a Followed)>) -> String {
    let mut seen = BTreeSet::new();
    let mut distinct = Vec::new();
    for (citation, followed) in citations {
        if seen.insert(citation.target()) {
            distinct.push((citation, followed));
        }
    }
    let mut sentences: Vec<_> = distinct
        .iter()
        .take(SPELT_OUT)
        .map(|(citation, one)| sentence(citation, &one.fate))
        .collect();
    if distinct.len() > SPELT_OUT {
        sentences.push(format!("And {} more.", distinct.len() - SPELT_OUT));
    }
    sentences.join(" ")
}

pub(crate) fn sentence(citation: &Citation, fate: &Fate) -> String {
    let target = code(&citation.target());
    match fate {
        Fate::Same => format!("{target} is the same."),
        Fate::Unchecked => format!("{target} was not checked."),
        Fate::Invalid(cause) => format!("{target}: {cause}."),
        Fate::Moved(now) => format!("{target} is now {}.", code(&now.target())),
        Fate::Changed(edited) => {
            let Edited {
                now,
                difference: [old, new],
                location,
                ..
            } = &**edited;
            let within = location
                .as_ref()
                .map(|location| location.path())
                .filter(|path| citation.lines.is_none() && *path != citation.path);
            let target = within.map_or(target.clone(), |path| {
                format!("{target}, in {},", code(path))
            });
            let trims = old.trim() != new.trim();
            let [old, new] = [old, new].map(|text| {
                let text = if trims { text.trim() } else { text };
                (!text.is_empty()).then(|| code(text))
            });
            match (old, new, now) {
                (Some(old), _, None) => format!("{target} was {old} and is gone."),
                (None, _, None) => format!("{target} is gone."),
                (Some(old), Some(new), _) => format!("{target} was {old} and is now {new}."),
                (Some(old), None, _) => format!("{target} lost {old}."),
                (None, Some(new), _) => format!("{target} gained {new}."),
                (None, None, _) => format!("{target} changed."),
            }
        }
    }
}

/// One citation, for programs.
pub(crate) fn detail(citation: &Citation, fate: &Fate) -> Value {
    let (status, now, edited, reason) = match fate {
        Fate::Same => ("same", None, None, None),
        Fate::Moved(now) => ("moved", Some(now), None, None),
        Fate::Changed(edited) => ("changed", edited.now.as_ref(), Some(edited), None),
        Fate::Invalid(reason) => ("invalid", None, None, Some(reason)),
        Fate::Unchecked => ("unchecked", None, None, None),
    };
    json!({
        "status": status,
        "cited_in": citation.file.path,
        "cited_on_line": citation.file.line_of(citation.span.start),
        "path": citation.path,
        "lines": citation.lines,
        "new_path": now.map(|now| &now.path),
        "new_lines": now.and_then(|now| now.lines),
        "old_text": edited.map(|edited| &edited.old),
        "new_text": edited.map(|edited| &edited.new),
        "reason": reason,
    })
}

pub(crate) fn details<'a>(citations: impl Iterator<Item = (&'a Citation, &'a Followed)>) -> Value {
    citations
        .map(|(citation, one)| detail(citation, &one.fate))
        .collect()
}

/// "the export `a` of `b` is gone"
pub(crate) fn loss(mention: &StaleMention) -> String {
    let it = mention.loss.described();
    match mention.loss.successor() {
        Some(new) => format!("{it} is now {}", code(new)),
        None => format!("{it} is gone"),
    }
}

/// A sentence for each thing that went, at the first place that names it.
pub(crate) fn losses<'a>(mentions: impl Iterator<Item = &'a StaleMention>) -> Vec<String> {
    let mut told = BTreeSet::new();
    let first = mentions.filter(|mention| told.insert(mention.loss.described()));
    first
        .map(|it| format!("{}:{}: {}.", it.page.path, it.line(), loss(it)))
        .collect()
}

/// The names among `mentions`, for each kind that a pin watches.
pub(crate) fn watched(mentions: &[StaleMention]) -> Watched {
    let of = |kind| {
        let names = mentions
            .iter()
            .filter(|it| it.loss.kind == kind)
            .map(|it| it.loss.name.clone());
        names.collect()
    };
    Watched {
        paths: of(Kind::Path),
        symbols: of(Kind::Symbol),
        modules: of(Kind::Import),
        ..Watched::default()
    }
}
