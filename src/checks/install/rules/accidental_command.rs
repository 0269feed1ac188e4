use std::collections::BTreeMap;

use crate::checks::pages::{Pages, Search};
use crate::checks::{Check, Context, Fix, Reporter, Rule};
use crate::hosts::{Host, claude_code};
use crate::model::finding::Level;
use crate::model::unit::Unit;
use crate::syntax::Span;
use crate::syntax::outline::BlockKind;
use crate::text::phrase::{clipped, code, lists, one_line};

pub(super) const RULE: Rule = Rule::new(
    "install/accidental-command",
    Level::Warning,
    include_str!("accidental_command.md"),
    Check::Unit(check),
);

/// What people write for any command.
const PLACEHOLDERS: &str =
    "... cmd command commands foo placeholder shell-command shell_command your-command …";

/// What a command that is meant mostly starts with, where the unit approves none.
const PROGRAMS: &str = "[ basename bash cargo cat command date docker echo find gh git go grep head hostname jq kubectl ls node \
    npm npx printf pwd python python3 rg sed sh tail test tree uname uv wc which whoami";

fn check(unit: &Unit, context: &Context<'_>, report: &mut Reporter) {
    let Some(pages) = Pages::of(unit)
        .filter(|it| it.entry.text.contains("!`") && super::is_expanded(unit, context))
    else {
        return;
    };
    let source = pages.entry;
    let page = Search::new(source, pages.body(source));
    let is_approved = unit
        .prompt()
        .and_then(|it| it.frontmatter.field("allowed-tools"))
        .is_some_and(|it| source.slice(it.span()).contains("Bash"));
    // One that fails is enough, so each kind of slip is one finding, with the marks that it has.
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for span in claude_code::expansions(source, page.body) {
        let lead = source.just_before(span.start, 256);
        let Some(mark) = lead
            .trim_end()
            .strip_suffix("!`")
            .map(|rest| span.start - lead.len() + rest.len())
        else {
            continue;
        };
        let command = source.slice(span);
        let block = page.outline().block_at(mark);
        let language = match block.map(|it| &it.kind) {
            Some(BlockKind::Code(language)) => Some(language.as_str()),
            _ => None,
        };
        let why = if page.outline().code_span_at(mark).is_some() {
            ("span", "although it stands in a code span")
        } else if block.is_some_and(|it| span.end > it.span.end) {
            (
                "unclosed",
                "although its backtick is never closed in this block",
            )
        } else if is_placeholder(command) {
            ("placeholder", "although it is only a placeholder")
        } else if matches!(language, Some("markdown" | "md" | "yaml"))
            && (!is_approved || pages.teaches_authoring())
        {
            ("sample", "although it stands in a sample")
        } else if language.is_none() && is_prose(&page, mark, command, is_approved) {
            ("prose", "although it reads as part of a sentence")
        } else {
            continue;
        };
        found.entry(why).or_default().push((mark, command));
    }
    for ((kind, why), all) in found {
        let (mark, command) = all[0];
        let others = match all.len() - 1 {
            0 => String::new(),
            more => format!(" The same goes for {more} more."),
        };
        let message = format!(
            "`claude-code` runs {} whenever it loads this {}, {why}.{others} If a command fails or is not allowed, the {1} does not load.",
            code(&clipped(&one_line(command), 60)),
            unit.id.kind.name()
        );
        let escape = |fix: Fix, &(mark, _): &(usize, &str)| fix.and(Span::point(mark), "\\");
        report
            .at(source, Span::new(mark, mark + 2), message)
            .subject(kind)
            .help("Put a backslash before the `!`, or move the sample to another file, which the host does not expand.")
            .data("hosts", [Host::ClaudeCode.name()])
            .fix(all.iter().fold(Fix::titled("Escape the `!`").only_if(false), escape));
    }
}

/// Whether the mark stands in the middle of a sentence that warns of it, or before something that is no usual program.
fn is_prose(page: &Search<'_>, mark: usize, command: &str, is_approved: bool) -> bool {
    let before = page
        .source
        .just_before(mark, 64)
        .rsplit('\n')
        .next()
        .unwrap_or_default();
    let program = command.split_whitespace().next().unwrap_or_default();
    let is_a_program = is_approved || lists(PROGRAMS, program) || program.contains(['/', '$', '=']);
    let word = page.word(Span::new(mark, mark + 1));
    before.trim_end().ends_with(char::is_alphabetic)
        && (!is_a_program || page.passage(&word).warns_against_it())
}

fn is_placeholder(command: &str) -> bool {
    let words: Vec<_> = command.split_whitespace().take(4).collect();
    command.starts_with('<') && command.ends_with('>')
        || match words[..] {
            [only] => lists(PLACEHOLDERS, only),
            ["bash" | "shell" | "some" | "your", "command"] => true,
            _ => false,
        }
}
