//! Commands that stand in prose, in a code span or in another language's string, made fit for the reader of shell.
//!
//! The quotes and brackets of such a line may be the command's or the surrounding text's, and need not pair. So they
//! are overwritten, byte for byte, and offsets into the result hold for the line. Nothing here says what is run.

use std::sync::LazyLock;

use regex::bytes::Regex;
use rustc_hash::FxHashSet;

use crate::syntax::Span;
use crate::syntax::shell::{Runner, RunnerKind};

/// It means nothing to a shell, and is part of no name.
const FILLER: u8 = b'%';

pub(super) fn compiled(pattern: &str) -> Regex {
    Regex::new(&format!("(?i-u){pattern}")).expect("the pattern is a constant")
}

/// A pattern for the names of the `wanted` runners.
pub(super) fn names(wanted: fn(&Runner) -> bool) -> String {
    let names: Vec<_> = Runner::names(wanted).filter(|name| *name != ".").collect();
    format!("(?:{})", names.join("|"))
}

/// A pattern for a program that takes code, with its version.
fn interpreter() -> String {
    format!(r"{}(?:\d+(?:\.\d+)?)?(?:\.exe)?", names(Runner::takes_code))
}

static INTERPRETERS: LazyLock<FxHashSet<&str>> =
    LazyLock::new(|| Runner::names(Runner::takes_code).collect());

/// An interpreter after a pipe, with its options. The group that matches is what ends a command there.
static PIPELINE_END: LazyLock<Regex> = LazyLock::new(|| {
    let stage = r"\|(?:[^|;`]*?[\s/&}])??";
    let interpreter = interpreter();
    let options = r"(?:\s+(?:-[\w-]*|/dev/stdin))*";
    let end = r#"\\?["']|[.,](?:\s|$)|\*\*|</|[\x80-\xff]|[ \t]*(?:[)#&]|\d?>|\\n)"#;
    // It takes no script, so nothing after its name matters.
    let invoke = names(|runner| runner.kind == RunnerKind::Expression);
    compiled(&format!(
        r"{stage}(?:{invoke}([^\w|])|{interpreter}{options}({end}))"
    ))
});

/// A separator that is part of a word, as in a URL or in `2>&1`.
static INNER_SEPARATOR: LazyLock<Regex> = LazyLock::new(|| compiled(r"&+[\w>]|;\w+="));

/// An interpreter with its options, and then a substitution up to its first closing bracket.
static BEFORE_A_SUBSTITUTION: LazyLock<Regex> = LazyLock::new(|| {
    let interpreter = interpreter();
    compiled(&format!(
        r#"(?:\b{interpreter}|(?:^|\s)\.)\s+(?:(?:-[\w-]+|<+)\s+)*\\?["']?(?:[$<]\(|`)\s*[^)`\n]*"#
    ))
});

/// Whether text in lower case has a pipe or a substitution, and names an interpreter. This spares most lines the
/// patterns and the parser.
pub(super) fn may_run_output(lower: &str) -> bool {
    if !lower.contains(['|', '(', '`']) {
        return false;
    }
    let mut words = lower.split(|c: char| !c.is_ascii_alphabetic());
    words.any(|word| INTERPRETERS.contains(word))
        || [". <", ". /dev/stdin", "invoke-expression"]
            .iter()
            .any(|it| lower.contains(it))
}

/// `text` as plain words and the operators between them. A `;` stands where a code span or a string ends a command.
pub(super) fn plain(text: &str) -> String {
    // A row of a Markdown table escapes its pipes.
    let text = text.replace("${IFS}", "      ").replace(r"\|", " |");
    let mut plain = text.clone().into_bytes();
    for separator in INNER_SEPARATOR.find_iter(text.as_bytes()) {
        let follows_a_pipe = text[..separator.start()].ends_with('|');
        if !follows_a_pipe && !separator.as_bytes().starts_with(b"&&") {
            plain[separator.start()] = FILLER;
        }
    }
    for found in PIPELINE_END.captures_iter(text.as_bytes()) {
        if let Some(end) = found.get(1).or(found.get(2)) {
            plain[end.start()..text.ceil_char_boundary(end.start() + 1)].fill(b';');
        }
    }
    for byte in &mut plain {
        if *byte == b'`' {
            *byte = b';';
        } else if br#""'()[]{}<>#$\"#.contains(byte) {
            *byte = FILLER;
        }
    }
    String::from_utf8(plain).expect("only whole characters are overwritten")
}

/// A command that is given a substitution, without its quotes, and closed.
pub(super) struct Substituting {
    /// Where `text` starts in the line.
    pub(super) offset: usize,
    pub(super) text: String,
}

pub(super) fn substituting_commands(line: &str) -> Vec<Substituting> {
    let mut found = Vec::new();
    for candidate in BEFORE_A_SUBSTITUTION.find_iter(line.as_bytes()) {
        let span = Span::from(candidate.range());
        let Some(written) = line.get(span.range()) else {
            continue;
        };
        let Some((command, inside)) = written.split_once(['(', '`']) else {
            continue;
        };
        let (opener, closer) = if command.ends_with(['$', '<']) {
            ('(', ')')
        } else {
            ('`', '`')
        };
        let command = command.replace(['"', '\'', '\\'], " ");
        found.push(Substituting {
            offset: span.start,
            text: format!("{command}{opener}{}{closer}", plain(inside)),
        });
    }
    found
}
