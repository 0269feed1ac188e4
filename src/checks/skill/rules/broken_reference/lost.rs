//! Paths whose target the change deletes or renames.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Page;
use super::prose::Prose;
use crate::checks::Reporter;
use crate::hosts::common::references::{self, Lost};
use crate::hosts::common::skill::Skill;
use crate::model::change::Changes;
use crate::syntax::mentions::{Form, Mention};
use crate::text::paths;
use crate::text::phrase::code;

const SCRIPT_EXTENSIONS: [&str; 8] = ["bash", "js", "mjs", "ps1", "py", "rb", "sh", "ts"];

/// What a change takes away from one skill.
pub(super) struct Losses<'a> {
    change: &'a dyn Changes,
    old: &'a Skill,
    /// The bundled scripts that are gone, by file name and by Python module name.
    scripts: FxHashMap<String, &'a str>,
    old_lines: OnceCell<FxHashSet<&'a str>>,
}

impl<'a> Losses<'a> {
    pub(super) fn new(change: &'a dyn Changes, old: &'a Skill, new: &Skill) -> Self {
        let kept: FxHashSet<_> = new
            .bundled
            .iter()
            .map(|source| paths::name(&source.path))
            .collect();
        let is_script = |path: &&str| {
            paths::extension(path).is_some_and(|found| SCRIPT_EXTENSIONS.contains(&found))
        };
        let mut scripts = FxHashMap::default();
        for path in old
            .bundled
            .iter()
            .map(|source| source.path.as_str())
            .filter(is_script)
        {
            if !kept.contains(paths::name(path)) {
                let module =
                    paths::below(old.dir(), path).and_then(|inside| inside.strip_suffix(".py"));
                scripts.extend(module.map(|module| (module.replace('/', "."), path)));
                scripts.insert(paths::name(path).to_owned(), path);
            }
        }
        Self {
            change,
            old,
            scripts,
            old_lines: OnceCell::new(),
        }
    }

    /// Settles `mention` if the change leaves it dangling, and says whether it does.
    pub(super) fn report(
        &self,
        page: &Page<'_>,
        report: &mut Reporter,
        mention: &Mention,
        repeats: &[Mention],
    ) -> bool {
        let by_path = references::lost(self.change, self.old, &page.origins, mention);
        let is_by_name = by_path.is_none();
        let Some(lost) = by_path.or_else(|| self.by_name(page, mention)) else {
            return false;
        };
        let is_old_line = self.had_line(page, mention);
        // A bare path that only the repository's root has may mean a file of the user's project.
        let is_outside = mention.anchor.is_none()
            && lost.origin.is_empty()
            && !paths::within(self.old.dir(), &lost.target);
        let prose = Prose::around(page.source, mention);
        let is_history =
            is_changelog(&page.source.path) || (!is_old_line && prose.tells_of_its_end());
        if mention.form != Form::Link
            && (is_history || (is_outside && prose.introduces_an_example()))
        {
            return true;
        }
        let is_still_there = self.change.head().exists(&lost.target);
        let moved_to = if is_still_there {
            Some(lost.target.as_str())
        } else {
            self.change.renamed_to(&lost.target)
        };
        let right = moved_to.map(|path| paths::relative(&lost.origin, path));
        let message = message(
            page,
            mention,
            right.as_deref(),
            is_still_there.then_some(&lost.target),
        );
        let finding = page
            .report(report, mention, message)
            .data("target", lost.target.as_str())
            .always_new(true);
        match right {
            Some(right) if is_by_name => {
                finding.help(format!("Name {} instead.", code(&right)));
            }
            Some(right) => page.respell(
                finding,
                repeats,
                &right,
                mention.form == Form::Link || (is_old_line && !is_outside),
            ),
            None => drop(finding.help("Restore the file, or stop naming it.")),
        }
        true
    }

    /// A script that is named without its directory, as after `cd scripts`, or as a module.
    fn by_name(&self, page: &Page<'_>, mention: &Mention) -> Option<Lost> {
        let target = self
            .scripts
            .get(mention.path.trim_start_matches("./"))
            .filter(|_| mention.form != Form::Link)?;
        let is_missing = page.origins.is_missing(self.change.head(), mention);
        is_missing.then(|| Lost {
            target: (*target).to_owned(),
            origin: page.skill.dir().to_owned(),
        })
    }

    fn had_line(&self, page: &Page<'_>, mention: &Mention) -> bool {
        let old_lines = self.old_lines.get_or_init(|| {
            self.old
                .documents()
                .flat_map(|page| page.text.lines())
                .map(start)
                .collect()
        });
        old_lines.contains(start(
            page.source.slice(page.source.line_at(mention.span.start)),
        ))
    }
}

/// Enough of a line to know it by, however long it is.
fn start(line: &str) -> &str {
    &line[..line.floor_char_boundary(1000)]
}

fn is_changelog(path: &str) -> bool {
    let name = paths::stem_and_extension(path).0.to_lowercase();
    ["changelog", "changes", "history", "release-notes"].contains(&name.as_str())
}

/// `unreached` is the target, if that stays where it is and the skill moves away from it.
fn message(
    page: &Page<'_>,
    mention: &Mention,
    right: Option<&str>,
    unreached: Option<&String>,
) -> String {
    let (named, page) = (code(&mention.path), code(paths::name(&page.source.path)));
    let verb = match mention.form {
        Form::Link => "links to",
        Form::Fenced => "tells the agent to use",
        Form::CodeSpan | Form::Word => "names",
    };
    match (unreached, right) {
        (Some(target), _) => format!(
            "After this change {named} no longer leads to {}.",
            code(target)
        ),
        (None, Some(right)) => {
            format!(
                "This change renames {named} to {}, but {page} still {verb} the old path.",
                code(right)
            )
        }
        (None, None) => format!("This change deletes {named}, which {page} still {verb}."),
    }
}
