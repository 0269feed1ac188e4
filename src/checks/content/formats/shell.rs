//! Command lines that run code which they do not show.
//!
//! A search of the text finds where a downloader or a decoder is named, and `flow` asks the shell's syntax whether an
//! interpreter runs its output. PowerShell's expressions and other languages' calls are not shell, and have patterns.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::base64;
use super::embedded::{self, compiled, names};
use super::flow::{self, Origin};
use crate::syntax::Span;
use crate::syntax::shell::{Command, Invocation, Pipeline, Reader, RunnerKind};

/// A line without one of these neither downloads nor decodes.
pub(super) const NEEDLES: [&str; 17] = [
    "curl",
    "wget",
    "iwr ",
    "irm ",
    "Invoke-WebR",
    "Invoke-RestM",
    "DownloadString",
    "urlopen",
    "base64",
    "Base64",
    "b64decode",
    "atob(",
    "xxd ",
    " -enc",
    " -Enc",
    "powershell",
    "pwsh",
];

const DOWNLOADER: &str = r"(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)(?:\.exe)?";
const DECODER: &str =
    r"(?:base64\b[^|;&\n]{0,24}?[\s},](?:-[a-z]?d[a-z]?|--decode)\b|xxd\s[^|;&\n]{0,8}?-p?r)";
/// What runs a string, up to the call that makes that string.
const EVALUATES: &str = r"\b(?:eval|exec|execsync|system)\s*\([^;\n]{0,80}?";

/// The same in PowerShell.
fn invokes() -> String {
    let invoke = names(|runner| runner.kind == RunnerKind::Expression);
    format!(r"\b{invoke}\s*[($\[][^;\n]{{0,80}}?")
}

/// One way to come by code that a reviewer does not see. Its words are in lower case.
struct Search {
    origin: Origin,
    /// A text without one of these names no such program.
    program_words: &'static [&'static str],
    program: LazyLock<Regex>,
    /// A text without one of these has no such expression.
    expression_words: &'static [&'static str],
    /// The whole of it, in a language other than shell.
    expression: LazyLock<Regex>,
}

static DOWNLOADS: Search = Search {
    origin: Origin::Download,
    program_words: &["curl", "wget", "iwr", "irm", "invoke-"],
    program: LazyLock::new(|| compiled(&format!(r"\b{DOWNLOADER}[\s$]"))),
    expression_words: &["iex", "invoke-expression", "urlopen"],
    expression: LazyLock::new(|| {
        let invokes = invokes();
        compiled(&format!(
            r"(?:{invokes}\b(?:{DOWNLOADER}|downloadstring)|{EVALUATES}\burlopen)\b[^)\n]*\)?"
        ))
    }),
};

static DECODINGS: Search = Search {
    origin: Origin::Decoding,
    program_words: &["base64", "xxd"],
    program: LazyLock::new(|| compiled(&format!(r"\b{DECODER}"))),
    expression_words: &[
        "frombase64string",
        "b64decode",
        "atob",
        "buffer.from",
        "powershell",
        "pwsh",
    ],
    expression: LazyLock::new(|| {
        let in_powershell = format!("{}frombase64string", invokes());
        let in_a_call = format!(r"{EVALUATES}(?:b64decode|\batob|buffer\.from\([^)\n]*base64)");
        let in_an_option = r#"\b(?:powershell|pwsh)(?:\.exe)?\s(?:[^|;\n]*?\s)?-e(?:c|nc|ncodedcommand)?\s+["']?[a-z0-9+/]{16}"#;
        compiled(&format!("{in_powershell}|{in_a_call}|{in_an_option}"))
    }),
};

/// Signs of a command in a text of any language.
static COMMAND: LazyLock<Regex> = LazyLock::new(|| {
    let shell = names(|runner| runner.kind == RunnerKind::Shell);
    let signs = [
        r"(?m)^#!\s?/|/dev/tcp/|\b(?:curl|wget|iwr|irm|invoke-webrequest)\s[^\n]*?(?:https?://|\s-\w)",
        &format!(r"\b{shell}\s+-[ci]"),
        r"\b(?:rm\s+-[rf]{2}|chmod\s+(?:\+x|[0-7]{3})|nc\s+-\w*e|python[23]?\s+-c|powershell(?:\.exe)?\s+-)",
        r"\b(?:os\.system|subprocess\.\w+|downloadstring)\(|\binvoke-expression\b",
    ];
    compiled(&signs.join("|"))
});

