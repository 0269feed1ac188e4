//! Which of the source's exports a skill names.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::total::{Measure, Percent};
use super::{Remark, Severity};
use crate::checks::drift::formats::pin::citation;
use crate::checks::drift::pinned::Pinning;
use crate::hosts::common::skill::Skill;
use crate::syntax::{Node, Span};
use crate::text::phrase::code;

const TYPE_WORDS: [&str; 6] = ["type", "interface", "enum", "struct", "trait", "protocol"];

/// The exports that `metadata.json` and the provenance map list.
pub(super) struct Exports<'a> {
    /// Each name, with its `export_type` in lower case.
    pub(super) kinds: BTreeMap<&'a str, String>,
    pub(super) in_metadata: usize,
    pub(super) in_map: usize,
    metadata: Option<&'a Node>,
    entries: usize,
}

/// A text, and the identifiers in it.
pub(super) struct Words<'a> {
    text: &'a str,
    identifiers: FxHashSet<&'a str>,
}

impl<'a> Words<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        Self {
            text,
            identifiers: text.split(|c| !is_in_identifier(c)).collect(),
        }
    }

    /// `add` is not in `address`.
    pub(super) fn has(&self, name: &str) -> bool {
        let mut parts = name
            .split(|c| !is_in_identifier(c))
            .filter(|part| !part.is_empty());
        parts.all(|part| self.identifiers.contains(part))
            && (self.identifiers.contains(name) || self.text.contains(name))
    }
}

fn is_in_identifier(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The skill's Markdown without its frontmatter and its citations, whose paths would name what it never explains.
pub(super) fn prose(skill: &Skill) -> String {
    let texts = skill.documents().enumerate().map(|(index, file)| {
        let body = if index == 0 {
            skill.frontmatter.body
        } else {
            file.content()
        };
        let spans = citation::inline(file)
            .into_iter()
            .map(|citation| citation.span);
        let blanks: Vec<(Span, &str)> = spans
            .filter(|span| body.contains(span.start))
            .map(|span| (span, " "))
            .collect();
        file.edited(body, &blanks)
    });
    texts.collect::<Vec<_>>().join("\n")
}

impl<'a> Exports<'a> {
    pub(super) fn of(pinning: &'a Pinning) -> Self {
        let metadata = pinning.metadata.as_ref().map(|record| &record.fields);
        let listed = |key| {
            metadata
                .and_then(|fields| fields.get(key))
                .map(Node::items)
                .filter(|items| !items.is_empty())
        };
        let name = |item: &'a Node| {
            item.as_str()
                .or_else(|| item.text("name"))
                .filter(|name| !name.trim().is_empty())
        };
        let names = listed("exports")
            .or_else(|| listed("libraries"))
            .unwrap_or_default()
            .iter()
            .filter_map(name);
        let mut kinds: BTreeMap<_, _> = names.map(|name| (name, String::new())).collect();
        let entries = pinning
            .provenance
            .as_ref()
            .map_or(&[][..], |map| map.entries());
        let typed = entries.iter().filter_map(|entry| {
            Some((
                entry.text("export_name")?,
                entry.text("export_type").unwrap_or_default().to_lowercase(),
            ))
        });
        let typed: BTreeMap<_, _> = typed.collect();
        let (in_metadata, in_map) = (kinds.len(), typed.len());
        kinds.extend(typed);
        Self {
            kinds,
            in_metadata,
            in_map,
            metadata,
            entries: entries.len(),
        }
    }

    fn stat(&self, key: &str) -> Option<usize> {
        self.metadata?.get("stats")?.text(key)?.parse().ok()
    }

    /// Export coverage and type coverage.
    pub(super) fn measure(
        &self,
        words: &Words<'_>,
        remarks: &mut Vec<Remark>,
    ) -> (Measure, Measure) {
        let (mut named, mut types, mut named_types) = (0, 0, 0);
        for (name, kind) in &self.kinds {
            let (is_named, is_type) = (
                words.has(name),
                TYPE_WORDS.iter().any(|word| kind.contains(word)),
            );
            named += usize::from(is_named);
            types += usize::from(is_type);
            named_types += usize::from(is_type && is_named);
            if !is_named {
                let severity = if is_type {
                    Severity::Medium
                } else {
                    Severity::Critical
                };
                remarks.push(Remark::new(
                    severity,
                    format!("The skill never names the export {}.", code(name)),
                ));
            }
        }
        let total = self
            .stat("effective_denominator")
            .filter(|&total| total > 0 && !self.kinds.is_empty());
        let measure = |part, total, what: &str, none| {
            Percent::share(part, total)
                .map(|score| (score, format!("{part} of {total} {what} are named")))
                .ok_or(none)
        };
        (
            measure(
                named,
                total.unwrap_or(self.kinds.len()),
                "exports",
                "nothing lists the exports",
            ),
            measure(named_types, types, "types", "no provenance entry is a type"),
        )
    }

    /// Whether the map and the metadata list numbers of exports that are over 5% apart.
    pub(super) fn lists_disagree(&self) -> bool {
        self.in_metadata > 0 && differ(self.in_map, self.in_metadata, 5)
    }

    /// Holds the counts that the metadata states against the lists.
    pub(super) fn cross_check(&self, remarks: &mut Vec<Remark>) {
        let listed = self
            .metadata
            .and_then(|fields| fields.get("exports"))
            .map(|list| list.items().len());
        let pairs = [
            ("exports_public_api", listed, "names in `exports`"),
            (
                "exports_documented",
                (self.entries > 0).then_some(self.entries),
                "provenance entries",
            ),
        ];
        let mut maxima = Vec::new();
        for (key, counted, what) in pairs {
            let Some((stated, counted)) = self.stat(key).zip(counted) else {
                continue;
            };
            maxima.push(stated.max(counted));
            if differ(stated, counted, 10) {
                remarks.push(Remark::new(
                    Severity::Medium,
                    format!("`{key}` is {stated}, but there are {counted} {what}."),
                ));
            }
        }
        if let [public, documented] = maxima[..]
            && differ(public, documented, 10)
        {
            remarks.push(Remark::new(
                Severity::Info,
                format!("The public API has {public} exports, and {documented} are recorded as documented."),
            ));
        }
    }
}

fn differ(a: usize, b: usize, percent: usize) -> bool {
    a.abs_diff(b).saturating_mul(100) > a.max(b).saturating_mul(percent)
}
