//! What a line of a code block, or a code span, does with a path in it.
//!
//! This is no job for the reader of shell: such lines are full of placeholders like `<file>`, and many are
//! not shell at all.

use super::Intent;
use crate::text::paths;

const SHELLS: [&str; 10] = [
    "!",
    "bash",
    "bat",
    "cmd",
    "fish",
    "powershell",
    "pwsh",
    "sh",
    "shell",
    "zsh",
];
const DIAGRAMS: [&str; 7] = [
    "d2", "dot", "filetree", "graphviz", "mermaid", "plantuml", "tree",
];
/// Programs and orders whose operand is the file that is run or read.
const OPENERS: [&str; 22] = [
    "bash",
    "bun",
    "cat",
    "deno",
    "follow",
    "load",
    "node",
    "perl",
    "php",
    "powershell",
    "pwsh",
    "py",
    "python",
    "python3",
    "read",
    "rscript",
    "ruby",
    "run",
    "sh",
    "source",
    "ts-node",
    "tsx",
];
const COPIERS: [&str; 8] = [
    "clone",
    "copy-item",
    "cp",
    "install",
    "ln",
    "mv",
    "rsync",
    "scp",
];
/// Programs that do not need their operands to exist.
const MAKERS: [&str; 9] = [
    "[", "[[", "mkdir", "new-item", "rm", "rmdir", "tee", "test", "touch",
];
const SCRIPT_EXTENSIONS: [&str; 8] = ["bash", "js", "mjs", "ps1", "py", "rb", "sh", "ts"];

pub(crate) fn is_script(path: &str) -> bool {
    paths::extension(path).is_some_and(|found| SCRIPT_EXTENSIONS.contains(&found))
}

/// What a command does with a path.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Usage {
    /// It is the program.
    Started,
    /// An interpreter runs it, or a program shows it.
    Opened,
    Argument,
    Written,
}

/// A line of code, cut at a path.
pub(super) struct Line<'a> {
    pub(super) before: &'a str,
    pub(super) path: &'a str,
    pub(super) after: &'a str,
    /// Of its block. A code span has none.
    pub(super) language: &'a str,
}

impl Line<'_> {
    pub(super) fn is_drawn(&self) -> bool {
        let is_box = |c: char| ('\u{2500}'..='\u{257f}').contains(&c);
        let has_branch = ["|--", "+--", "`--", "\\--", "|__"]
            .iter()
            .any(|branch| self.before.contains(branch));
        DIAGRAMS.contains(&self.language) || has_branch || self.before.contains(is_box)
    }

    /// `None` if the line is no command.
    pub(super) fn command(&self) -> Option<Intent> {
        self.usage().map(|usage| match usage {
            Usage::Written => Intent::Output,
            Usage::Started | Usage::Opened => Intent::Needed,
            Usage::Argument => Intent::Consulted,
        })
    }

    pub(super) fn usage(&self) -> Option<Usage> {
        let line = self.before.trim_start();
        let is_comment = line.starts_with('#') || line.starts_with("//") || line.contains(" # ");
        if is_comment || self.is_drawn() {
            return None;
        }
        let is_shell = SHELLS.contains(&self.language) || line.starts_with("$ ");
        let statement = line.rsplit(['&', ';', '|']).next().unwrap_or_default();
        // A substitution that is still open is a command of its own.
        let inner = statement.rsplit_once("$(").map(|(_, inner)| inner);
        let statement = inner
            .filter(|it| !it.contains(')'))
            .unwrap_or(statement)
            .to_lowercase();
        // What is glued to the path is a quote, a variable or an option.
        let (lead, glued) = statement
            .rsplit_once([' ', '\t'])
            .unwrap_or(("", &statement));
        let words: Vec<_> = lead
            .split_whitespace()
            .skip_while(|word| {
                matches!(*word, "$" | "!" | "if" | "sudo" | "git") || word.contains('=')
            })
            .collect();
        let rest = self
            .after
            .split(['&', ';', '|', '#'])
            .next()
            .unwrap_or_default();
        let is_last = !rest.trim_end().contains([' ', '\t']);

        let program = words.first().copied().unwrap_or_default();
        let mut operands = words.iter().rev().filter(|word| !word.starts_with('-'));
        let names_an_output = |word: &str| {
            matches!(word, ">" | ">>" | "2>" | "-o")
                || word.starts_with("--out")
                || word.starts_with("--dest")
        };
        let is_output = words.last().is_some_and(|word| names_an_output(word))
            || names_an_output(glued.trim_end_matches(['"', '\'']))
            || MAKERS.contains(&program)
            || COPIERS.contains(&program) && is_last && operands.clone().count() > 1;
        let is_script = is_script(self.path);
        let is_started = words.is_empty()
            && !glued.contains(['=', '(', ':'])
            && (is_shell && is_script
                || (is_script || paths::extension(self.path).is_none())
                    && (self.path.starts_with("./") && !self.path.ends_with('/')
                        || rest.trim_start_matches(['"', '\'']).starts_with(" -")));
        let is_opened = operands.next().is_some_and(|word| {
            OPENERS.contains(&paths::name(word.trim_start_matches(['`', '"', '$', '('])))
        });
        let is_an_argument = is_shell && !lead.trim().is_empty()
            || OPENERS.contains(&program)
            || COPIERS.contains(&program);
        if is_output {
            Some(Usage::Written)
        } else if is_started {
            Some(Usage::Started)
        } else if is_opened {
            Some(Usage::Opened)
        } else {
            is_an_argument.then_some(Usage::Argument)
        }
    }

    /// Whether the block holds neither commands nor a drawing, and so may be what a program prints.
    pub(super) fn may_be_output(&self) -> bool {
        !SHELLS.contains(&self.language) && !DIAGRAMS.contains(&self.language)
    }
}