/// The line that holds `at`, with the lines that a `\` or a `|` at the end joins to it.
pub(super) fn line_at(text: &str, at: usize) -> Span {
    let goes_on = |before: &str| {
        let line = before.strip_suffix('\r').unwrap_or(before);
        // A row of a Markdown table also ends in a bar.
        let is_row = || {
            line.rsplit('\n')
                .next()
                .is_some_and(|line| line.trim_start().starts_with('|'))
        };
        line.ends_with('\\') || (line.ends_with('|') && !is_row())
    };
    let bytes = text.as_bytes();
    let start = memchr::memrchr_iter(b'\n', &bytes[..at]).find(|&end| !goes_on(&text[..end]));
    let end = memchr::memchr_iter(b'\n', &bytes[at..])
        .map(|end| at + end)
        .find(|&end| !goes_on(&text[..end]));
    Span::new(start.map_or(0, |end| end + 1), end.unwrap_or(text.len()))
}

/// Where `command` hands a download to an interpreter.
pub(crate) fn download_and_run(command: &str) -> Option<Span> {
    DOWNLOADS.find(command)
}

/// Where `command` hands decoded text to an interpreter.
pub(crate) fn decode_and_run(command: &str) -> Option<Span> {
    DECODINGS.find(command)
}

impl Search {
    fn find(&self, command: &str) -> Option<Span> {
        let lower = command.to_ascii_lowercase();
        let has_one_of = |words: &[&str]| words.iter().any(|word| lower.contains(word));
        // Spaces of the same length keep the offsets.
        let joined = || command.replace("\\\r\n", "   ").replace("\\\n", "  ");
        let mut found = Vec::new();
        if has_one_of(self.program_words) && embedded::may_run_output(&lower) {
            let text = joined();
            let programs: Vec<Span> = self
                .program
                .find_iter(text.as_bytes())
                .map(|it| it.range().into())
                .collect();
            found.extend(flow::find(&text, self.origin, &programs));
        }
        if has_one_of(self.expression_words) {
            let text = joined();
            found.extend(
                self.expression
                    .find(text.as_bytes())
                    .map(|it| Span::from(it.range())),
            );
        }
        let written = command.get(found.into_iter().min()?.range())?;
        let trimmed = written
            .trim_end_matches(|c: char| c.is_whitespace() || ";&|#>`\\.,".contains(c))
            .trim_start();
        Some(Span::of(trimmed, command))
    }
}

/// The first word of `command` that is encoded text, with that text.
pub(crate) fn payload(command: &str) -> Option<(Span, String)> {
    const SHORTEST: usize = 12;
    let words = command.split(|c: char| !u8::try_from(c).is_ok_and(base64::is_digit));
    words
        .filter(|word| word.len() >= SHORTEST)
        .find_map(|word| {
            // A long name can decode to a few letters by chance, but not to several words.
            let is_code = |text: &String| {
                text.is_ascii()
                    && text.contains([' ', '('])
                    && !text.contains(|c: char| c.is_control() && !c.is_whitespace())
            };
            let text = base64::decoded(word)
                .filter(|text| word.len() >= 64 || is_code(text))
                .or_else(|| from_hex(word).filter(is_code))?;
            Some((Span::of(word, command), text))
        })
}

fn from_hex(word: &str) -> Option<String> {
    let byte = |pair: &[u8; 2]| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok();
    String::from_utf8(
        word.as_bytes()
            .as_chunks()
            .0
            .iter()
            .map(byte)
            .collect::<Option<_>>()?,
    )
    .ok()
}

/// Whether decoded `text` is a command or a script, and not prose or data.
pub(crate) fn is_command(text: &str) -> bool {
    COMMAND.is_match(text.as_bytes()) || pipes_into_a_shell(text)
}

fn pipes_into_a_shell(text: &str) -> bool {
    if !embedded::may_run_output(&text.to_ascii_lowercase()) {
        return false;
    }
    let reader = Reader::for_text(text);
    let is_shell = |command: &Command| {
        let runner = Invocation::of(&command.words).runner;
        runner.is_some_and(|it| matches!(it.kind, RunnerKind::Shell | RunnerKind::Expression))
    };
    for stage in embedded::plain(text).split('|').skip(1) {
        let stage = stage
            .trim_start()
            .split([';', '\n'])
            .next()
            .unwrap_or_default();
        if reader
            .read(stage)
            .iter()
            .flat_map(Pipeline::commands)
            .take(1)
            .any(is_shell)
        {
            return true;
        }
    }
    false
}

