//! Whether a passage is an order that the agent will carry out, and how.

use super::{Passage, Usage, near};
use crate::syntax::Span;
use crate::text::phrase::lists;

impl Passage<'_> {
    /// What the command that holds it does with it. "Run `./a.sh`" is one too.
    pub(crate) fn usage(&self) -> Option<Usage> {
        let Some(line) = self.line() else {
            let is_a_program = self.link.is_none()
                && (self.mention.path.starts_with("./") || self.mention.path.ends_with(".sh"));
            return self.ordered_run().filter(|_| is_a_program);
        };
        let ordered = || {
            let is_first = line.before.trim_matches(['`', '"', ' ']).is_empty();
            self.ordered_run().filter(|_| is_first && !self.is_fenced())
        };
        let above = self
            .source
            .just_before(self.source.line_at(self.mention.span.start).start, 4);
        let is_continued = above.trim_end().ends_with('\\');
        line.usage().or_else(ordered).map(|usage| match usage {
            Usage::Started if is_continued => Usage::Argument,
            Usage::Started if !self.is_fenced() && self.names_an_interpreter() => Usage::Opened,
            usage => usage,
        })
    }

    /// Whether a command starts it, or opens it to run or show it.
    pub(crate) fn is_run(&self) -> bool {
        matches!(self.usage(), Some(Usage::Started | Usage::Opened))
    }

    fn ordered_run(&self) -> Option<Usage> {
        let usage = match self.names_an_interpreter() {
            true => Usage::Opened,
            false => Usage::Started,
        };
        matches!(self.before.last(0), "run" | "execute").then_some(usage)
    }

    /// Whether the sentence goes on as "with bash" does.
    fn names_an_interpreter(&self) -> bool {
        self.after.list.windows(2).take(2).any(|pair| {
            lists("through under using via with", &pair[0].text)
                && lists("bash bun node python python3 ruby sh uv zsh", &pair[1].text)
        })
    }

    /// Whether it stands where a program would: in prose, in a block of shell, or in a call that opens a file.
    pub(crate) fn may_be_used(&self) -> bool {
        self.line().filter(|_| self.is_fenced()).is_none_or(|line| {
            let before = line.before.trim_start();
            let is_a_command = !line.may_be_output() && !line.is_drawn() && !before.contains('#');
            is_a_command && (before.is_empty() || before.ends_with('='))
                || before.trim_end_matches(['"', '\'']).ends_with("open(")
        })
    }

    /// Whether the sentence, or the one that brings in its block, gives it to the project that the agent works on.
    pub(crate) fn is_the_projects(&self) -> bool {
        const OWNERS: [&str; 4] = ["project's", "repo's", "repository's", "user's"];
        self.speaks_of_a_project() || self.before.has(&OWNERS) || self.lead_in().has(&OWNERS)
    }

    /// Whether the sentence is about a site, where a path is a route.
    pub(crate) fn speaks_of_a_site(&self) -> bool {
        const CUES: [&str; 9] = [
            "browser", "endpoint", "get", "navigate", "page", "post", "route", "url", "visit",
        ];
        self.before.has(&CUES) || self.after.has(&CUES) || self.lead_in().has(&CUES)
    }

    /// Whether the text around it says that it is for a copy of the repository, as its maintainers have.
    pub(crate) fn speaks_of_a_checkout(&self) -> bool {
        const CUES: [&str; 11] = [
            "checkout",
            "a clone",
            "the clone",
            "your clone",
            "cloned",
            "contributing",
            "maintainers",
            "repo root",
            "repository root",
            "this repo",
            "this repository",
        ];
        self.has_around(&CUES)
    }

    /// Whether the text around it says that it is for those who install without a plugin.
    pub(crate) fn speaks_of_a_copy_by_hand(&self) -> bool {
        const CUES: [&str; 9] = [
            "by hand",
            "copied",
            "if installed",
            "npx skills",
            "personal skill",
            "manual install",
            "manual installation",
            "manually",
            "standalone",
        ];
        self.has_around(&CUES)
    }

    /// In its sentence, in the one that brings in its block, or in a heading above it.
    fn has_around(&self, cues: &[&str]) -> bool {
        self.before.has(cues)
            || self.after.has(cues)
            || self.lead_in().has(cues)
            || self.is_under(cues)
    }

    /// Whether it is shown as what not to write.
    pub(crate) fn warns_against_it(&self) -> bool {
        const CUES: [&str; 10] = [
            "avoid",
            "bad",
            "do not",
            "don't",
            "hardcode",
            "hardcoded",
            "incorrect",
            "instead of",
            "never",
            "wrong",
        ];
        let bounds = self
            .block
            .filter(|_| self.is_fenced())
            .map_or(self.source.line_at(self.whole.start), |block| block.span);
        let start = near(self.source, self.whole, bounds).start;
        let above = self
            .source
            .slice(Span::new(start, self.whole.start.max(start)));
        let comment = above
            .lines()
            .rfind(|line| self.is_fenced() && line.trim_start().starts_with(['#', '/']))
            .unwrap_or_default();
        let mut words = comment.split(|c: char| !c.is_alphabetic() && c != '\'');
        above.contains(['❌', '✗'])
            || words.any(|it| CUES.contains(&it.to_lowercase().as_str()))
            || self.before.has(&CUES)
            || self.before.last(0) == "not"
            || self.lead_in().has(&CUES)
    }

    /// Whether the sentence tells the reader, with no condition, to use what is named, which is a tool.
    pub(crate) fn orders_its_use(&self) -> bool {
        const DOUBTS: &str = "available avoid can't cannot don't e.g. example if instead may never no not rather unless without";
        // Any of these makes the sentence one about what others do, or what has been done.
        const OTHERS: &str = "advise are ask be been caller is orchestrator parent recommend so suggest tell that they user was were whether which who will";
        let doubts: Vec<_> = DOUBTS.split(' ').collect();
        // It may be the second of a pair, as in "the Edit and Write tools".
        let first = if self.before.last(0) == "and" { 2 } else { 0 };
        let back = first + usize::from(self.before.last(first) == "the");
        let (verb, lead) = (self.before.last(back), self.before.last(back + 1));
        let is_an_order = match verb {
            "call" | "invoke" | "use" => {
                lead.is_empty()
                    || lists("always and first must should then to", lead)
                    || self.follows_a_comma(verb)
            }
            "using" | "via" | "with" => !lead.ends_with("ed"),
            _ => false,
        };
        let starts_a_clause = verb == "use" && self.follows_a_comma(verb);
        let is_of_others =
            !starts_a_clause && self.before.list.iter().any(|it| lists(OTHERS, &it.text));
        is_an_order
            && !is_of_others
            && !self.is_fenced()
            && !self.before.has(&doubts)
            && !self.after.has(&["available", "or", "unless"])
            && !self.lead_in().has(&doubts)
            && !self.heading().has(&doubts)
    }

    /// Whether a comma, a colon or a dash stands before the nearest `verb`.
    fn follows_a_comma(&self, verb: &str) -> bool {
        let text = self
            .source
            .slice(Span::new(
                self.window.start,
                self.whole.start.max(self.window.start),
            ))
            .to_lowercase();
        text.rsplit_once(verb).is_some_and(|(before, _)| {
            before
                .trim_end_matches([' ', '*'])
                .ends_with([',', ':', '-', '—'])
        })
    }
}
