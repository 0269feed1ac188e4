//! The files of a skill with its pin moved. They are read back in memory before any reaches the disk.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use super::LoadSkill;
use crate::checks::content;
use crate::checks::drift::formats::pin::edit::{self, Edit};
use crate::checks::drift::formats::pin::{Form, Lines};
use crate::checks::drift::pinned::{Destination, Fate, Followed, Pinning};
use crate::model::error::{Error, Result};
use crate::model::files::Files;
use crate::repo::{NotEditable, Overlay, Snapshot, line_map};
use crate::syntax::{Source, Span};
use crate::system::atomic;
use crate::text::phrase::code;

#[derive(Default)]
pub(super) struct Draft {
    edits: BTreeMap<String, (Arc<Source>, Vec<Edit>)>,
    /// What the skill must cite afterwards.
    pub(super) cited: BTreeSet<(String, Option<Lines>)>,
}

/// Where a citation points once its pin has moved, if that differs.
pub(super) fn destination(fate: &Fate) -> Option<&Destination> {
    match fate {
        Fate::Moved(now) => Some(now),
        Fate::Changed(edited) => edited.now.as_ref(),
        _ => None,
    }
}

impl Draft {
    pub(super) fn add(&mut self, file: &Arc<Source>, edits: impl IntoIterator<Item = Edit>) {
        let real = edits
            .into_iter()
            .filter(|(span, text)| file.slice(*span) != text);
        self.edits
            .entry(file.path.clone())
            .or_insert_with(|| (Arc::clone(file), Vec::new()))
            .1
            .extend(real);
    }

    /// `commits` has the new commit of each pin.
    pub(super) fn move_citations(
        &mut self,
        pinning: &Pinning,
        followed: &[Followed],
        commits: &[String],
    ) {
        let mut last_path = String::new();
        for (citation, one) in pinning.citations.iter().zip(followed) {
            let now = destination(&one.fate);
            if let Form::Permalink(commit) = citation.form {
                // A link that has no successor stays true at its old commit.
                if now.is_none() && !matches!(one.fate, Fate::Same) {
                    continue;
                }
                self.add(&citation.file, [(commit, commits[one.pin].clone())]);
            }
            let renamed = now
                .map(|now| &now.path)
                .filter(|path| !pinning.readings(&citation.path).contains(path));
            let path = renamed.unwrap_or(&citation.path);
            let respelt = match (citation.path_span, citation.form) {
                (None, Form::Inline) => (*path != last_path).then_some(path),
                _ => renamed,
            };
            let lines = now.and_then(|now| now.lines);
            self.add(
                &citation.file,
                edit::recite(citation, respelt.map(String::as_str), lines),
            );
            self.cited.insert((path.clone(), lines.or(citation.lines)));
            last_path.clone_from(path);
        }
    }

    /// The new content of each file that changes. `commits` are those that the pins must then name.
    pub(super) fn finish(
        &mut self,
        tree: &Snapshot,
        dir: &str,
        commits: &[String],
        load: LoadSkill,
    ) -> Result<Overlay> {
        // The citations of one list share their path, and each respells it.
        for (_, edits) in self.edits.values_mut() {
            edits.sort_by_key(|(span, _)| *span);
            edits.dedup();
        }
        let mut overlay = Overlay::new();
        for (path, (file, edits)) in self
            .edits
            .iter()
            .filter(|(_, (_, edits))| !edits.is_empty())
        {
            let refusal = || {
                Error::Analysis(format!(
                    "{} is in an encoding that an edit cannot keep. Save it as UTF-8.",
                    code(path)
                ))
            };
            match tree.editable(path, file.checksum()) {
                Ok(_) => {}
                Err(NotEditable::LossyEncoding) => return Err(refusal()),
                Err(NotEditable::Changed | NotEditable::Unreadable) => {
                    return Err(Error::Analysis(format!(
                        "{path} changed while skillwire ran. Run `pin` again."
                    )));
                }
            }
            let bytes = file.encode(&file.edited(Span::new(0, file.text.len()), edits));
            overlay.insert(path.clone(), Some(bytes.ok_or_else(refusal)?));
        }
        let after = tree.overlaid(overlay.clone());
        let unit = load(&after, dir)?;
        let reads_back = unit
            .skill()
            .map(|skill| Pinning::read(&after, skill))
            .is_some_and(|read| {
                let cited: BTreeSet<_> = read
                    .citations
                    .iter()
                    .map(|one| (one.path.clone(), one.lines))
                    .collect();
                let pinned: BTreeSet<_> = read.pins.iter().map(|pin| &pin.commit).collect();
                cited.is_superset(&self.cited) && pinned == commits.iter().collect()
            });
        reads_back.then_some(overlay).ok_or_else(|| {
            Error::Analysis(format!(
                "the edited files of {} would not give the intended pin and citations, so nothing was written. \
                 Write its `metadata` as plain `key: value` lines, and cite no path with `<`, `{{` or `*` in it.",
                code(dir)
            ))
        })
    }

    /// A pin and its line numbers are right only together, so all of `overlay` is written or none.
    pub(super) fn write(&self, root: &Path, overlay: &Overlay) -> Result<()> {
        let contents = self.edits.iter().filter_map(|(path, (file, _))| {
            Some((path, file.encode(&file.text)?, overlay.get(path)?.as_ref()?))
        });
        let contents: Vec<_> = contents.collect();
        let edits: Vec<_> = contents
            .iter()
            .map(|(path, old, new)| atomic::Edit { path, old, new })
            .collect();
        atomic::edit(root, &edits).map_err(|error| not_written(&error))
    }
}

fn not_written(error: &atomic::EditError) -> Error {
    let consequence = if error.not_restored.is_empty() {
        "The pin stays where it was; fix that and run `pin` again."
    } else {
        "The pin and its citations may now disagree; undo the edits there by hand, then run `pin` again."
    };
    Error::Analysis(format!("{error}. {consequence}"))
}

pub(super) fn preview(tree: &Snapshot, overlay: &Overlay) -> String {
    let after = tree.overlaid(overlay.clone());
    let diffs = overlay.keys().filter_map(|path| {
        let (old, new) = (tree.text(path).ok()?, after.text(path).ok()?);
        Some(content::masked_diff(
            &old,
            &new,
            &line_map(old.text.as_bytes(), new.text.as_bytes()),
        ))
    });
    diffs.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pin_is_said_to_stay_only_if_every_file_was_put_back() {
        let dir = tempfile::tempdir().unwrap();
        let said = |edits: &[(&'static str, &'static str, &'static str)]| {
            atomic::replace(&dir.path().join("a"), b"old").unwrap();
            let edits: Vec<_> = edits
                .iter()
                .map(|(path, old, new)| atomic::Edit {
                    path,
                    old: old.as_bytes(),
                    new: new.as_bytes(),
                })
                .collect();
            not_written(&atomic::edit(dir.path(), &edits).unwrap_err()).to_string()
        };
        let (first, failing) = (("a", "old", "new"), ("gone", "old", "new"));
        assert!(said(&[first, failing]).contains("The pin stays where it was"));
        // The second edit stands for someone who saves the file in between.
        let message = said(&[first, ("a", "new", "theirs"), failing]);
        assert!(
            message.contains("a could not be put back") && !message.contains("stays"),
            "{message}"
        );
    }
}
