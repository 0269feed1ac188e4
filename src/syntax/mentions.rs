//! The places where a Markdown file names another file.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::{Source, Span};
use crate::text::paths;

/// Variables that a host replaces with a directory.
const ANCHORS: [(&str, Anchor); 7] = [
    ("{baseDir}/", Anchor::Skill),
    ("${CLAUDE_SKILL_DIR}/", Anchor::Skill),
    ("$CLAUDE_SKILL_DIR/", Anchor::Skill),
    ("${CLAUDE_PLUGIN_ROOT}/", Anchor::Plugin),
    ("$CLAUDE_PLUGIN_ROOT/", Anchor::Plugin),
    ("${CLAUDE_PROJECT_DIR}/", Anchor::Project),
    ("$CLAUDE_PROJECT_DIR/", Anchor::Project),
];

/// The folders that skills usually keep their files in.
const USUAL_FOLDERS: [&str; 6] = [
    "assets/",
    "examples/",
    "reference/",
    "references/",
    "scripts/",
    "templates/",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Anchor {
    Skill,
    Plugin,
    Project,
    /// A stand-in for the skill's directory that no host replaces, such as `$SKILL_DIR` or `<skill-path>`.
    Supposed,
    /// The directory that the skill is installed in, such as `~/.claude/skills`. The path starts with a skill's name.
    Installed,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    /// The target of a link or an image.
    Link,
    /// A code span that holds nothing else.
    CodeSpan,
    /// A word of a code block.
    Fenced,
    /// A word anywhere else.
    Word,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Mention {
    /// The path as it is written, without variable, fragment or query.
    pub(crate) span: Span,
    /// That path, decoded.
    pub(crate) path: String,
    pub(crate) anchor: Option<Anchor>,
    pub(crate) form: Form,
}

/// How many of a file's mentions to find.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    /// Links, and words that start with a variable.
    Certain,
    /// Those, code spans, and the words of lines that name a folder such as `references/`.
    CodeSpans,
    /// Every word that could be a path.
    Words,
}

/// The mentions in `body`, in order. URLs, absolute paths, globs and placeholders are none.
pub(crate) fn find(source: &Source, body: Span, depth: Depth) -> Vec<Mention> {
    let text = source.slice(body);
    let has_anchor = ["{baseDir}/", "CLAUDE_"]
        .iter()
        .any(|mark| text.contains(mark));
    if depth == Depth::Certain && !has_anchor && !may_link_to_a_file(text) {
        return Vec::new();
    }
    let (mut found, fences) = parsed(source, body, depth);
    let wants_words = has_anchor
        || depth == Depth::Words
        || (depth == Depth::CodeSpans && names_a_usual_folder(text));
    for line in text.lines().take_while(|_| wants_words) {
        let wants_all = match depth {
            Depth::Certain => false,
            Depth::CodeSpans => names_a_usual_folder(line),
            Depth::Words => true,
        };
        if !wants_all && !has_anchor {
            continue;
        }
        found.extend(words(line).filter_map(|word| {
            let span = Span::of(word, &source.text);
            let fence = fences.get(fences.partition_point(|fence| fence.end <= span.start));
            let form = if fence.is_some_and(|fence| fence.contains(span.start)) {
                Form::Fenced
            } else {
                Form::Word
            };
            mention(source, span, form).filter(|mention| wants_all || mention.anchor.is_some())
        }));
    }
    // A link's label often repeats its target, and a word may be part of a link or a span: each counts once.
    found.sort_by_key(|mention| (mention.span.start, mention.form));
    found.dedup_by(|later, kept| later.span.start < kept.span.end);
    found
}

pub(crate) fn names_a_usual_folder(text: &str) -> bool {
    memchr::memchr_iter(b'/', text.as_bytes()).any(|at| {
        USUAL_FOLDERS
            .iter()
            .any(|folder| text[..=at].ends_with(folder))
    })
}

/// The words of `text` that a shell or a reader would take for one path each.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| c.is_whitespace() || "`\"'()[],;=|&，。：（）—".contains(c));
    let stops = ['.', ':', '!', '?'];
    pieces
        .map(move |word| word.trim_end_matches(stops))
        // Bold text may start or end at the word. Beside a slash the stars are a glob.
        .map(|word| {
            word.strip_prefix("**")
                .filter(|rest| !rest.starts_with('/'))
                .unwrap_or(word)
        })
        .map(|word| {
            word.strip_suffix("**")
                .filter(|rest| paths::extension(rest).is_some())
                .unwrap_or(word)
        })
        .map(move |word| word.trim_end_matches(stops))
        .map(|word| word.strip_prefix('@').unwrap_or(word))
        .filter(|word| word.contains(['.', '/']))
}

