//! Whether an interpreter runs the output of a downloader or a decoder, through a pipe or a substitution.
//!
//! A line may be shell, or only hold some. So it is read both ways: as the commands that `embedded` takes from it, and
//! then as it stands, which alone sees through quotes and blocks. The syntax tree decides in either case.
//!
//! Stored fingerprints hash the text that is found, so its two ends must not move.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::embedded::{self, compiled};
use crate::syntax::Span;
use crate::syntax::shell::{
    Command, Invocation, Pipeline, Reader, RunnerKind, Stage, all_pipelines,
};

/// A longer line is minified code or data, on which the grammar of shell is slow. Its embedded commands are still read.
const LONGEST_AS_WRITTEN: usize = 2048;
/// The grammar's time grows with the square of a pipeline's length.
const MOST_PIPES: usize = 64;

/// What the found text takes in after the name of an interpreter that reads a pipe.
static AFTER_THE_INTERPRETER: LazyLock<Regex> = LazyLock::new(|| {
    compiled(
        r#"^(?:\s+-[eux]+)*(?:\s+(?:-s?|/dev/stdin)(?:\s|$|["'`])|[ \t]*(?:\)|\\n|\d>)|\\?["'])?"#,
    )
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Download,
    Decoding,
}

/// The first place where `line` runs the output of one of `programs`, which are in order.
pub(super) fn find(line: &str, origin: Origin, programs: &[Span]) -> Option<Span> {
    if programs.is_empty() {
        return None;
    }
    let flow = Flow {
        line,
        origin,
        programs,
        reader: Reader::for_text(line),
    };
    let embedded = [flow.embedded_pipe(), flow.embedded_substitution()];
    embedded
        .into_iter()
        .flatten()
        .min()
        .or_else(|| flow.as_written())
}

/// Its methods take an `offset`, which is where the text that a tree was read from starts in the line.
struct Flow<'a> {
    line: &'a str,
    origin: Origin,
    programs: &'a [Span],
    reader: Reader,
}

impl Flow<'_> {
    fn embedded_pipe(&self) -> Option<Span> {
        if !self.line.contains('|') {
            return None;
        }
        let plain = embedded::plain(self.line);
        for piece in plain.split(';') {
            let piece = Span::of(piece, &plain);
            let Some(first) = self.program_in(piece) else {
                continue;
            };
            let text = &plain[first.start..piece.end];
            if !embedded::may_run_output(&text.to_ascii_lowercase()) {
                continue;
            }
            // A command that is too tangled to read must not pass for harmless.
            let unread = Some(Span::new(first.start, piece.end));
            if has_too_many_pipes(text) {
                return unread;
            }
            for pipeline in all_pipelines(&self.reader.read(text)) {
                // Words of prose may stand before the program.
                let program_of =
                    |stage: &Stage| self.program_in(stage.command()?.span.shifted(first.start));
                if let Some(found) = self.piped(pipeline, first.start, program_of) {
                    return Some(found);
                }
            }
            if !self.reader.is_complete() {
                return unread;
            }
        }
        None
    }

    fn embedded_substitution(&self) -> Option<Span> {
        for candidate in embedded::substituting_commands(self.line) {
            let span = Span::new(0, candidate.text.len()).shifted(candidate.offset);
            if self.program_in(span).is_none() {
                continue;
            }
            if has_too_many_pipes(&candidate.text) {
                return Some(Span::new(span.start, span.end - 1));
            }
            let pipelines = self.reader.read(&candidate.text);
            let mut commands = pipelines.iter().flat_map(Pipeline::commands);
            if let Some(found) = commands.find_map(|it| self.substituted(it, candidate.offset)) {
                return Some(found);
            }
        }
        None
    }

    fn as_written(&self) -> Option<Span> {
        if self.line.len() > LONGEST_AS_WRITTEN || has_too_many_pipes(self.line) {
            return None;
        }
        let program_of = |stage: &Stage| match stage {
            Stage::Command(command) => self.program_of(command, 0),
            Stage::Block(block) => self.program_among(&block.body, 0),
        };
        for pipeline in all_pipelines(&self.reader.read(self.line)) {
            let substituted = || pipeline.commands().find_map(|it| self.substituted(it, 0));
            if let Some(found) = self.piped(pipeline, 0, program_of).or_else(substituted) {
                return Some(found);
            }
        }
        None
    }

    /// From the program to the first later stage that runs its input.
    fn piped(
        &self,
        pipeline: &Pipeline,
        offset: usize,
        program_of: impl Fn(&Stage) -> Option<Span>,
    ) -> Option<Span> {
        let mut stages = pipeline.stages.iter();
        let program = stages.find_map(program_of)?;
        let interpreter = stages
            .filter_map(Stage::command)
            .find(|it| it.runs_pipe())?;
        let invocation = Invocation::of(&interpreter.words);
        let mut end = invocation.words.first()?.span.end + offset;
        if invocation.runner?.kind != RunnerKind::Expression {
            let after = AFTER_THE_INTERPRETER.find(&self.line.as_bytes()[end..]);
            end += after.map_or(0, |it| it.len());
        }
        Some(Span::new(program.start, end))
    }

    /// From the interpreter's name to the end of a decoder's options, or to the bracket after a download.
    fn substituted(&self, command: &Command, offset: usize) -> Option<Span> {
        let substitutions = command.run_substitutions();
        let program = substitutions
            .iter()
            .find_map(|it| self.program_among(&it.body, offset))?;
        let interpreter = Invocation::of(&command.words)
            .words
            .first()?
            .span
            .shifted(offset);
        let directory = self.line.get(interpreter.range())?.rfind('/');
        let start = interpreter.start + directory.map_or(0, |slash| slash + 1);
        if self.origin == Origin::Decoding {
            return Some(Span::new(start, program.end));
        }
        let rest = &self.line[program.end..];
        let length = match rest.find([')', '`', '\n']) {
            Some(at) => at + usize::from(rest[at..].starts_with(')')),
            None => rest.len(),
        };
        Some(Span::new(start, program.end + length))
    }

    fn program_among(&self, pipelines: &[Pipeline], offset: usize) -> Option<Span> {
        let mut commands = pipelines.iter().flat_map(Pipeline::commands);
        commands.find_map(|command| self.program_of(command, offset))
    }

    /// The downloader or the decoder that `command` starts.
    fn program_of(&self, command: &Command, offset: usize) -> Option<Span> {
        let span = match self.origin {
            Origin::Download => {
                let program = Invocation::of(&command.words).words.first()?;
                // In Markdown, a code span looks like a program that a substitution names.
                program.is_literal().then_some(program.span)?
            }
            // A decoder may be a subcommand, as in `openssl base64 -d`.
            Origin::Decoding => command.span,
        };
        self.program_in(span.shifted(offset))
    }

    /// The first of the programs that starts in `span`.
    fn program_in(&self, span: Span) -> Option<Span> {
        let next = self.programs.partition_point(|it| it.start < span.start);
        let program = *self.programs.get(next)?;
        span.contains(program.start).then_some(program)
    }
}

fn has_too_many_pipes(text: &str) -> bool {
    text.matches('|').nth(MOST_PIPES).is_some()
}
