//! What a passage tells the agent to do with its path.

use super::code::{Line, is_script};
use super::cues::{
    ASIDES, CHANGELOGS, EXAMPLES, ILLUSTRATIONS, OUTPUT_HEADINGS, PLANS, PRINTS, PROJECTS,
    READERS_OWN,
};
use super::{Passage, verbs};
use crate::model::finding::Level;
use crate::syntax::outline::BlockKind;
use crate::text::paths;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intent {
    /// The agent is told to run or read the file.
    Needed,
    /// It is told to see or use the file, or to hand it to a command.
    Consulted,
    /// The file is only named or drawn: in passing, as further reading, or as a plan.
    Named,
    /// The path is an example, or lies in the reader's project.
    Example,
    /// The agent is to make the file, or is told that it may be absent.
    Output,
    /// The text records the past, or shows what a program prints.
    Record,
}

impl Intent {
    /// The level of a dead reference. `is_own` says that the file would be one of the unit's own, where "see"
    /// is how it hands the agent the rest of its instructions.
    pub(crate) fn level(self, is_own: bool) -> Level {
        match self {
            Self::Needed => Level::Error,
            Self::Consulted if is_own => Level::Error,
            _ => Level::Warning,
        }
    }
}

impl Passage<'_> {
    pub(crate) fn intent(&self) -> Intent {
        self.intent_knowing(false)
    }

    /// `is_own` says that the path is known to be the unit's own, and so none of the reader's.
    pub(crate) fn intent_knowing(&self, is_own: bool) -> Intent {
        let intent = self.as_worded(is_own);
        let is_listed = self.block.is_some_and(|it| it.kind == BlockKind::Item);
        // A section of that name may also be the step that writes the notes.
        let is_past = self.is_in_a_changelog() && (is_listed || intent != Intent::Needed);
        if is_past || is_changelog(&self.source.path) {
            Intent::Record
        } else {
            intent
        }
    }

    fn is_in_a_changelog(&self) -> bool {
        self.titles()
            .any(|title| title.has(&CHANGELOGS) && !verbs::gives_an_order(&title))
    }

    fn as_worded(&self, is_own: bool) -> Intent {
        let intent = match self.line() {
            Some(line) if self.is_fenced() => return self.in_code_block(&line),
            Some(line) => line.command(),
            None => None,
        };
        let is_command = intent.is_some();
        let intent = intent.unwrap_or_else(|| self.in_prose());
        let is_marked = |cues: &[&str]| {
            self.before.has(cues) || self.lead_in().has(cues) || self.is_under(cues)
        };
        let is_an_aside =
            || is_marked(&ASIDES) || intent == Intent::Consulted && self.after.has(&ILLUSTRATIONS);
        if intent == Intent::Output || self.may_be_absent() {
            Intent::Output
        } else if self.is_an_example(intent) || !is_own && self.is_the_readers() {
            Intent::Example
        } else if is_marked(&PLANS) || self.after.remarks(&PLANS) || !is_command && is_an_aside() {
            Intent::Named
        } else {
            intent
        }
    }

    fn in_code_block(&self, line: &Line<'_>) -> Intent {
        let says = |phrases: &[&str]| self.lead_in().has(phrases) || self.heading().has(phrases);
        match line.command() {
            Some(intent) => intent,
            None if line.is_drawn() => Intent::Named,
            None if line.may_be_output() && says(&PRINTS) => Intent::Record,
            None if says(&EXAMPLES) || says(&READERS_OWN) => Intent::Example,
            None => Intent::Named,
        }
    }

    fn in_prose(&self) -> Intent {
        if self.link.is_some_and(|link| link.is_image) || self.is_drawn() {
            return Intent::Named;
        }
        let column_head = match self.block.map(|block| &block.kind) {
            Some(BlockKind::Cell { head }) => *head,
            _ => None,
        };
        let heading = self.heading();
        let is_listed_output = self.is_entry()
            && (matches!(
                heading.last(0),
                "creates" | "generates" | "produces" | "writes"
            ) || OUTPUT_HEADINGS
                .iter()
                .any(|title| heading.has_at(0, title) && heading.list.len() <= 2));
        if is_script(&self.mention.path) && verbs::names_a_means(&self.before) {
            return Intent::Consulted;
        }
        verbs::governing(&self.before)
            .or_else(|| verbs::trailing(&self.after))
            .or_else(|| verbs::of_a_lead_in(&self.words(column_head)))
            .or_else(|| verbs::of_a_lead_in(&self.lead_in()))
            .or(is_listed_output.then_some(Intent::Output))
            .or(heading.has(&["required reading"]).then_some(Intent::Needed))
            .unwrap_or(Intent::Named)
    }

    fn is_an_example(&self, intent: Intent) -> bool {
        // "For an example, see `a.md`" and "For cases such as scans, read `a.md`" send the agent to a real file.
        match intent {
            Intent::Needed | Intent::Consulted => {
                self.before.has(&["e.g.", "for example", "for instance"])
            }
            _ => self.before.has(&EXAMPLES) || self.lead_in().has(&EXAMPLES),
        }
    }

    fn is_the_readers(&self) -> bool {
        // In "Run `a.py` on your project" the project is what the file works on.
        let is_inside = ["from", "in", "inside", "of", "under", "within"]
            .iter()
            .any(|it| self.after.has_at(0, it));
        self.before.last(0) == "your"
            || self.before.has(&READERS_OWN)
            || self.lead_in().has(&READERS_OWN)
            || (0..3).any(|at| {
                (at == 0 || is_inside) && READERS_OWN.iter().any(|it| self.after.has_at(at, it))
            })
    }

    /// Whether its sentence or its heading speaks of a project, which the path may then be part of.
    pub(crate) fn speaks_of_a_project(&self) -> bool {
        self.before.has(&PROJECTS)
            || self.after.has(&PROJECTS)
            || self.is_entry() && self.heading().has(&PROJECTS)
    }

    fn may_be_absent(&self) -> bool {
        let cues = ["created", "exists", "if any", "if available", "present"];
        let holds = ["contains", "has", "have", "there is", "there's"];
        let asks_for_it = self.before.has(&["if"])
            && self.before.has(&holds)
            && matches!(
                self.before.last(0),
                "a" | "an" | "contains" | "has" | "have"
            );
        asks_for_it || (0..3).any(|at| cues.iter().any(|cue| self.after.has_at(at, cue)))
    }
}

fn is_changelog(path: &str) -> bool {
    let name = paths::stem_and_extension(path)
        .0
        .to_lowercase()
        .replace('_', "-");
    name.starts_with("changelog")
        || ["changes", "history", "news", "release-notes", "releases"].contains(&name.as_str())
}
