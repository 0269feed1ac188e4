//! What makes a command-line tool fit for agents. `score` checks and `script/` rules cover these by id.
//!
//! The ids, levels and conditions are those of the agent-native CLI spec by Brett Davies (CC BY 4.0).
//! The summaries are this project's wording.

use serde::Serialize;

pub(crate) const SPEC_VERSION: &str = "0.3.0";
pub(crate) const CREDIT: &str = "Requirement ids and levels are from the agent-native CLI spec 0.3.0 by Brett Davies, \
     used under CC BY 4.0. The summaries are reworded.";

/// The titles of principles 1 to 7.
pub(crate) const PRINCIPLES: [&str; 7] = [
    "Needs no interaction",
    "Output that programs can read",
    "Help that teaches",
    "Errors that say what to do",
    "Writes that are safe to try",
    "Works in a pipeline",
    "Output of bounded size",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Strength {
    Must,
    Should,
    May,
}

impl Strength {
    pub(crate) const ALL: [Self; 3] = [Self::Must, Self::Should, Self::May];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Must => "must",
            Self::Should => "should",
            Self::May => "may",
        }
    }
}

#[derive(Debug)]
pub(crate) struct Requirement {
    /// `p<principle>-<strength>-<key>`. It never changes.
    pub(crate) id: &'static str,
    /// What makes it apply to a tool; `None` if it always does.
    pub(crate) condition: Option<&'static str>,
    pub(crate) summary: &'static str,
}

impl Requirement {
    pub(crate) fn principle(&self) -> usize {
        usize::from(self.id.as_bytes()[1] - b'0')
    }

    pub(crate) fn strength(&self) -> Strength {
        let named = |strength: &Strength| self.id.split('-').nth(1) == Some(strength.name());
        Strength::ALL
            .into_iter()
            .find(named)
            .unwrap_or(Strength::May)
    }
}

const fn always(id: &'static str, summary: &'static str) -> Requirement {
    Requirement {
        id,
        condition: None,
        summary,
    }
}

const fn when(id: &'static str, condition: &'static str, summary: &'static str) -> Requirement {
    Requirement {
        id,
        condition: Some(condition),
        summary,
    }
}

