//! Whether a skill hangs together: its own structure, and for a stack what it refers to.

use std::collections::BTreeMap;

use super::coverage::{Exports, Words};
use super::total::{Measure, Percent};
use super::{Remark, Severity};
use crate::checks::drift::pinned::Pinning;
use crate::checks::drift::pinned::layout::Layout;
use crate::hosts::common::references::{self, Origins};
use crate::hosts::common::skill::Skill;
use crate::model::files::{Files, ReadError};
use crate::syntax::mentions::{Depth, Form};
use crate::text::paths;
use crate::text::phrase::{code, short_list};

const USAGE: [&str; 4] = [
    "## Usage",
    "## Examples",
    "## Quick Start",
    "## Common Workflows",
];
const API: [&str; 3] = ["## Exports", "## Key API Summary", "## API"];
const FENCE: &str = "```";
const BUNDLES: [&str; 3] = ["references/", "scripts/", "assets/"];

fn has_heading(skill: &Skill, headings: &[&str]) -> bool {
    skill
        .entry
        .lines()
        .any(|(_, line)| starts_with_any(line, headings))
}

fn starts_with_any(line: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| line.starts_with(start))
}

/// Both modes ask this.
pub(super) fn bundles(files: &dyn Files, skill: &Skill, remarks: &mut Vec<Remark>) {
    let has = |dir: &&str| files.kind(&paths::join(skill.dir(), dir)).is_some();
    if let Some(dir) = ["scripts", "assets"]
        .into_iter()
        .find(has)
        .filter(|_| !has_heading(skill, &["## Scripts"]))
    {
        remarks.push(Remark::new(
            Severity::Note,
            format!("The skill has `{dir}/`, but no `## Scripts` heading."),
        ));
    }
}

/// The structure of a single skill's entry file, which is remarked on and not scored.
pub(super) fn structure(skill: &Skill, exports: &Exports<'_>, remarks: &mut Vec<Remark>) {
    for headings in [&USAGE[..], &API]
        .into_iter()
        .filter(|headings| !has_heading(skill, headings))
    {
        let names: Vec<_> = headings.iter().map(|heading| code(heading)).collect();
        remarks.push(Remark::new(
            Severity::Note,
            format!("No heading starts with any of {}.", names.join(", ")),
        ));
    }
    let (mut open, mut columns, mut in_usage, mut is_ragged) = (None, None, false, false);
    let (mut usage_prose, mut usage_code) = (String::new(), String::new());
    for ((_, line), number) in skill.entry.lines().zip(1..) {
        let mut remark = |message: &str| {
            remarks.push(Remark::new(
                Severity::Medium,
                format!("Line {number}: {message}"),
            ))
        };
        if line.starts_with(FENCE) {
            open = open.xor(Some(number));
            if open.is_some() && line.trim_start_matches('`').trim().is_empty() {
                remark("the code fence names no language.");
            }
        } else if open.is_none() && line.starts_with("## ") {
            in_usage = starts_with_any(line, &USAGE);
        } else if in_usage {
            let text = if open.is_some() {
                &mut usage_code
            } else {
                &mut usage_prose
            };
            text.extend([line, "\n"]);
        }
        let cells = (open.is_none() && line.starts_with('|')).then(|| {
            line.replace("\\|", "")
                .trim_end()
                .trim_end_matches('|')
                .matches('|')
                .count()
        });
        columns = cells.and(columns.or(cells));
        if cells != columns && !is_ragged {
            remark("the table's rows do not all have as many cells as its header.");
        }
        is_ragged = cells.is_some() && (is_ragged || cells != columns);
    }
    if let Some(number) = open {
        remarks.push(Remark::new(
            Severity::High,
            format!("Line {number}: the code fence is never closed."),
        ));
    }
    usage(exports, &usage_prose, &usage_code, remarks);
}

fn usage(exports: &Exports<'_>, prose: &str, examples: &str, remarks: &mut Vec<Remark>) {
    if prose.is_empty() && examples.is_empty() {
        return;
    }
    let (said, shown) = (Words::of(prose), Words::of(examples));
    let functions = exports
        .kinds
        .iter()
        .filter(|(_, kind)| kind.contains("function"))
        .map(|(name, _)| name);
    let unused = short_list(
        functions
            .filter(|name| !said.has(name) && !shown.has(name))
            .map(|name| code(name)),
        10,
    );
    if !unused.is_empty() {
        remarks.push(Remark::new(
            Severity::High,
            format!("The usage section never names {unused}."),
        ));
    }
    let (says_async, awaits) = (
        said.has("async") || said.has("asynchronous"),
        shown.has("await"),
    );
    if !examples.is_empty()
        && ((says_async && !awaits) || (!says_async && said.has("synchronous") && awaits))
    {
        let message =
            "The usage section's prose and its examples disagree on whether calls need `await`.";
        remarks.push(Remark::new(Severity::High, message));
    }
}

/// The share of the files and skills that a stack refers to which exist.
pub(super) fn references(
    files: &dyn Files,
    skill: &Skill,
    pinning: &Pinning,
    remarks: &mut Vec<Remark>,
) -> Measure {
    let mut faults = BTreeMap::<String, Option<&str>>::new();
    let layout = Layout::of(files, skill.dir());
    let is_skill = |name: &str| {
        Layout {
            name,
            version: None,
            ..layout
        }
        .active(files)
        .dir
        .is_some()
    };
    for document in skill.documents() {
        let origins = Origins::of(skill, &document.path);
        for mention in references::mentions_in(skill, document, Depth::Words) {
            if mention.form != Form::Link
                && !starts_with_any(mention.path.trim_start_matches("./"), &BUNDLES)
            {
                continue;
            }
            let starts = origins.for_mention(&mention).into_iter().flatten();
            let ends: Vec<_> = starts
                .map(|start| files.resolve(&paths::join(start, &mention.path)))
                .collect();
            let is_allowed = |path: &str| {
                paths::within(skill.dir(), path)
                    || pinning
                        .roots()
                        .any(|root| paths::within(root.trim_end_matches('/'), path))
            };
            let fault = match ends.iter().find_map(|end| end.as_ref().ok()) {
                Some(real) if is_allowed(&real.path) => None,
                None if ends.first() != Some(&Err(ReadError::Outside)) => Some("does not exist"),
                _ => Some("leads out of the skill and its source, and was not opened"),
            };
            faults.entry(mention.path).or_insert(fault);
        }
        for rest in document.text.split("[from skill:").skip(1) {
            if let Some((name, _)) = rest
                .split_once(']')
                .filter(|(name, _)| !name.contains(['\n', '{', '<']))
            {
                faults
                    .entry(name.trim().to_owned())
                    .or_insert_with(|| (!is_skill(name.trim())).then_some("is not a skill here"));
            }
        }
    }
    let broken: Vec<_> = faults
        .iter()
        .filter_map(|(target, fault)| Some(format!("{} {}.", code(target), (*fault)?)))
        .collect();
    let (valid, total) = (faults.len() - broken.len(), faults.len());
    remarks.extend(
        broken
            .into_iter()
            .map(|message| Remark::new(Severity::High, message)),
    );
    let detail = format!(
        "{valid} of {total} references are valid; integration patterns need a model and are not judged"
    );
    Percent::share(valid, total)
        .map(|score| (score, detail))
        .ok_or("the skill refers to no file or skill")
}
