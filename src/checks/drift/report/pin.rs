//! What `skillwire pin` did.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use crate::checks::drift::pinned::Tally;
use crate::text::inert::log_text;
use crate::text::phrase::{code, count, list, short_list};

/// The result of `skillwire pin`.
#[derive(Debug, Serialize)]
pub(crate) struct Pinned {
    pub(crate) schema_version: &'static str,
    pub(crate) skill: String,
    pub(crate) status: PinStatus,
    pub(crate) pins: Vec<Move>,
    pub(crate) records_blobs: bool,
    /// From the old pin to the new.
    pub(crate) counts: Tally,
    /// Those that are not the same.
    pub(crate) citations: Value,
    /// What the new pin watches. Empty if it stopped.
    pub(crate) watches: Watched,
    /// A sentence for each change that the author must have checked.
    pub(crate) to_check: Vec<String>,
    /// A sentence for each citation that has no place to move to.
    pub(crate) left_as_written: Vec<String>,
    /// What stops it because another skill has the file too.
    pub(crate) shared: Vec<SharedFile>,
    pub(crate) files: Vec<String>,
    pub(crate) diff: Option<String>,
}

/// A skill's citations, or else what its text names of the source.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Watched {
    pub(crate) citations: usize,
    pub(crate) paths: BTreeSet<String>,
    pub(crate) symbols: BTreeSet<String>,
    pub(crate) modules: BTreeSet<String>,
    /// What it names of this repository that is newer than the commit which it can safely pin.
    pub(crate) unmerged: BTreeSet<String>,
}

impl Watched {
    fn sentences(&self) -> Vec<String> {
        let named = [
            ("path", &self.paths),
            ("symbol", &self.symbols),
            ("imported module", &self.modules),
        ];
        let named = named
            .into_iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(noun, names)| {
                format!(
                    "{} ({})",
                    count(names.len(), noun),
                    short_list(names.iter().map(|it| code(it)), 3)
                )
            });
        let cited = (self.citations > 0).then(|| count(self.citations, "citation"));
        let watched = Some(list(cited.into_iter().chain(named))).filter(|all| !all.is_empty());
        let mut sentences = Vec::from_iter(watched.map(|all| format!("The pin watches {all}.")));
        if !self.unmerged.is_empty() {
            sentences.push(format!(
                "The pin does not watch {} yet, which the pinned commit lacks. A later commit is not pinned, \
                 because a squash merge could drop it. Pin again once this work is merged.",
                short_list(self.unmerged.iter().map(|it| code(it)), 5)
            ));
        } else if sentences.is_empty() {
            sentences.push("The pin watches nothing yet: the skill names no path, symbol or import of its source. Name some in code spans or examples, or cite lines as `[SRC:path:L8]`.".to_owned());
        }
        sentences
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum PinStatus {
    Written,
    DryRun,
    Unchanged,
    Stopped,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Move {
    pub(crate) repository: Option<String>,
    pub(crate) from: Option<String>,
    pub(crate) to: String,
}

#[derive(Debug, Serialize)]
pub(crate) struct SharedFile {
    pub(crate) path: String,
    /// The other skill's directory.
    pub(crate) skill: String,
}

impl Pinned {
    pub(crate) fn text(&self) -> String {
        let skill = &self.skill;
        let listed = |title: &str, items: &[String]| -> Vec<String> {
            items
                .first()
                .map(|_| title.to_owned())
                .into_iter()
                .chain(items.iter().map(|item| format!("  - {item}")))
                .collect()
        };
        let mut lines = Vec::new();
        if !self.shared.is_empty() {
            let shared = |SharedFile { path, skill }: &SharedFile| {
                format!(
                    "{path} is also a file of the skill in {}",
                    if skill.is_empty() { "." } else { skill }
                )
            };
            lines.extend(listed(
                &format!(
                    "Moving the pin of {skill} would edit what another skill shares through a link:"
                ),
                &self.shared.iter().map(shared).collect::<Vec<_>>(),
            ));
            lines.push("Nothing was written. Replace the link with a copy, so that each skill's line numbers can follow its own pin, and run this again.".to_owned());
        } else if self.status == PinStatus::Stopped {
            lines.extend(listed(
                &format!("The source of {skill} changed where the skill relies on it:"),
                &self.to_check,
            ));
            lines.push(match self.counts.checked() {
                0 => "Nothing was written. Update the skill and run this again, or pass --accept-changed if it is right as it is.",
                _ => "Nothing was written. Check what the skill says about these, leave their line numbers as \
                     they are, and run this again with --accept-changed.",
            }.to_owned());
        } else {
            let verb = match self.status {
                PinStatus::Written => "Pinned",
                PinStatus::DryRun => "Would pin",
                _ => "Already pinned:",
            };
            for Move {
                repository,
                from,
                to,
            } in &self.pins
            {
                let was = from
                    .as_ref()
                    .filter(|from| *from != to)
                    .map(|from| format!(" (was {from:.7})"))
                    .unwrap_or_default();
                lines.push(format!(
                    "{verb} {skill} to {to:.7} of {}{was}.",
                    repository.as_deref().unwrap_or("this repository")
                ));
            }
            let Tally {
                same,
                moved,
                changed,
                ..
            } = self.counts;
            let tense = if self.status == PinStatus::DryRun {
                "to edit"
            } else {
                "edited"
            };
            let edited = format!("{} {tense}.", count(self.files.len(), "file"));
            lines.push(match self.watches.citations {
                0 => edited,
                _ => format!("Citations: {same} same, {moved} moved, {changed} changed and accepted. {edited}"),
            });
            lines.extend(self.watches.sentences());
            lines.extend(self.records_blobs.then(|| {
                "The git blob ids of the cited files are recorded too, since a squash merge may drop that commit."
                    .to_owned()
            }));
            lines.extend(listed(
                "Left as they are written; correct or remove them:",
                &self.left_as_written,
            ));
        }
        self.diff.clone().unwrap_or_default()
            + &lines
                .iter()
                .map(|line| log_text(line) + "\n")
                .collect::<String>()
    }
}