/// By principle, then strength.
pub(crate) const ALL: &[Requirement] = &[
    always(
        "p1-must-env-var",
        "Each flag can also be set by an environment variable, and a false-like value turns a switch off.",
    ),
    always(
        "p1-must-no-interactive",
        "With no terminal, or when told not to, it never waits for an answer.",
    ),
    when(
        "p1-must-no-browser",
        "it logs in to a remote service",
        "Logging in is possible without a browser.",
    ),
    always(
        "p1-should-tty-detection",
        "It notices that no terminal is attached and stops asking.",
    ),
    always(
        "p1-should-defaults-in-help",
        "Help gives the default of any value that it would otherwise ask for.",
    ),
    always(
        "p1-may-rich-tui",
        "On a terminal it may show progress and menus, which can be switched off.",
    ),
    always(
        "p2-must-output-flag",
        "A flag selects text, JSON or JSON Lines, for all that it prints.",
    ),
    always(
        "p2-must-stdout-stderr-split",
        "Results go to stdout; diagnostics and progress go to stderr.",
    ),
    always(
        "p2-must-exit-codes",
        "Its exit codes are documented: success, failure, usage, authentication and configuration.",
    ),
    always(
        "p2-must-json-errors",
        "When JSON is asked for, an error is a JSON object on stderr with `error`, `kind` and `message`.",
    ),
    always(
        "p2-should-consistent-envelope",
        "Every JSON answer has the same outer shape.",
    ),
    always(
        "p2-may-more-formats",
        "Further formats, such as CSV or YAML, are on offer.",
    ),
    always(
        "p2-may-raw-flag",
        "`--raw` prints values with no decoration.",
    ),
    when(
        "p3-must-subcommand-examples",
        "it has subcommands",
        "The help of every subcommand shows a sample call.",
    ),
    always(
        "p3-must-top-level-examples",
        "The main help shows two or three typical calls.",
    ),
    always(
        "p3-should-paired-examples",
        "A sample call comes with its JSON counterpart.",
    ),
    always(
        "p3-should-about-long-about",
        "The command list is brief, and `--help` carries the detail.",
    ),
    always(
        "p3-may-examples-subcommand",
        "A subcommand or flag prints sample calls.",
    ),
    always(
        "p4-must-try-parse",
        "It handles argument errors itself, so that they can take the chosen format.",
    ),
    always(
        "p4-must-exit-code-mapping",
        "The exit code tells one kind of failure from another, and from success.",
    ),
    always(
        "p4-must-actionable-errors",
        "An error says what failed, why, and what to try.",
    ),
    always(
        "p4-should-structured-enum",
        "Errors are one type, whose variants give the JSON `kind`.",
    ),
    when(
        "p4-should-gating-before-network",
        "it uses the network",
        "Missing settings or credentials are caught before any request is sent.",
    ),
    always(
        "p4-should-json-error-output",
        "Errors come in the same format as results.",
    ),
    when(
        "p5-must-force-yes",
        "it can destroy data",
        "Deleting, overwriting and bulk changes need `--force` or `--yes`.",
    ),
    when(
        "p5-must-read-write-distinction",
        "it both reads and writes",
        "A command's name and help tell whether it changes anything.",
    ),
    when(
        "p5-must-dry-run",
        "it writes",
        "Every command that writes can be previewed with `--dry-run`, in JSON too.",
    ),
    when(
        "p5-should-idempotency",
        "it writes",
        "Repeating a write leaves the same state, wherever that is possible.",
    ),
    always(
        "p6-must-sigpipe",
        "It ends quietly when the reader of its output goes away.",
    ),
    always(
        "p6-must-no-color",
        "There is no colour off a terminal, with `NO_COLOR` set, or with `TERM=dumb`.",
    ),
    always(
        "p6-must-completions",
        "`completions` prints shell completions and needs no set-up.",
    ),
    when(
        "p6-must-timeout-network",
        "it uses the network",
        "Requests have a time limit, which `--timeout` changes.",
    ),
    when(
        "p6-must-no-pager",
        "it uses a pager",
        "`--no-pager` or an empty `PAGER` turns the pager off.",
    ),
    when(
        "p6-must-global-flags",
        "it has subcommands",
        "The flags for format, quiet, interaction and time limit work with every subcommand.",
    ),
    when(
        "p6-should-stdin-input",
        "it takes input data",
        "Without a file it reads stdin.",
    ),
    when(
        "p6-should-consistent-naming",
        "it has subcommands",
        "Subcommands keep to one order of noun and verb.",
    ),
    always(
        "p6-should-tier-gating",
        "A command demands only the configuration and login that it uses.",
    ),
    when(
        "p6-should-subcommand-operations",
        "it has several operations",
        "Each operation is a subcommand rather than a flag.",
    ),
    always(
        "p6-may-color-flag",
        "`--color` takes `auto`, `always` or `never`.",
    ),
    always(
        "p7-must-quiet",
        "`--quiet` removes everything but results and errors.",
    ),
    when(
        "p7-must-list-clamping",
        "it lists things",
        "A long list is cut by default, and the output says that it was.",
    ),
    always("p7-should-verbose", "`--verbose` adds detail."),
    when(
        "p7-should-limit",
        "it lists things",
        "A flag sets how many items are listed.",
    ),
    always("p7-should-timeout", "`--timeout` bounds the whole run."),
    when(
        "p7-may-cursor-pagination",
        "it paginates",
        "Pages are reached with `--after` and `--before`.",
    ),
    always(
        "p7-may-auto-verbosity",
        "It says less when no terminal is attached.",
    ),
];

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_registry_has_the_specs_counts_and_order() {
        let count = |strength| ALL.iter().filter(|it| it.strength() == strength).count();
        assert_eq!(Strength::ALL.map(count), [23, 16, 7]);
        assert_eq!(
            ALL.iter().map(|it| it.id).collect::<BTreeSet<_>>().len(),
            46
        );
        assert!(ALL.is_sorted_by_key(|it| (it.principle(), it.strength())));
    }
}
