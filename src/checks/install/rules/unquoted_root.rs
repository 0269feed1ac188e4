use crate::checks::install::commands::{self, PLUGIN_ROOT};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::Host;
use crate::model::finding::Level;
use crate::model::grant::Command;
use crate::model::unit::Unit;
use crate::syntax::Span;
use crate::syntax::shell::{Invocation, Pipeline, Reader, Word, all_pipelines};

pub(super) const RULE: Rule = Rule::new(
    "install/unquoted-root",
    Level::Warning,
    include_str!("unquoted_root.md"),
    Check::Unit(check),
);

/// Commands whose words the shell does not split, or that do not mind it.
const UNSPLIT: [&str; 3] = ["[[", "case", "echo"];

/// A command with more words to mend gets no fix.
const MOST_MENDED: usize = 16;

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    for (command, _) in commands::of_plugin(unit, context) {
        if !commands::has_a_shell(command) || !command.line.contains(PLUGIN_ROOT) {
            continue;
        }
        let pipelines = Reader::for_text(&command.line).read(&command.line);
        let words = words(&pipelines);
        let is_kept = command
            .files
            .iter()
            .any(|it| it.quoted_variable.as_deref() == Some(PLUGIN_ROOT));
        let (spans, message): (Vec<_>, _) = if is_kept {
            let literal = words
                .iter()
                .filter(|it| it.is_literal() && it.text.contains(PLUGIN_ROOT));
            (
                literal.map(|it| it.span).collect(),
                "Single quotes keep the shell from expanding `${CLAUDE_PLUGIN_ROOT}`, so this hook never finds its script.",
            )
        } else {
            let split = words.iter().filter(|it| it.splits(PLUGIN_ROOT));
            (
                split.map(|it| it.span).collect(),
                "`${CLAUDE_PLUGIN_ROOT}` has no quotes, so this hook fails for every user whose home directory \
                 has a space in its path.",
            )
        };
        if spans.is_empty() && !splits_in_a_shell(&pipelines) {
            continue;
        }
        let script = command.files.first().map_or("", |it| &it.written);
        report
            .at(&command.source, command.span, message)
            .subject(format!("{is_kept} {script}"))
            .help("Put the path in double quotes.")
            .data("hosts", [Host::ClaudeCode.name()])
            .fix(fix(command, &spans).filter(|_| !spans.is_empty()));
    }
}

/// Whether the code that is given to `sh -c` has the variable without quotes of its own.
fn splits_in_a_shell(pipelines: &[Pipeline]) -> bool {
    let commands = all_pipelines(pipelines)
        .into_iter()
        .flat_map(Pipeline::commands);
    let mut nested = commands.filter_map(|it| Invocation::of(&it.words).shell_code());
    nested.any(|code| {
        words(&Reader::for_text(&code).read(&code))
            .iter()
            .any(|it| it.splits(PLUGIN_ROOT))
    })
}

fn words(pipelines: &[Pipeline]) -> Vec<&Word> {
    let commands = all_pipelines(pipelines)
        .into_iter()
        .flat_map(Pipeline::commands);
    commands
        .filter(|it| !UNSPLIT.contains(&it.name()))
        .flat_map(|it| &it.words)
        .collect()
}

fn fix(command: &Command, spans: &[Span]) -> Option<Fix> {
    let mut words: Vec<_> = spans
        .iter()
        .map(|span| command.line.get(span.range()))
        .collect::<Option<_>>()?;
    words.sort_unstable();
    words.dedup();
    let title = Fix::titled("Put the path in double quotes");
    if words.len() > MOST_MENDED {
        return None;
    }
    words.into_iter().try_fold(title, |fix, word| {
        let path = word.replace('\'', "");
        let rest = path.strip_prefix('$')?.replacen(['{', '}'], "", 2);
        commands::is_plain(&rest).then(|| commands::with_word(fix, command, word, &path))?
    })
}