/// The mention that is written at `span`, if that is a relative path.
pub(crate) fn mention(source: &Source, span: Span, form: Form) -> Option<Mention> {
    let written = source.slice(span);
    let anchored = ANCHORS
        .iter()
        .find_map(|(variable, anchor)| Some((written.strip_prefix(variable)?, Some(*anchor))));
    let supposed = || {
        let (first, rest) = written.split_once('/')?;
        let stand_in = first
            .starts_with(['$', '{', '<'])
            .then(|| first.to_lowercase())?;
        (stand_in.contains("skill") && !stand_in.contains("skills"))
            .then_some((rest, Some(Anchor::Supposed)))
    };
    let installed = || {
        let (_, rest) = written
            .split_once("/skills/")
            .filter(|_| written.starts_with(['~', '/', '$', '{', '<']))?;
        Some((rest, Some(Anchor::Installed)))
    };
    let (written, anchor) = anchored
        .or_else(supposed)
        .or_else(installed)
        .unwrap_or((written, None));
    let written = without_line_number(written.split(['#', '?']).next()?);
    let is_pattern = written
        .contains(['*', '{', '}', '<', '>', '$', '[', ']', '…', '|', ':', '\n'])
        || written.contains("...");
    // In a command a backslash separates as on Windows; in a link it escapes.
    let is_escaped = written.contains('\\') && (form == Form::Link || written.contains('/'));
    if written.is_empty()
        || is_escaped
        || written.len() > 1024
        || written.starts_with(['/', '~', '\\'])
        || is_pattern
    {
        return None;
    }
    let path = percent_decode_str(written)
        .decode_utf8()
        .unwrap_or(Cow::Borrowed(written))
        .replace('\\', "/");
    Some(Mention {
        span: Span::of(written, &source.text),
        path,
        anchor,
        form,
    })
}

/// `a.py` for `a.py:12` and `a.py:12-20`.
fn without_line_number(path: &str) -> &str {
    let is_number = |text: &str| {
        !text.is_empty()
            && text
                .chars()
                .all(|c| c.is_ascii_digit() || ":-L".contains(c))
    };
    let numbered = path
        .split_once(':')
        .filter(|(file, line)| paths::extension(file).is_some() && is_number(line));
    numbered.map_or(path, |(file, _)| file)
}

/// A quick test that spares most files a parse.
fn may_link_to_a_file(text: &str) -> bool {
    memchr::memchr_iter(b']', text.as_bytes()).any(|at| {
        let target = text[at + 1..]
            .strip_prefix(['(', ':'])
            .map(|target| target.trim_start_matches(' '));
        target.is_some_and(|target| {
            !["https://", "http://", "#"]
                .iter()
                .any(|start| target.starts_with(start))
        })
    })
}

/// The mentions that Markdown marks out, and the code blocks.
fn parsed(source: &Source, body: Span, depth: Depth) -> (Vec<Mention>, Vec<Span>) {
    let (mut found, mut fences) = (Vec::new(), Vec::new());
    let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES;
    let text = super::markdown::readable(source.slice(body));
    let mut events = Parser::new_ext(&text, options).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let span = Span::from(range).shifted(body.start);
        match event {
            Event::Start(
                Tag::Link {
                    link_type,
                    dest_url,
                    id,
                    ..
                }
                | Tag::Image {
                    link_type,
                    dest_url,
                    id,
                    ..
                },
            ) => {
                let definition = events
                    .reference_definitions()
                    .get(&id)
                    .filter(|_| link_type != LinkType::Inline);
                let holder = definition.map_or(span, |definition| {
                    Span::from(definition.span.clone()).shifted(body.start)
                });
                if !matches!(link_type, LinkType::Autolink | LinkType::Email) {
                    found.extend(
                        target(source, holder, &dest_url)
                            .and_then(|span| mention(source, span, Form::Link)),
                    );
                }
            }
            Event::Code(_) if depth != Depth::Certain => {
                let inner = source.slice(span).trim_matches('`').trim();
                if inner.contains(['.', '/']) && !inner.contains(char::is_whitespace) {
                    found.extend(mention(
                        source,
                        Span::of(inner, &source.text),
                        Form::CodeSpan,
                    ));
                }
            }
            Event::Start(Tag::CodeBlock(_)) => fences.push(span),
            _ => {}
        }
    }
    (found, fences)
}

/// Where a link or its definition writes `destination`. One with escapes in it is not found.
fn target(source: &Source, holder: Span, destination: &str) -> Option<Span> {
    let text = source.slice(holder);
    let after_label = text.rfind("](").or_else(|| text.find("]:"))? + 2;
    let start = holder.start + after_label + text[after_label..].find(destination)?;
    Some(Span::new(start, start + destination.len()))
}
