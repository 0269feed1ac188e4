//! What `skillwire tripwires` prints.

use serde_json::{Value, json};

use super::formats::Wire;
use super::formats::wording::{NOT_ENFORCED, source_line};
use crate::model::describe;
use crate::model::gap::{Gap, Provenance};
use crate::text::format::Format;
use crate::text::markdown::escape;
use crate::text::phrase::{code, count, list, short_list};
use crate::text::{inert, json};

/// How many paths a line for people names.
const NAMED: usize = 20;

pub(crate) struct Listing {
    /// What was asked about; nothing, for all wires.
    pub(crate) paths: Vec<String>,
    /// Each with the paths that it spans, the strictest first.
    pub(crate) wires: Vec<(Wire, Vec<String>)>,
    /// The number of wires that were read.
    pub(crate) total: usize,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) sources: Vec<Provenance>,
}

impl Listing {
    pub(crate) fn render(&self, format: Format) -> String {
        let wires = self
            .wires
            .iter()
            .map(|(wire, files)| wire.to_json(&Vec::from_iter(files.iter().map(String::as_str))));
        let mut rest = json!({
            "schema_version": "1", "paths": self.paths, "total": self.total, "gaps": self.gaps, "sources": self.sources,
        });
        match format {
            Format::Json => {
                rest["wires"] = wires.map(Value::Object).collect();
                json::document(&rest)
            }
            Format::Jsonl => {
                let typed = |kind: &str, mut value: Value| {
                    value["type"] = kind.into();
                    json::line(&value)
                };
                wires
                    .map(|wire| typed("wire", wire.into()))
                    .chain([typed("summary", rest)])
                    .collect()
            }
            Format::Markdown => self.for_people(escape::inline, "- "),
            _ => self.for_people(inert::log_text, "  "),
        }
    }

    /// Each line starts with words of our own, and `escaped` makes the rest of it harmless.
    fn for_people(&self, escaped: fn(&str) -> String, bullet: &str) -> String {
        let mut blocks = Vec::new();
        for (wire, files) in &self.wires {
            let title = escaped(&format!(
                "Tripwire {} declares {}",
                code(&wire.name),
                wire.declared_effect()
            ));
            let details = details(wire, files)
                .into_iter()
                .map(|detail| format!("\n{bullet}{}", escaped(&detail)));
            blocks.push(std::iter::once(title).chain(details).collect::<String>());
        }
        blocks.extend(
            self.gaps
                .iter()
                .map(|gap| escaped(&describe::whole_gap(gap))),
        );
        let sources = self
            .sources
            .iter()
            .map(|source| format!("\n{bullet}Source: {}", escaped(&source_line(source))));
        blocks.push(
            std::iter::once(escaped(&self.outcome()))
                .chain(sources)
                .collect(),
        );
        blocks.join("\n\n") + "\n"
    }

    fn outcome(&self) -> String {
        let (found, all, paths) = (
            self.wires.len(),
            count(self.total, "tripwire"),
            quoted(&self.paths),
        );
        match (self.total, found, self.gaps.is_empty()) {
            (0, _, true) => "No tripwires are declared.".to_owned(),
            (0, _, false) => {
                "No tripwires could be read, so it is unknown which paths they cover.".to_owned()
            }
            _ if self.paths.is_empty() => format!("Found {all}. {NOT_ENFORCED}"),
            (_, 0, true) => format!("No tripwire covers {paths} ({} read).", self.total),
            (_, 0, false) => {
                format!("Of {all} read, none covers {paths}, but see what was not checked.")
            }
            _ => {
                format!(
                    "Of {all}, {found} cover{} {paths}. {NOT_ENFORCED}",
                    if found == 1 { "s" } else { "" }
                )
            }
        }
    }
}

fn quoted(items: &[String]) -> String {
    short_list(items.iter().map(|item| code(item)), NAMED)
}

fn details(wire: &Wire, files: &[String]) -> Vec<String> {
    let lines = [
        ("Claim", wire.short_claim().unwrap_or_default()),
        ("Globs", list(wire.paths().into_iter().map(code))),
        ("Covers", quoted(files)),
        ("Approvers", quoted(&wire.approvers)),
        (
            "Nearest known effect",
            wire.likely_effect().map(code).unwrap_or_default(),
        ),
        ("Placement", wire.placement()),
        ("From", wire.origin.described()),
    ];
    let lines = lines
        .into_iter()
        .chain(wire.defects().map(|defect| ("Defect", defect.to_string())));
    lines
        .filter(|(_, text)| !text.is_empty())
        .map(|(label, text)| format!("{label}: {text}"))
        .collect()
}
