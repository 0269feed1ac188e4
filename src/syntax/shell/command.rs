//! The shape of a text of shell: pipelines, whose stages are simple commands or blocks of more pipelines.
//!
//! Control flow is kept only so far as to tell what may not run, and what runs in a shell of its own.

use std::borrow::Cow;

use super::invocation::{Invocation, Purpose};
use super::word::{Substitution, Word};
use crate::syntax::Span;

/// Commands joined by `|`. A command on its own is a pipeline of one stage.
#[derive(Debug, Clone)]
pub(crate) struct Pipeline {
    pub(crate) stages: Vec<Stage>,
    /// Whether `&&` or `||` joins it to the pipeline before.
    pub(crate) is_chained: bool,
}

#[derive(Debug, Clone)]
pub(crate) enum Stage {
    Command(Command),
    Block(Block),
}

#[derive(Debug, Clone)]
pub(crate) struct Block {
    pub(crate) kind: BlockKind,
    /// A function's. Other blocks have an empty one.
    pub(crate) name: String,
    pub(crate) body: Vec<Pipeline>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum BlockKind {
    /// `{ … }`, or a `for` loop.
    Plain,
    Subshell,
    /// `if`, `case`, `while` or `until`, with its condition.
    Conditional,
    Function,
}

/// A simple command. A test, a declaration and the head of a loop are commands named `[`, `export` and `for`.
#[derive(Debug, Clone, Default)]
pub(crate) struct Command {
    pub(crate) span: Span,
    pub(crate) assignments: Vec<Assignment>,
    /// The program and its arguments.
    pub(crate) words: Vec<Word>,
    pub(crate) input: Option<Input>,
    /// The targets of its other redirections.
    pub(crate) outputs: Vec<Word>,
}

#[derive(Debug, Clone)]
pub(crate) struct Assignment {
    pub(crate) name: String,
    pub(crate) value: Word,
    /// The words of the value, if it is an array.
    pub(crate) items: Option<Vec<Word>>,
    /// Whether it is written with `+=`.
    pub(crate) appends: bool,
}

/// What a redirection feeds to a command.
#[derive(Debug, Clone)]
pub(crate) enum Input {
    File(Word),
    /// A here-document or a here-string.
    Text(Word),
}

impl Assignment {
    /// Its value, or the items of that.
    pub(crate) fn words(&self) -> &[Word] {
        self.items
            .as_deref()
            .unwrap_or(std::slice::from_ref(&self.value))
    }
}

impl Stage {
    pub(crate) fn command(&self) -> Option<&Command> {
        match self {
            Self::Command(command) => Some(command),
            Self::Block(_) => None,
        }
    }
}

impl Pipeline {
    /// Its stages, but for blocks.
    pub(crate) fn commands(&self) -> impl Iterator<Item = &Command> {
        self.stages.iter().filter_map(Stage::command)
    }
}

impl Input {
    pub(crate) fn word(&self) -> &Word {
        match self {
            Self::File(word) | Self::Text(word) => word,
        }
    }
}

impl Command {
    /// The first word, or nothing if the command only assigns or redirects.
    pub(crate) fn name(&self) -> &str {
        self.words.first().map_or("", |word| &word.text)
    }

    pub(crate) fn arguments(&self) -> &[Word] {
        self.words.get(1..).unwrap_or_default()
    }

    /// Whether it runs what is piped into it.
    pub(crate) fn runs_pipe(&self) -> bool {
        self.input.is_none() && Invocation::of(&self.words).runs_input
    }

    /// The substitutions whose output it runs as code, as in `sh -c "$(…)"`, `source <(…)` and `sh <<< "$(…)"`.
    pub(crate) fn run_substitutions(&self) -> Vec<&Substitution> {
        let invocation = Invocation::of(&self.words);
        let mut found = Vec::new();
        for operand in &invocation.operands {
            if let Cow::Borrowed(word) = operand.word
                && let Some(substitution) = word.leading_substitution()
            {
                let run_as = if substitution.is_process {
                    Purpose::Script
                } else {
                    Purpose::Code
                };
                if operand.purpose == run_as {
                    found.push(substitution);
                }
            }
        }
        if let Some(input) = &self.input
            && let Some(substitution) = input.word().leading_substitution()
            && invocation.runs_input
            && substitution.is_process == matches!(input, Input::File(_))
        {
            found.push(substitution);
        }
        found
    }

    /// Every word that the shell expands, those of assignments and redirections included.
    pub(crate) fn all_words(&self) -> impl Iterator<Item = &Word> {
        let values = self.assignments.iter().flat_map(Assignment::words);
        values
            .chain(&self.words)
            .chain(self.input.iter().map(Input::word))
            .chain(&self.outputs)
    }
}

/// `pipelines`, each followed by those in its blocks and its substitutions.
pub(crate) fn all_pipelines(pipelines: &[Pipeline]) -> Vec<&Pipeline> {
    let mut found = Vec::new();
    let mut ahead: Vec<_> = pipelines.iter().rev().collect();
    while let Some(pipeline) = ahead.pop() {
        found.push(pipeline);
        let first = ahead.len();
        for stage in &pipeline.stages {
            match stage {
                Stage::Block(block) => ahead.extend(&block.body),
                Stage::Command(command) => {
                    for substitution in command.all_words().flat_map(Word::substitutions) {
                        ahead.extend(&substitution.body);
                    }
                }
            }
        }
        ahead[first..].reverse();
    }
    found
}