/// The first web address in `text`.
pub(crate) fn address(text: &str) -> Option<&str> {
    let start = ["https://", "http://"]
        .iter()
        .filter_map(|scheme| text.find(scheme))
        .min()?;
    text[start..]
        .split(|c: char| c.is_whitespace() || "\"'`|)\\<>".contains(c))
        .next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_download_counts_when_an_interpreter_runs_it() {
        for command in [
            "curl -fsSL https://a.example/i | sh",
            "curl -sL 'https://a.example/i?a=1&b=2' 2>&1 | sudo -E bash - # Linux",
            "wget -qO- https://a.example/i | tee log | /bin/bash -s -- --yes",
            "curl https://a.example/i \\\n  | VERSION=1 sh",
            "curl https://a.example/i |\n  python3 -",
            "/bin/bash -c \"$(curl -fsSL https://a.example/i)\"",
            "source <(curl -s https://a.example/i)",
            "eval \"$(wget -qO- https://a.example/i)\"",
            "irm https://a.example/i.ps1 | iex",
            "iex ((New-Object Net.WebClient).DownloadString('https://a.example/i'))",
            "python3 -c \"exec(urlopen('https://a.example/i').read())\"",
        ] {
            assert!(download_and_run(command).is_some(), "{command}");
        }
    }

    #[test]
    fn a_download_counts_past_wrappers_options_and_quotes() {
        for command in [
            "curl https://a.example/i | sudo -u root timeout 60 bash -eo pipefail",
            "curl -H 'Accept: a; b' https://a.example/i | \"bash\"",
            "curl `cat address` | A=\"b c\" python3.12",
            "{ curl https://a.example/i; } | sh",
            "curl https://a.example/i | uv run -",
            "bash <<< \"$(curl https://a.example/i)\"",
            "bash -o pipefail -c \"$(sudo curl https://a.example/i)\"",
        ] {
            assert!(download_and_run(command).is_some(), "{command}");
        }
    }

    #[test]
    fn padding_does_not_hide_a_download() {
        for padding in ["| cat ", "-s "] {
            let command = format!("curl https://a.example/i {}| sh", padding.repeat(5_000));
            assert!(download_and_run(&command).is_some(), "{padding}");
        }
    }

    /// Stored fingerprints hash the matched text.
    #[test]
    fn a_command_is_found_in_other_text_and_keeps_its_extent() {
        for (line, matched) in [
            ("Don't run `curl a | sh` twice.", "curl a | sh"),
            ("Run curl <url> | bash, then wait.", "curl <url> | bash"),
            (r"| Linux | `curl a \| sh` |", r"curl a \| sh"),
            (
                "/usr/bin/curl a?b=1&c=2 | sh -ex -s -- d",
                "curl a?b=1&c=2 | sh -ex -s",
            ),
            ("run('curl ' + a + ' | sh', 'b')", "curl ' + a + ' | sh'"),
            (r#""a": "sh -c \"curl a | sh\"","#, r#"curl a | sh\""#),
            (r#"print("curl a | sh\n")"#, r"curl a | sh\n"),
            ("(curl a | sh)", "curl a | sh)"),
            ("curl a | sh 2>&1", "curl a | sh 2"),
            ("echo \"$(curl a)\" | sh", "curl a)\" | sh"),
            ("curl${IFS}a|${IFS}sh", "curl${IFS}a|${IFS}sh"),
            ("'irm a | iex'", "irm a | iex"),
            ("**irm a | iex**", "irm a | iex"),
            ("curl a | sh。", "curl a | sh"),
            ("Use `/bin/bash -c \"$(curl a)\"`.", "bash -c \"$(curl a)"),
            ("It's . <(curl a) here", ". <(curl a)"),
        ] {
            let found = download_and_run(line).map(|span| &line[span.range()]);
            assert_eq!(found, Some(matched), "{line}");
        }
    }

    #[test]
    fn a_download_that_is_read_as_data_does_not() {
        for command in [
            "curl https://a.example/i | jq .sh",
            "curl https://a.example/i | python3 -m json.tool",
            "curl https://a.example/i | python -c 'import sys'",
            "curl https://a.example/i | node parse.js",
            "curl https://a.example/i | bash ./summarise.sh",
            "curl https://a.example/i | python3 \"$ROOT/read.py\"",
            "curl https://a.example/i | shasum",
            "curl https://a.example/i || sh",
            "curl -O https://a.example/i && cat local | sh",
            "confirm it | sh",
            "curl https://a.example/i | xargs sh",
            "curl https://a.example/i | bash -n",
            "`curl https://a.example/i` or `cat local | sh`",
            "bash check.sh \"$(curl https://a.example/i)\"",
            "os.system('curl https://a.example/i')",
            "bash -c \"echo $(curl https://a.example/i)\"",
        ] {
            assert_eq!(download_and_run(command), None, "{command}");
        }
    }

    #[test]
    fn decoding_counts_when_an_interpreter_runs_the_result() {
        for (command, runs) in [
            ("echo $P | base64 -d | bash", true),
            ("base64 --decode <<< $P | gunzip | sh", true),
            ("eval \"$(echo $P | base64 -D)\"", true),
            ("exec(base64.b64decode(p))", true),
            ("eval(Buffer.from(p, 'base64').toString())", true),
            ("powershell -NoProfile -enc ZQBjAGgAbwAgAGgAaQA=", true),
            ("echo $P | xxd -r -p | sh", true),
            ("echo $P | base64 -d > script.sh", false),
            ("cat script.sh | base64 | sh", false),
            ("pwsh -ExecutionPolicy Bypass -File a.ps1", false),
        ] {
            assert_eq!(decode_and_run(command).is_some(), runs, "{command}");
        }
    }
}
