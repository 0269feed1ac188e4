//! What counts as an outside look-up, and as a sign that the knowledge base comes first.
//!
//! Every skill is searched for outside look-ups, so the built-in ones are plain text searches. A regular
//! expression is compiled only for a skill that has one.

use std::sync::LazyLock;

use memchr::memmem;
use regex::{Regex, RegexBuilder};

use crate::syntax::Span;

/// How much of the text after a word belongs to the match; `None` if the word is no look-up there.
type Ending = fn(&str) -> Option<usize>;

/// The name in reports, the start of a word, and how it must end.
const OUTSIDE: [(&str, &str, Ending); 8] = [
    ("web_search", "web_search", word_end),
    ("web_fetch", "web_fetch", word_end),
    ("exa", "exa", |rest| {
        rest.starts_with(is_separator).then_some(0)
    }),
    ("perplexity", "perplexity", word_end),
    ("happenstance", "happenstance", word_end),
    ("crustdata", "crustdata", word_end),
    ("captain_api", "captain", |rest| {
        let after = rest
            .strip_prefix(is_separator)
            .unwrap_or(rest)
            .strip_prefix("api")?;
        word_end(after).map(|_| rest.len() - after.len())
    }),
    ("firecrawl", "firecrawl", word_end),
];

static BRAIN: LazyLock<Regex> = LazyLock::new(|| {
    let command = r"gbrain[\s_]+(?:search|query|get[_-]?(?:page|backlinks|timeline)|find[_-]?experts|traverse[_-]?graph)";
    built_in(&format!(
        r"(?-u:\b)(?:{command}|(?:search|query|check)\s+the\s+brain)(?-u:\b)"
    ))
});
static CALLOUT: LazyLock<Regex> =
    LazyLock::new(|| built_in(r"(?m)^>\s*\*\*convention:\*\*[^\n]*brain-first"));
static FIRST_PHASE: LazyLock<Regex> =
    LazyLock::new(|| built_in(r"(?m)^##+\s*(?:phase\s*1|step\s*0)(?-u:\b)[^\n]*"));

fn built_in(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the built-in patterns are valid")
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, '.' | '_' | '-')
}

fn word_end(rest: &str) -> Option<usize> {
    (!rest.starts_with(is_word)).then_some(0)
}

/// A team's own regular expression. It ignores case, and `^` and `$` hold at each line.
#[derive(Debug)]
pub(crate) struct Pattern(Regex);

impl Pattern {
    /// The error is a clause that says what is wrong with it.
    pub(crate) fn new(text: &str) -> Result<Self, String> {
        match RegexBuilder::new(text)
            .case_insensitive(true)
            .multi_line(true)
            .crlf(true)
            .build()
        {
            Ok(regex) if regex.is_match("") => {
                Err("it matches empty text, and so every skill".to_owned())
            }
            Ok(regex) => Ok(Self(regex)),
            Err(error) => {
                let text = error.to_string();
                let cause = text.lines().last().unwrap_or_default();
                Err(cause
                    .trim_start_matches("error: ")
                    .trim_end_matches('.')
                    .to_owned())
            }
        }
    }
}

/// Text to search, beside a copy in lower case that has the same offsets.
pub(super) struct Body<'a> {
    text: &'a str,
    lower: String,
}

impl<'a> Body<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text,
            lower: text.to_ascii_lowercase(),
        }
    }

    pub(super) fn may_hold_key(&self) -> bool {
        self.holds("\nbrain")
    }

    fn holds(&self, lower: &str) -> bool {
        memmem::find(self.lower.as_bytes(), lower.as_bytes()).is_some()
    }

    fn first(&self, word: &str, ending: Ending) -> Option<Span> {
        let starts = memmem::find_iter(self.lower.as_bytes(), word);
        starts
            .filter(|&start| !self.lower[..start].ends_with(is_word))
            .find_map(|start| {
                let end = start + word.len();
                Some(Span::new(start, end + ending(&self.lower[end..])?))
            })
    }
}

/// A team's settings. The default is the built-in convention.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Signals<'a> {
    /// In place of the built-in outside patterns.
    pub(crate) outside: Option<&'a [Pattern]>,
    pub(crate) more_outside: &'a [Pattern],
    /// In place of the built-in brain patterns.
    pub(crate) brain: Option<&'a [Pattern]>,
    /// A line that counts beside the built-in callout.
    pub(crate) callout: Option<&'a str>,
}

impl Signals<'_> {
    /// Each outside pattern that matches, with its first match.
    pub(super) fn outside(&self, body: &Body<'_>) -> Vec<(String, Span)> {
        let built_in = if self.outside.is_none() {
            &OUTSIDE[..]
        } else {
            &[]
        };
        let built_in = built_in
            .iter()
            .filter_map(|&(name, word, ending)| Some((name, body.first(word, ending)?)));
        let own = self
            .outside
            .unwrap_or_default()
            .iter()
            .chain(self.more_outside);
        let own = own.filter_map(|Pattern(regex)| {
            Some((regex.as_str(), regex.find(body.text)?.range().into()))
        });
        built_in
            .chain(own)
            .map(|(name, span)| (name.to_owned(), span))
            .collect()
    }

    pub(super) fn has_callout(&self, body: &Body<'_>) -> bool {
        let is_own = |callout: &str| {
            let callout = callout.trim().to_ascii_lowercase();
            body.lower.lines().any(|line| line.starts_with(&callout))
        };
        self.callout.is_some_and(is_own)
            || (body.holds("**convention:**") && CALLOUT.is_match(&body.lower))
    }

    pub(super) fn has_phase(&self, body: &Body<'_>) -> bool {
        let names_the_brain = |heading: regex::Match<'_>| {
            let own = self.brain.unwrap_or_default();
            heading.as_str().contains("brain")
                || own
                    .iter()
                    .any(|Pattern(regex)| regex.is_match(&body.text[heading.range()]))
        };
        (self.brain.is_some() || body.holds("brain"))
            && FIRST_PHASE.find_iter(&body.lower).any(names_the_brain)
    }

    /// Where the knowledge base is first asked.
    pub(super) fn first_brain(&self, body: &Body<'_>) -> Option<usize> {
        match self.brain {
            Some(own) => own
                .iter()
                .filter_map(|Pattern(regex)| Some(regex.find(body.text)?.start()))
                .min(),
            None if body.holds("brain") => BRAIN.find(&body.lower).map(|found| found.start()),
            None => None,
        }
    }
}
