//! The `@path` words of an instruction file. Hosts differ in which of them they follow, so each says how it stands.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

use super::{Source, Span, markdown};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Import {
    /// Without the `@`.
    pub(crate) span: Span,
    /// Without its escapes, its fragment and the punctuation after it.
    pub(crate) path: String,
    pub(crate) surrounding: Surrounding,
    /// The character before the `@`, unless that is white space.
    pub(crate) before: Option<char>,
    /// The character after the path, unless that is white space.
    pub(crate) after: Option<char>,
}

/// What a word stands in. One in a code span, or in a fence of backticks, is an import to no host.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Surrounding {
    Prose,
    /// A comment, or code that is only indented.
    Aside,
    TildeFence,
}

pub(crate) fn find(source: &Source) -> Vec<Import> {
    let content = source.content();
    let mut found = Vec::new();
    let mut passed = content.start;
    for at in memchr::memchr_iter(b'@', source.text.as_bytes()) {
        let before = source
            .slice(Span::new(content.start, at))
            .chars()
            .next_back()
            .filter(|c| !c.is_whitespace());
        if at >= passed && before.is_none_or(|c| "(*_".contains(c)) {
            let word = word_at(&source.text[at + 1..]);
            passed = at + 1 + word.len();
            found.extend(import(source, word, before));
        }
    }
    // Most files have no such word, and are spared the parse.
    if !found.is_empty() {
        let others = other_than_prose(source.slice(content));
        found.retain_mut(|import| {
            let at = import.span.start - content.start;
            let next = others.get(others.partition_point(|(span, _)| span.end <= at));
            match next.filter(|(span, _)| span.contains(at)) {
                Some((_, surrounding)) => surrounding.map(|it| import.surrounding = it).is_some(),
                None => true,
            }
        });
    }
    found
}

/// Up to the first white space that no backslash keeps.
fn word_at(text: &str) -> &str {
    let is_end =
        |&(at, c): &(usize, char)| c.is_whitespace() && !(c == ' ' && text[..at].ends_with('\\'));
    &text[..text
        .char_indices()
        .find(is_end)
        .map_or(text.len(), |(at, _)| at)]
}

fn import(source: &Source, word: &str, before: Option<char>) -> Option<Import> {
    let path = word.split('#').next()?;
    let path = path.trim_end_matches(['.', ',', ';', ':', '!', '?', ')', '*', '_', '"', '\'']);
    let starts_a_path = |c: char| c.is_alphanumeric() || "._-~/".contains(c);
    path.starts_with(starts_a_path).then(|| Import {
        span: Span::of(path, &source.text),
        path: path.replace("\\ ", " "),
        surrounding: Surrounding::Prose,
        before,
        after: word[path.len()..].chars().next(),
    })
}

/// In order and apart. `None` is code in which nothing counts.
fn other_than_prose(text: &str) -> Vec<(Span, Option<Surrounding>)> {
    let readable = markdown::readable(text);
    let mut spans = Vec::new();
    for (event, range) in Parser::new(&readable).into_offset_iter() {
        let starts_with = |mark| readable[range.clone()].trim_start().starts_with(mark);
        let surrounding = match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) => Some(Surrounding::Aside),
            Event::Start(Tag::CodeBlock(_)) if starts_with("~") => Some(Surrounding::TildeFence),
            Event::Code(_) | Event::Start(Tag::CodeBlock(_)) => None,
            Event::InlineHtml(_) | Event::Start(Tag::HtmlBlock) if starts_with("<!--") => {
                Some(Surrounding::Aside)
            }
            _ => continue,
        };
        spans.push((range.into(), surrounding));
    }
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_counts_that_starts_with_an_at_sign_outside_code() {
        let text = "@a.md, me@b.org `@c.md` **@d.md** @e.md#top @f\\ g.md @{h}\n\n```\n@i.md\n```\n<!-- @j.md -->\n";
        let found = find(&Source::new("a", text));
        let paths: Vec<_> = found.iter().map(|it| &*it.path).collect();
        assert_eq!(paths, ["a.md", "d.md", "e.md", "f g.md", "j.md"]);
        assert_eq!(
            (found[1].before, found[2].after, found[4].surrounding),
            (Some('*'), Some('#'), Surrounding::Aside)
        );
    }
}
