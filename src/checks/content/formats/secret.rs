//! Credentials in the formats that their providers publish.

use std::ops::RangeInclusive;

use super::base64;
use crate::syntax::Span;
use crate::text::digest::is_hex;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Secret {
    /// With its article: "a GitHub token".
    pub(crate) kind: &'static str,
    /// With the provider's prefix, or the key's header.
    pub(crate) span: Span,
    /// The part that must never be shown.
    pub(crate) value: Span,
    /// The other half of a pair, which has no format of its own.
    pub(crate) partner: Option<Span>,
}

struct Format {
    kind: &'static str,
    prefixes: &'static [&'static str],
    /// What the value may hold besides ASCII letters and digits.
    punctuation: &'static str,
    length: RangeInclusive<usize>,
    has_shape: fn(&str) -> bool,
}

const fn format(
    kind: &'static str,
    prefixes: &'static [&'static str],
    punctuation: &'static str,
    length: RangeInclusive<usize>,
    has_shape: fn(&str) -> bool,
) -> Format {
    Format {
        kind,
        prefixes,
        punctuation,
        length,
        has_shape,
    }
}

const AWS: &str = "an AWS access key";
/// Web pages and apps publish theirs by design.
pub(crate) const GOOGLE_API_KEY: &str = "a Google API key";
const LONGEST: usize = 400;

/// Of two prefixes that start alike, the longer comes first.
static FORMATS: [Format; 16] = [
    format(AWS, &["AKIA", "ASIA"], "", 16..=16, is_base32),
    format(
        "a GitHub token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"],
        "",
        36..=251,
        is_mixed,
    ),
    format("a GitHub token", &["github_pat_"], "_", 82..=82, is_mixed),
    format("a GitLab token", &["glpat-"], "_-", 20..=LONGEST, is_mixed),
    format(
        "a Slack token",
        &["xoxb-", "xoxp-"],
        "-",
        40..=LONGEST,
        starts_with_account,
    ),
    format(
        "a Slack webhook",
        &["hooks.slack.com/services/"],
        "/",
        43..=56,
        is_mixed,
    ),
    format(
        "an Anthropic API key",
        &["sk-ant-"],
        "_-",
        86..=LONGEST,
        is_mixed,
    ),
    format("an OpenRouter API key", &["sk-or-v1-"], "", 64..=64, is_hex),
    format(
        "an OpenAI API key",
        &["sk-proj-", "sk-svcacct-", "sk-admin-"],
        "_-",
        48..=LONGEST,
        is_mixed,
    ),
    format("an OpenAI API key", &["sk-"], "", 48..=48, has_openai_mark),
    format(
        "a live Stripe key",
        &["sk_live_", "rk_live_"],
        "",
        24..=247,
        is_mixed,
    ),
    format(GOOGLE_API_KEY, &["AIza"], "_-", 35..=35, is_mixed),
    format(
        "a Google OAuth client secret",
        &["GOCSPX-"],
        "_-",
        28..=28,
        is_mixed,
    ),
    format("an npm token", &["npm_"], "", 36..=36, is_mixed),
    format(
        "a PyPI token",
        &["pypi-AgEIcHlwaS5vcmc"],
        "_-",
        50..=LONGEST,
        is_mixed,
    ),
    format("a Hugging Face token", &["hf_"], "", 34..=34, is_mixed),
];

const KEY_HEADER: &str = "PRIVATE KEY";
/// The base64 of the smallest private key, Ed25519's.
const SMALLEST_KEY: usize = 64;

/// What people write where a value would go.
const PLACEHOLDERS: [&str; 14] = [
    "example",
    "sample",
    "placeholder",
    "redacted",
    "dummy",
    "changeme",
    "replace",
    "yourkey",
    "yourtoken",
    "yourapi",
    "your_",
    "your-",
    "fakekey",
    "faketoken",
];

/// What a text must hold to hold a secret. A prefix that extends another needs no search of its own.
pub(super) fn needles() -> impl Iterator<Item = &'static str> {
    let prefixes = || FORMATS.iter().flat_map(|format| format.prefixes).copied();
    prefixes()
        .filter(move |prefix| {
            !prefixes().any(|other| other != *prefix && prefix.starts_with(other))
        })
        .chain([KEY_HEADER])
}

/// The secrets at `offsets`, each of which is the start of a needle.
pub(super) fn at_each(text: &str, offsets: &[usize]) -> Vec<Secret> {
    let mut found: Vec<Secret> = Vec::new();
    for &at in offsets {
        if found.last().is_none_or(|last| last.span.end <= at) {
            found.extend(token(text, at).or_else(|| private_key(text, at)));
        }
    }
    found
}

/// What is left of a value at `at`, if a quotation ends before the value can be judged.
pub(super) fn cut_short(text: &str, at: usize) -> Option<Span> {
    let value = candidate(text, at)
        .map(|(_, value)| value)
        .or_else(|| Some(key_body(text, at)?.0))?;
    text[value.end..].starts_with('…').then_some(value)
}

fn candidate(text: &str, at: usize) -> Option<(&'static Format, Span)> {
    let (before, rest) = text.split_at(at);
    // An escape such as `\n` or `%3D` ends in a letter, and still ends a word.
    let in_word = match before.as_bytes() {
        [.., b'\\', _] | [.., b'%', _, _] => false,
        [.., last] => last.is_ascii_alphanumeric(),
        [] => false,
    };
    if in_word {
        return None;
    }
    let (format, tail) = FORMATS.iter().find_map(|format| {
        Some((
            format,
            format
                .prefixes
                .iter()
                .find_map(|prefix| rest.strip_prefix(prefix))?,
        ))
    })?;
    let fits =
        |byte: &u8| byte.is_ascii_alphanumeric() || format.punctuation.as_bytes().contains(byte);
    let length = tail.bytes().take(LONGEST + 1).take_while(fits).count();
    Some((format, Span::of(&tail[..length], text)))
}

fn token(text: &str, at: usize) -> Option<Secret> {
    let (format, value) = candidate(text, at)?;
    let written = &text[value.range()];
    let is_real = format.length.contains(&written.len())
        && (format.has_shape)(written)
        && !is_placeholder(written)
        && !is_inside_base64(text, Span::new(at, value.end));
    is_real.then(|| Secret {
        kind: format.kind,
        span: Span::new(at, value.end),
        value,
        partner: if format.kind == AWS {
            aws_secret_near(text, at)
        } else {
            None
        },
    })
}

/// Long encoded data holds every short prefix sooner or later.
fn is_inside_base64(text: &str, token: Span) -> bool {
    const REACH: usize = 64;
    let bytes = text.as_bytes();
    let is_data =
        |side: Option<&[u8]>| side.is_some_and(|side| side.iter().copied().all(base64::is_digit));
    is_data(
        token
            .start
            .checked_sub(REACH)
            .map(|from| &bytes[from..token.start]),
    ) && is_data(bytes.get(token.end..token.end + REACH))
}

fn aws_secret_near(text: &str, at: usize) -> Option<Span> {
    const REACH: usize = 300;
    let near = &text
        [text.floor_char_boundary(at.saturating_sub(REACH))..text.floor_char_boundary(at + REACH)];
    let mut words = near.split(|c: char| !u8::try_from(c).is_ok_and(base64::is_digit));
    words
        .find(|word| word.len() == 40 && is_mixed(word))
        .map(|word| Span::of(word, text))
}

fn private_key(text: &str, at: usize) -> Option<Secret> {
    let (value, start) = key_body(text, at)?;
    let body = &text[value.range()];
    let is_real = !text[start..at].contains("ENCRYPTED")
        && body.bytes().filter(|&byte| base64::is_digit(byte)).count() >= SMALLEST_KEY
        && is_mixed(body)
        && !["...", "…"]
            .iter()
            .any(|cut| text[value.end..].trim_start().starts_with(cut))
        && !["EXAMPLE", "REDACTED", "XXXXXXXX", "xxxxxxxx"]
            .iter()
            .any(|word| body.contains(word));
    is_real.then_some(Secret {
        kind: "a private key",
        span: Span::new(start, value.end),
        value,
        partner: None,
    })
}

/// The base64 below a PEM header, and where that header starts. The lines may be indented, quoted or joined by
/// `\n` escapes, as in JSON and source code.
fn key_body(text: &str, at: usize) -> Option<(Span, usize)> {
    const NARROWEST_LINE: usize = 40;
    let rest = text[at..].strip_prefix(KEY_HEADER)?;
    let mut rest = rest
        .strip_prefix(" BLOCK")
        .unwrap_or(rest)
        .strip_prefix("-----")?;
    let from = text.floor_char_boundary(at.saturating_sub(24));
    let start = from + text[from..at].rfind("-----BEGIN ")?;
    let mut body: Option<Span> = None;
    loop {
        rest = past_line_break(rest);
        let (line, after) = rest.split_at(
            rest.bytes()
                .take_while(|&b| base64::is_digit(b) || b == b'=')
                .count(),
        );
        let is_last = line.len() < NARROWEST_LINE;
        let is_part =
            !is_last || past_line_break(after).starts_with("-----END") || after.starts_with('…');
        if !line.is_empty() && is_part {
            let line = Span::of(line, text);
            body = Some(Span::new(body.unwrap_or(line).start, line.end));
        }
        if is_last {
            return Some((body?, start));
        }
        rest = after;
    }
}

fn past_line_break(mut text: &str) -> &str {
    loop {
        let trimmed =
            text.trim_start_matches(|c: char| c.is_ascii_whitespace() || "\"',>#".contains(c));
        match ["\\n", "\\r", "\\", "+ ", "+\n", "+\r"]
            .iter()
            .find_map(|joint| trimmed.strip_prefix(joint))
        {
            Some(rest) => text = rest,
            None => return trimmed,
        }
    }
}

/// Whether a person typed it: it says so, repeats one character, or counts up.
fn is_placeholder(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let steps_by = |run: &[u8], step: u8| run.windows(2).all(|pair| pair[1] == pair[0] + step);
    PLACEHOLDERS.iter().any(|word| lower.contains(word))
        || lower
            .as_bytes()
            .windows(7)
            .any(|run| steps_by(run, 0) || steps_by(run, 1))
}

fn is_mixed(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_uppercase())
        && value.bytes().any(|byte| byte.is_ascii_lowercase())
}

fn is_base32(value: &str) -> bool {
    value
        .bytes()
        .all(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7'))
}

fn starts_with_account(value: &str) -> bool {
    value.bytes().take_while(u8::is_ascii_digit).count() >= 9
}

fn has_openai_mark(value: &str) -> bool {
    value.contains("T3BlbkFJ")
}
